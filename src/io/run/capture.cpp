#include "io/run/capture.hpp"

#include <algorithm>
#include <variant>

#include "geometry/tessellate.hpp"
#include "simulation/internals.hpp"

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

/// Zero if the contact sticks. It slips only if friction is at its limit and the surfaces move
/// faster than the solve's error, or the rounding of the stored arm, could explain.
double slip_speed(const Model& model, const StateData& state, std::array<std::uint32_t, 2> pair,
                  const RecordedContact& contact, double velocity_error) {
  const auto [a, b] = pair;
  const BodyKind& kind_a = model.kinds[state.tags[a].kind];
  const BodyKind& kind_b = model.kinds[state.tags[b].kind];
  const ContactLaw& law = model.laws[model.law_index(kind_a, kind_b)];
  const double limit = law.friction * contact.normal_force;
  if (!law.needs_ellipsoid() && norm(widened(contact.friction_force)) < 0.999 * limit) return 0;

  const Twist& of_a = state.velocities[a];
  const Twist& of_b = state.velocities[b];
  const Vec3 arm_a = widened(contact.arm);
  // The arm was found before the bodies moved.
  const Vec3 arm_b = arm_a + state.poses[a].position - state.poses[b].position -
                     (of_a.linear - of_b.linear) * model.time_step;
  const Vec3 relative =
      of_a.at(arm_a) + kind_a.surface_velocity - of_b.at(arm_b) - kind_b.surface_velocity;
  const Vec3 normal = widened(contact.normal);
  const double speed = norm(relative - normal * dot(relative, normal));
  const double rounding = 1e-6 * (norm(relative) + norm(model.gravity) * model.time_step +
                                  (norm(of_a.angular) + norm(of_b.angular)) * norm(arm_a));
  return speed > 2 * velocity_error + rounding ? speed : 0;
}

}  // namespace

RecordingHeader capture_header(const Model& model) {
  RecordingHeader header;
  header.time_step = model.time_step;
  for (const Shape& shape : model.shapes) header.shapes.push_back(capture_shape(shape));
  for (const BodyKind& kind : model.kinds) {
    header.kinds.push_back({kind.name, kind.type, kind.shape, kind.mass, kind.copied});
  }
  for (const JointModel& joint : model.joints) header.joints.push_back(joint.name);
  for (const SinkModel& sink : model.sinks) header.sinks.push_back(sink.name);
  return header;
}

void capture_frame(const Simulation& simulation, RecordedFrame& frame) {
  const StateData& state = SimulationInternals::state(simulation);
  frame.step = simulation.steps();
  frame.time = simulation.time();
  capture_bodies(state, frame);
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

void capture_contacts(const Model& model, const StateData& state, double velocity_error,
                      RecordedFrame& frame) {
  frame.contact_pairs.clear();
  frame.contacts.clear();
  for (const PastContact& past : state.contacts) {
    const std::optional<std::uint32_t> a = state.index_of(past.a);
    const std::optional<std::uint32_t> b = state.index_of(past.b);
    if (!a || !b) continue;
    const Vec3 normal = normalized(widened(past.normal));
    const Vec3 force = past.impulse / model.time_step;
    const double pressing = dot(force, normal);
    RecordedContact contact{past.arm, past.normal, static_cast<float>(pressing),
                            narrowed(force - normal * pressing)};
    contact.slip_speed =
        static_cast<float>(slip_speed(model, state, {*a, *b}, contact, velocity_error));
    frame.contact_pairs.push_back({*a, *b});
    frame.contacts.push_back(contact);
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
