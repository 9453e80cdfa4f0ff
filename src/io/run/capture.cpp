#include "io/run/capture.hpp"

#include <algorithm>
#include <numeric>
#include <variant>

#include "dynamics/deformable/elastic_mesh.hpp"
#include "elasticity/measures.hpp"
#include "geometry/tessellate.hpp"
#include "io/recording/deformed.hpp"
#include "model/animation.hpp"
#include "simulation/internals.hpp"
#include "simulation/pair_forces.hpp"

namespace stiction {
namespace {

RecordedShape capture_shape(const Shape& shape) {
  RecordedShape recorded{tessellate(shape)};
  for (const Part& part : shape.parts) {
    if (const auto* plane = std::get_if<Plane>(&part.geometry)) {
      recorded.planes.push_back({part.pose.position, part.pose.rotation * plane->normal});
    } else if (const auto* surface = std::get_if<Surface>(&part.geometry)) {
      recorded.solid = recorded.solid && surface->solid;
    } else if (const auto* sphere = std::get_if<Sphere>(&part.geometry)) {
      const bool centred = norm(part.pose.position) <= 1e-12 * sphere->radius;
      if (shape.parts.size() == 1 && centred) recorded.radius = sphere->radius;
    }
  }
  return recorded;
}

RecordedShape capture_soft_shape(const SoftBody& soft) {
  RecordedShape shape{.solid = is_solid(soft), .tetrahedra = soft.tetrahedra};
  if (soft.skin.vertices.empty()) {
    std::vector<std::uint32_t> used(soft.rest.size());
    std::iota(used.begin(), used.end(), 0);
    shape.mesh.triangles = soft.triangles;
    keep_used_vertices(used, shape.mesh.triangles);
    for (const std::uint32_t own : used) shape.tie_corners.push_back({own, own, own, own});
    shape.tie_weights.assign(used.size(), {1, 0, 0, 0});
  } else {
    shape.mesh.triangles = soft.skin.triangles;
    for (const SkinVertex& vertex : soft.skin.vertices) {
      shape.tie_corners.push_back(soft.tetrahedra[vertex.tetrahedron]);
      shape.tie_weights.push_back(vertex.weights);
    }
  }
  const Vec3 center =
      std::inner_product(soft.rest.begin(), soft.rest.end(), soft.masses.begin(), Vec3{}) /
      std::accumulate(soft.masses.begin(), soft.masses.end(), 0.0);
  shape.mesh.vertices = surface_points(shape, {.positions = soft.rest});
  for (Vec3& vertex : shape.mesh.vertices) vertex -= center;
  return shape;
}

void capture_deformed(const SoftBody& soft, const StateData& state, DeformedBody& body) {
  const std::span positions = soft.own(state.vertex_positions);
  const std::span velocities = soft.own(state.vertex_velocities);
  body.body = state.index_of(soft.id).value_or(0);
  body.positions.assign(positions.begin(), positions.end());
  body.velocities.resize(velocities.size());
  std::transform(velocities.begin(), velocities.end(), body.velocities.begin(), narrowed);
  if (soft.animation) return body.measures.assign(soft.triangles.size(), {});
  std::vector<ElementMeasures> measures;
  measure_elements(elastic_mesh(soft), soft.material, positions, measures);
  body.measures.clear();
  for (const ElementMeasures& one : measures) {
    body.measures.push_back({static_cast<float>(one.stress), static_cast<float>(one.strain)});
  }
}

}  // namespace

RecordingHeader capture_header(const Model& model) {
  RecordingHeader header;
  header.time_step = model.time_step;
  for (const Shape& shape : model.shapes) header.shapes.push_back(capture_shape(shape));
  for (const SoftBody& soft : model.soft_bodies) {
    RecordedShape& shape = header.shapes[model.kinds[soft.kind].shape];
    if (!shape.deforms()) shape = capture_soft_shape(soft);
  }
  for (const BodyKind& kind : model.kinds) {
    header.kinds.push_back({kind.name, kind.type, kind.shape, kind.mass, kind.copied});
  }
  for (const JointModel& joint : model.joints) header.joints.push_back(joint.name);
  for (const SinkModel& sink : model.sinks) {
    header.sinks.push_back(sink.name);
    header.sink_boxes.push_back(sink.box);
  }
  return header;
}

void capture_bodies(const StateData& state, RecordedFrame& frame) {
  const std::size_t count = state.body_count();
  const bool scaled = std::any_of(state.tags.begin(), state.tags.end(),
                                  [](const BodyTag& tag) { return tag.scale != 1; });
  frame.body_count = count;
  frame.bodies.resize(count);
  frame.scales.resize(scaled ? count : 0);
  frame.positions.resize(count);
  frame.orientations.resize(count);
  frame.velocities.resize(count);
  frame.angular_velocities.resize(count);
  frame.contact_forces = state.contact_forces;
  for (std::size_t body = 0; body < count; ++body) {
    const BodyTag& tag = state.tags[body];
    frame.bodies[body] = {tag.id, tag.kind, static_cast<std::uint32_t>(tag.copy)};
    if (scaled) frame.scales[body] = tag.scale;
    frame.positions[body] = state.poses[body].position;
    frame.orientations[body] = state.poses[body].rotation;
    frame.velocities[body] = state.velocities[body].linear;
    frame.angular_velocities[body] = state.velocities[body].angular;
  }
}

void capture_frame(const Simulation& simulation, RecordedFrame& frame) {
  const StateData& state = SimulationInternals::state(simulation);
  frame.step = simulation.steps();
  frame.time = simulation.time();
  capture_bodies(state, frame);
  const std::vector<SoftBody>& soft_bodies = SimulationInternals::model(simulation).soft_bodies;
  frame.deformed.resize(soft_bodies.size());
  for (std::size_t i = 0; i < soft_bodies.size(); ++i) {
    capture_deformed(soft_bodies[i], state, frame.deformed[i]);
  }
  frame.pin_forces = state.pin_forces;
  frame.pair_forces.clear();
  for (const KindForce& pair :
       forces_between_kinds(SimulationInternals::model(simulation), state)) {
    frame.pair_forces.push_back(
        {static_cast<double>(pair.a), static_cast<double>(pair.b), pair.normal, pair.friction});
  }
  frame.joints.clear();
  for (const JointState& joint : simulation.joints()) {
    frame.joints.push_back(
        {joint.position, joint.velocity, to_vec3(joint.force), to_vec3(joint.torque)});
  }
  frame.sinks.clear();
  for (const SinkTally& sink : state.sinks) {
    frame.sinks.push_back({static_cast<double>(sink.count), sink.mass});
  }
}

RecordedStep capture_step(const Simulation& simulation, const StepReport& report) {
  return {.converged = report.converged ? 1.0 : 0.0,
          .residual = report.residual,
          .velocity_error = report.velocity_error,
          .relaxed_residual = report.relaxed_residual,
          .iterations = static_cast<double>(report.iterations),
          .max_penetration = report.max_penetration,
          .contacts = static_cast<double>(report.contacts),
          .bodies = static_cast<double>(simulation.body_count()),
          .energy = simulation.energy(),
          .collision_seconds = report.collision_seconds,
          .solve_seconds = report.solve_seconds};
}

}  // namespace stiction
