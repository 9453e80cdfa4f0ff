// Sinks and emitters for grains on a device. Only the grains that they concern cross to the host.
#include <algorithm>
#include <span>

#include "model/population.hpp"
#include "simulation/grain_stepper.hpp"

namespace stiction {

void GrainStepper::carry_over(const StateData& now, StateData& next) {
  // The host's two states take turns, so a million tags need copying only after they change.
  if (tags_changed_ || next.body_count() != now.body_count()) next.tags = now.tags;
  tags_changed_ = false;
  next.steps = now.steps + 1;
  next.next_id = now.next_id;
  next.emitted = now.emitted;
  next.sinks = now.sinks;
  next.wedged.clear();
}

/// Uploads the bodies from `first` on.
void GrainStepper::append(const StateData& from, std::size_t first, grains::GrainState& to) {
  described_.clear();
  for (const BodyTag& tag : std::span(from.tags).subspan(first)) {
    described_.push_back(obstacles_.describe(tag));
  }
  const std::size_t known = to.size();
  to.resize(known + described_.size());
  to.bodies.upload(described_, known);
  to.poses.upload(std::span(from.poses).subspan(first), known);
  to.velocities.upload(std::span(from.velocities).subspan(first), known);
  to.forces.upload(std::span(from.contact_forces).subspan(first), known);
}

void GrainStepper::drain(StateData& next) {
  if (model_.sinks.empty()) return;
  boxes_.clear();
  for (const SinkModel& sink : model_.sinks) boxes_.push_back(sink.box);
  const std::span<const grains::Sighting> drained = census_.inside(next_, boxes_);
  if (drained.empty()) return;
  tags_changed_ = true;
  for (const grains::Sighting& grain : drained) {
    ++next.sinks[grain.box].count;
    next.sinks[grain.box].mass += body_mass(model_, next.tags[grain.body]);
    next.tags[grain.body].id = world_id;
  }
  std::erase_if(next.tags, [](const BodyTag& tag) { return tag.id == world_id; });
  census_.remove_found(next_);
}

void GrainStepper::emit(StateData& next) {
  boxes_.clear();
  for (std::uint32_t number = 0; number < model_.kinds.size(); ++number) {
    const BodyKind& kind = model_.kinds[number];
    if (kind.emitter && emitter_is_due(model_, next, number)) {
      boxes_.push_back(emitter_region(model_, kind, *kind.emitter));
    }
  }
  if (boxes_.empty()) return;
  const std::span<const grains::Sighting> near = census_.near(next_, boxes_);
  for_each_body_field(nearby_,
                      [&](const char* /*name*/, auto& field) { field.resize(near.size()); });
  for (std::size_t index = 0; index < near.size(); ++index) {
    nearby_.tags[index] = next.tags[near[index].body];
    nearby_.poses[index] = near[index].pose;
  }
  nearby_.steps = next.steps;
  nearby_.next_id = next.next_id;
  nearby_.emitted = next.emitted;
  run_emitters(model_, nearby_, next.body_count() - near.size());
  if (nearby_.body_count() == near.size()) return;

  tags_changed_ = true;
  next.next_id = nearby_.next_id;
  next.emitted = nearby_.emitted;
  next.tags.insert(next.tags.end(), nearby_.tags.begin() + static_cast<std::ptrdiff_t>(near.size()),
                   nearby_.tags.end());
  append(nearby_, near.size(), next_);
}

}  // namespace stiction
