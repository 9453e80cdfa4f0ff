#include "simulation/set_controls.hpp"

#include <algorithm>
#include <tuple>

#include "model/controls.hpp"
#include "model/item.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

Item named(std::string_view what, std::string_view name) {
  return {"", fmt::format("{} {}", what, quoted_text(name))};
}

/// Replaces the entry with the same key in a sorted list, or adds one.
template <class Entry, class Key>
void put(std::vector<Entry>& list, const Entry& entry, const Key& key) {
  const auto place = std::partition_point(list.begin(), list.end(),
                                          [&](const Entry& one) { return key(one) < key(entry); });
  if (place != list.end() && key(*place) == key(entry)) {
    *place = entry;
  } else {
    list.insert(place, entry);
  }
}

std::size_t joint_index(const Model& model, std::string_view name) {
  for (std::size_t index = 0; index < model.joints.size(); ++index) {
    if (model.joints[index].name == name) return index;
  }
  std::vector<std::string> names;
  for (const JointModel& joint : model.joints) names.push_back(joint.name);
  refuse("there is no joint {}. {}", quoted_text(name),
         names.empty() ? "The scene has none." : suggest(name, names));
}

void check_target(const JointModel& joint, const MotorTarget& target) {
  const Item item = named("joint", joint.name);
  if (joint.type == JointType::ball || joint.type == JointType::weld) {
    item.refuse("a ball joint or a weld has no coordinate to drive.");
  }
  if (joint.type == JointType::distance && !joint.limits && !joint.motor) {
    item.refuse("a distance joint with neither limits nor a motor is a rod. Give it one of them.");
  }
  if (target.position && !(joint.motor && joint.motor->position)) {
    item.refuse("to set a position, give it `motor: {{position, stiffness, damping}}`.");
  }
  if (target.velocity && !joint.motor) {
    item.refuse("to set a velocity, give it `motor: {{velocity, max_force}}`.");
  }
  item.number("position", target.position.value_or(0));
  item.number("velocity", target.velocity.value_or(0));
  item.number("force", target.force.value_or(0));
}

/// The move is of a frame whose origin is at `-center` in the frame of `from`.
void start_move(const Item& item, SetMove set, const Vec3& center, const Move& move,
                StateData& state) {
  if (move.steps < 1) item.refuse("a move takes 1 step or more, not {}.", move.steps);
  const Pose own{move.position ? item.vector("position", *move.position) : set.from * -center,
                 move.rotation ? item.rotation("rotation", *move.rotation) : set.from.rotation};
  set.to = {own * center, own.rotation};
  set.first_step = state.steps;
  set.steps = move.steps;
  put(state.set_moves, set, [](const SetMove& one) { return std::tuple(one.body, one.pin); });
}

MotorState observe_motor(const JointModel& joint, Motor present) {
  const double& target = motor_target(present);
  MotorState motor{joint.name, Drive::velocity, target, present.range};
  if (present.position) {
    motor.drive = Drive::position;
    if (!motor.range) motor.range = joint.limits;
  } else if (&target != &present.velocity) {
    motor.drive = Drive::force;
    if (!motor.range && present.max_force)
      motor.range = {present.min_force.value_or(-*present.max_force), *present.max_force};
  }
  return motor;
}

}  // namespace

bool command_gravity(const Model& model, const Vector3& gravity, StateData& state) {
  const Vec3 checked = Item("", "gravity").vector("gravity", gravity);
  const bool changes = checked != gravity_of(model, state);
  if (changes || model.extra_gravity) state.set_gravity.assign(1, checked);
  return changes;
}

void command_load(const Model& model, std::string_view body, const Vector3& force,
                  const Vector3& torque, StateData& state) {
  const BodyTag& tag = state.tags[body_index(model, state, body)];
  const Item item = named("body", body);
  if (!moves_freely(model.kinds[tag.kind].type) || model.kinds[tag.kind].animated) {
    item.refuse("no load moves a fixed or kinematic body. Make it `type: rigid`.");
  }
  put(state.set_loads, {tag.id, {item.vector("force", force), item.vector("torque", torque)}},
      [](const SetLoad& one) { return one.body; });
}

void command_motor(const Model& model, std::string_view joint, const MotorTarget& target,
                   StateData& state) {
  const std::size_t index = joint_index(model, joint);
  check_target(model.joints[index], target);
  const Motor present = motor_of(model, state, index).value_or(Motor{});
  state.set_motors.resize(model.joints.size());
  SetMotor& set = state.set_motors[index];
  if (set.given == 0) {
    set = {present.position.value_or(0), present.velocity, present.force.value_or(0), 1};
  }
  set.position = target.position.value_or(set.position);
  set.velocity = target.velocity.value_or(set.velocity);
  set.force = target.force.value_or(set.force);
}

void command_body(const Model& model, std::string_view body, const Move& move, StateData& state) {
  const std::uint32_t index = body_index(model, state, body);
  const BodyKind& kind = model.kinds[state.tags[index].kind];
  const Item item = named("body", body);
  if (kind.animated) item.refuse("it follows its `animation`, and cannot be moved.");
  if (kind.type != BodyType::kinematic) {
    item.refuse("only a body of `type: kinematic` can be moved. Drive others by loads or joints.");
  }
  start_move(item, {.body = state.tags[index].id, .from = state.poses[index]}, kind.center, move,
             state);
  place_kinematic(model, state.steps, 0, index, state);
}

void command_pin(const Model& model, std::string_view body, std::size_t pin, const Move& move,
                 StateData& state) {
  const SoftBody* soft = find_soft_body(model, state.tags[body_index(model, state, body)].id);
  const Item item = named("body", body);
  const std::size_t count = soft == nullptr || soft->animation ? 0 : soft->pins.size();
  if (pin >= count) item.refuse("there is no pin {}: it has {}, counted from 0.", pin, count);
  if (soft->pins[pin].body) item.refuse("pin {} follows a body. Move that body instead.", pin);
  start_move(item,
             {.body = soft->id,
              .pin = static_cast<std::uint32_t>(pin),
              .from = pin_pose(model, state, soft->pins[pin])},
             {}, move, state);
}

std::vector<MotorState> observe_motors(const Model& model, const StateData& state) {
  std::vector<MotorState> motors;
  for (std::size_t index = 0; index < model.joints.size(); ++index) {
    if (const std::optional<Motor> motor = motor_of(model, state, index))
      motors.push_back(observe_motor(model.joints[index], *motor));
  }
  return motors;
}

}  // namespace stiction
