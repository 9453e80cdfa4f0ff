// Bulk reads of a simulation and of a recording, both by way of a recorded frame.
#include "stiction/arrays.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "io/recording/reader.hpp"
#include "io/run/capture.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"
#include "simulation/internals.hpp"
#include "stiction/recording.hpp"

namespace stiction {
namespace {

template <class Items>
auto as_arrays(const Items& items) {
  std::vector<decltype(to_array(items[0]))> arrays(items.size());
  std::transform(items.begin(), items.end(), arrays.begin(),
                 [](const auto& item) { return to_array(item); });
  return arrays;
}

template <class Kind>
BodyArrays arrays_of_bodies(const std::vector<Kind>& kinds, const RecordedFrame& frame) {
  BodyArrays arrays{.center_of_mass = as_arrays(frame.positions),
                    .orientation = as_arrays(frame.orientations),
                    .velocity = as_arrays(frame.velocities),
                    .angular_velocity = as_arrays(frame.angular_velocities),
                    .contact_force = as_arrays(frame.contact_forces)};
  for (const Kind& kind : kinds) arrays.entry_names.push_back(kind.name);
  for (std::size_t index = 0; index < frame.bodies.size(); ++index) {
    const RecordedBody& body = frame.bodies[index];
    const double scale = frame.scale(index);
    arrays.id.push_back(body.id);
    arrays.entry.push_back(body.kind);
    arrays.copy.push_back(kinds[body.kind].copied ? std::int64_t{body.copy} : -1);
    arrays.mass.push_back(kinds[body.kind].mass * scale * scale * scale);
  }
  return arrays;
}

ContactArrays arrays_of_contacts(const RecordedFrame& frame) {
  ContactArrays arrays{frame.contact_pairs};
  for (std::size_t index = 0; index < frame.contacts.size(); ++index) {
    const RecordedContact& contact = frame.contacts[index];
    arrays.point.push_back(to_array(frame.contact_point(index)));
    arrays.normal.push_back(to_array(widened(contact.normal)));
    arrays.normal_force.push_back(contact.normal_force);
    arrays.friction_force.push_back(to_array(widened(contact.friction_force)));
    arrays.slip_speed.push_back(contact.slip_speed);
  }
  return arrays;
}

}  // namespace

BodyArrays body_arrays(const Simulation& simulation) {
  RecordedFrame frame;
  capture_bodies(SimulationInternals::state(simulation), frame);
  return arrays_of_bodies(SimulationInternals::model(simulation).kinds, frame);
}

ContactArrays contact_arrays(const Simulation& simulation) {
  const StateData& state = SimulationInternals::state(simulation);
  RecordedFrame frame;
  capture_bodies(state, frame);
  capture_contacts(SimulationInternals::model(simulation), state,
                   SimulationInternals::velocity_error(simulation), frame);
  return arrays_of_contacts(frame);
}

VertexArrays vertex_arrays(const Simulation& simulation, std::string_view body) {
  const Model& model = SimulationInternals::model(simulation);
  const StateData& state = SimulationInternals::state(simulation);
  const SoftBody* soft = find_soft_body(model, state.tags[body_index(model, state, body)].id);
  if (soft == nullptr) {
    refuse("body {} has no vertices: only soft bodies and cloth do.", quoted_text(body));
  }
  return {as_arrays(soft->own(state.vertex_positions)),
          as_arrays(soft->own(state.vertex_velocities)), soft->triangles, soft->tetrahedra};
}

std::vector<double> Recording::times() const {
  std::vector<double> times;
  for (const FrameInfo& frame : reader_->frame_infos()) times.push_back(frame.time);
  return times;
}

std::vector<StepReport> Recording::reports() const {
  std::vector<StepReport> reports;
  const auto whole = [](double value) { return value > 0 ? std::min(value, 2e9) : 0; };
  for (const RecordedStep& step : reader_->steps(1)) {
    reports.push_back({.converged = step.converged != 0,
                       .residual = step.residual,
                       .velocity_error = step.velocity_error,
                       .relaxed_residual = step.relaxed_residual,
                       .iterations = static_cast<int>(whole(step.iterations)),
                       .max_penetration = step.max_penetration,
                       .contacts = static_cast<std::size_t>(whole(step.contacts)),
                       .collision_seconds = step.collision_seconds,
                       .solve_seconds = step.solve_seconds});
  }
  return reports;
}

std::vector<double> Recording::energies() const {
  std::vector<double> energies;
  for (const RecordedStep& step : reader_->steps()) energies.push_back(step.energy);
  return energies;
}

BodyArrays Recording::bodies(std::int64_t frame) const {
  return arrays_of_bodies(reader_->header().kinds, reader_->frame(frame, {.motion = true}));
}

std::vector<JointState> Recording::joints(std::int64_t frame) const {
  const RecordedFrame read = reader_->frame(frame, {.poses = false, .mechanism = true});
  std::vector<JointState> joints;
  for (const RecordedJoint& joint : read.joints) {
    joints.push_back({reader_->header().joints[joints.size()], joint.position, joint.velocity,
                      to_array(joint.force), to_array(joint.torque)});
  }
  return joints;
}

std::vector<SinkState> Recording::sinks(std::int64_t frame) const {
  const RecordedFrame read = reader_->frame(frame, {.poses = false, .mechanism = true});
  std::vector<SinkState> sinks;
  for (const RecordedSink& sink : read.sinks) {
    sinks.push_back(
        {reader_->header().sinks[sinks.size()], static_cast<std::uint64_t>(sink.count), sink.mass});
  }
  return sinks;
}

ContactArrays Recording::contacts(std::int64_t frame) const {
  if (!reader_->header().has_contacts) {
    refuse("{}: this recording has no contacts. Run the scene with `record_contacts: true`.",
           reader_->file().string());
  }
  return arrays_of_contacts(reader_->frame(frame, {.contacts = true}));
}

VertexArrays Recording::vertices(std::int64_t frame, std::string_view body) const {
  const RecordingHeader& header = reader_->header();
  const RecordedFrame read = reader_->frame(frame, {.motion = true});
  std::vector<std::string> names;
  for (const DeformedBody& deformed : read.deformed) {
    names.push_back(body_name(header, read.bodies[deformed.body]));
    if (names.back() != body) continue;
    const RecordedShape& shape = shape_of(header, read.bodies[deformed.body]);
    VertexArrays arrays{as_arrays(deformed.positions), {}, shape.mesh.triangles, shape.tetrahedra};
    for (const auto& velocity : deformed.velocities) {
      arrays.velocity.push_back(to_array(widened(velocity)));
    }
    // A solid is drawn by a surface with vertices of its own.
    if (shape.solid) arrays.triangles = corners_of(survey_faces(shape.tetrahedra).boundary);
    return arrays;
  }
  refuse("{}: there is no soft body or cloth {}. {}", reader_->file().string(), quoted_text(body),
         names.empty() ? "The recording has none." : suggest(body, names));
}

}  // namespace stiction
