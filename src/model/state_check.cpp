#include "model/state_check.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace stiction {
namespace {

constexpr std::int64_t step_count_bound = std::int64_t{1} << 53U;

void require_sound(bool truth, const char* part) {
  if (!truth) refuse("this saved state is damaged: its {} cannot be those of this scene.", part);
}

bool is_sound(double value) { return std::isfinite(value * value); }
bool is_sound(const Vec3& vector) { return std::isfinite(norm_squared(vector)); }
bool is_sound(const Twist& twist) { return is_sound(twist.linear) && is_sound(twist.angular); }

bool is_sound(const Pose& pose) {
  const Quat& turn = pose.rotation;
  return is_sound(pose.position) && std::abs(turn.w * turn.w + norm_squared(turn.v) - 1) < 1e-3;
}

bool is_sound(const JointMemory& joint) {
  return is_sound(joint.position) && is_sound(joint.velocity) && is_sound(joint.impulse) &&
         is_sound(joint.motor_impulse) &&
         std::all_of(joint.row_impulses.begin(), joint.row_impulses.end(),
                     [](double impulse) { return is_sound(impulse); });
}

bool is_sound(const PastContact& contact) { return is_sound(contact.impulse); }
bool is_sound(const VertexContact& past) { return is_sound(past.force) && is_sound(past.normal); }
bool is_sound(const FeatureContact& past) { return is_sound(past.force) && is_sound(past.torque); }
bool is_sound(const SetLoad& set) { return is_sound(set.load); }
bool is_sound(const SetMotor& set) { return is_sound(Vec3{set.position, set.velocity, set.force}); }

bool is_sound(const SetMove& move) {
  return is_sound(move.from) && is_sound(move.to) && move.first_step >= 0 &&
         move.first_step < step_count_bound && move.steps > 0;
}

template <class Item>
bool all_sound(const std::vector<Item>& items) {
  return std::all_of(items.begin(), items.end(), [](const Item& item) { return is_sound(item); });
}

template <class Item>
bool holds(const std::vector<Item>& items, std::size_t count) {
  return items.size() == count && all_sound(items);
}

template <class Item>
bool is_empty_or_holds(const std::vector<Item>& items, std::size_t count) {
  return items.empty() || holds(items, count);
}

void check_bodies(const Model& model, const StateData& state) {
  require_sound(state.emitted.size() == model.kinds.size(), "counts of copies");
  std::size_t deforming = 0;
  std::uint64_t least_id = 0;
  for (const BodyTag& tag : state.tags) {
    require_sound(
        tag.id >= least_id && tag.kind < model.kinds.size() && tag.scale > 0 && is_sound(tag.scale),
        "bodies");
    least_id = std::uint64_t{tag.id} + 1;
    if (!deforms(model.kinds[tag.kind].type)) continue;
    require_sound(deforming < model.soft_bodies.size() &&
                      model.soft_bodies[deforming].id == tag.id &&
                      model.soft_bodies[deforming].kind == tag.kind,
                  "soft bodies");
    ++deforming;
  }
  require_sound(deforming == model.soft_bodies.size(), "soft bodies");
  require_sound(least_id <= state.next_id && state.next_id <= world_id, "bodies");
  require_sound(holds(state.poses, state.body_count()) &&
                    holds(state.velocities, state.body_count()) &&
                    holds(state.contact_forces, state.body_count()),
                "poses, velocities or forces");
}

void check_vertices(const Model& model, const StateData& state) {
  std::size_t count = 0;
  for (const SoftBody& body : model.soft_bodies) count += body.rest.size();
  require_sound(holds(state.vertex_positions, count) && holds(state.vertex_velocities, count) &&
                    is_empty_or_holds(state.past_positions, count) &&
                    holds(state.past_velocities, state.past_positions.size()),
                "vertices");
  require_sound(
      is_empty_or_holds(state.pin_forces, model.soft_bodies.size()) && all_sound(state.bond_forces),
      "forces of pins");
}

void check_contacts(const StateData& state) {
  require_sound(all_sound(state.contacts) && all_sound(state.vertex_contacts) &&
                    is_empty_or_holds(state.contact_torques, state.contacts.size()) &&
                    all_sound(state.feature_contacts),
                "contacts");
}

void check_controls(const Model& model, const StateData& state) {
  require_sound(is_empty_or_holds(state.set_gravity, 1) && all_sound(state.set_loads) &&
                    is_empty_or_holds(state.set_motors, model.joints.size()) &&
                    all_sound(state.set_moves),
                "controls");
  for (const SetMove& move : state.set_moves) {
    for (const SoftBody& body : model.soft_bodies)
      require_sound(body.id != move.body || move.pin < body.pins.size(), "controls");
  }
}

}  // namespace

void check_state(const Model& model, const StateData& state) {
  require_sound(state.steps >= 0 && state.steps < step_count_bound, "steps");
  check_bodies(model, state);
  check_vertices(model, state);
  check_contacts(state);
  require_sound(holds(state.joints, model.joints.size()), "joints");
  require_sound(state.sinks.size() == model.sinks.size(), "sinks");
  check_controls(model, state);
}

}  // namespace stiction
