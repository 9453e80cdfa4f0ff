#include "dynamics/deformable/soft_motion.hpp"

#include "model/controls.hpp"

namespace stiction {

std::vector<std::uint8_t> pinned_flags(const SoftBody& body) {
  std::vector<std::uint8_t> flags(body.rest.size());
  for (const PinModel& pin : body.pins) {
    for (const std::uint32_t vertex : pin.vertices) flags[vertex] = 1;
  }
  return flags;
}

Pose pin_motion(const Model& model, const StateData& state, const PinModel& pin) {
  if (pin.body) return state.poses[*state.index_of(*pin.body)] * inverse(pin.body_start);
  return pin_pose(model, state, pin) * inverse(Pose{pin.centroid, {}});
}

Twist applied_load(const Model& model, const StateData& state, const SoftBody& body) {
  return load_of(model, state, {body.id, body.kind});
}

Vec3 mean_by_mass(const SoftBody& body, std::span<const Vec3> values) {
  Vec3 sum;
  double mass = 0;
  for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
    sum += (values[vertex] - values[0]) * body.masses[vertex];
    mass += body.masses[vertex];
  }
  return values[0] + sum / mass;
}

Mat3 inverse_inertia_of_spread(const Mat3& spread) {
  // The excess keeps a body that is crushed to a line invertible.
  const Mat3 inertia = Mat3::identity(trace(spread) * (1 + 1e-12)) - spread;
  return determinant(inertia) > 0 ? inverse(inertia) : Mat3{};
}

Mat3 inverse_inertia(const SoftBody& body, std::span<const Vec3> positions, const Vec3& center) {
  Mat3 spread;
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const Vec3 arm = positions[vertex] - center;
    spread += outer(arm * body.masses[vertex], arm);
  }
  return inverse_inertia_of_spread(spread);
}

void summarise_motion(const SoftBody& body, StateData& state) {
  const std::span<const Vec3> positions = body.own(state.vertex_positions);
  const std::span<const Vec3> velocities = body.own(state.vertex_velocities);
  const Vec3 center = mean_by_mass(body, positions);
  Vec3 momentum;
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    momentum += cross(positions[vertex] - center, velocities[vertex]) * body.masses[vertex];
  }
  const std::uint32_t index = *state.index_of(body.id);
  state.poses[index].position = center;
  state.velocities[index] = {mean_by_mass(body, velocities),
                             inverse_inertia(body, positions, center) * momentum};
}

}  // namespace stiction
