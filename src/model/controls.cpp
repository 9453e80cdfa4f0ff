#include "model/controls.hpp"

#include "model/motion.hpp"
#include "model/timeline.hpp"

namespace stiction {
namespace {

Twist whole_travel(const SetMove& move) {
  return {move.to.position - move.from.position,
          to_rotation_vector(move.to.rotation * inverse(move.from.rotation))};
}

/// `steps` count from the start of the simulation, and need not be whole.
Pose pose_on(const SetMove& move, double steps) {
  const double share =
      (steps - static_cast<double>(move.first_step)) / static_cast<double>(move.steps);
  if (share <= 0) return move.from;
  if (share >= 1) return move.to;
  const Twist travel = whole_travel(move) * share;
  return {move.from.position + travel.linear,
          from_rotation_vector(travel.angular) * move.from.rotation};
}

double keyframed(const std::vector<std::array<double, 2>>& frames, double time) {
  const auto next = std::partition_point(frames.begin(), frames.end(),
                                         [&](const auto& frame) { return frame[0] <= time; });
  if (next == frames.begin()) return frames.front()[1];
  if (next == frames.end()) return frames.back()[1];
  const auto [start, from] = *(next - 1);
  return from + ((*next)[1] - from) * (time - start) / ((*next)[0] - start);
}

}  // namespace

Vec3 extra_gravity_after(const Model& model, std::int64_t steps) {
  return model.extra_gravity->mean(static_cast<double>(steps) * model.time_step, model.time_step);
}

std::optional<Motor> motor_of(const Model& model, const StateData& state, std::size_t joint) {
  const std::optional<Motor>& given = model.joints[joint].motor;
  if (!given) return std::nullopt;
  // Without the keyframes, whose copy would allocate.
  Motor motor{given->velocity, given->max_force, given->position,  given->stiffness,
              given->damping,  given->force,     given->min_force, given->range};
  double& target = motor_target(motor);
  if (!state.set_motors.empty() && state.set_motors[joint].given != 0) {
    const SetMotor& set = state.set_motors[joint];
    motor.velocity = set.velocity;
    if (motor.position) *motor.position = set.position;
    if (motor.force) *motor.force = set.force;
  } else if (!given->keyframes.empty()) {
    target = keyframed(given->keyframes, static_cast<double>(state.steps) * model.time_step);
  }
  if (motor.range) target = std::clamp(target, (*motor.range)[0], (*motor.range)[1]);
  return motor;
}

double joint_force_of(const Model& model, const StateData& state, std::size_t joint) {
  const std::optional<Motor>& motor = model.joints[joint].motor;
  return state.set_motors.empty() || (motor && motor->force) ? 0 : state.set_motors[joint].force;
}

void place_kinematic(const Model& model, std::int64_t steps, double share, std::size_t index,
                     StateData& state) {
  const BodyTag& tag = state.tags[index];
  const auto move = std::partition_point(state.set_moves.begin(), state.set_moves.end(),
                                         [&](const SetMove& set) { return set.body < tag.id; });
  if (move == state.set_moves.end() || move->body != tag.id) {
    const double time = static_cast<double>(steps) * model.time_step + share * model.time_step;
    state.poses[index] = kinematic_pose(model.kinds[tag.kind], time);
    state.velocities[index] = kinematic_velocity(model.kinds[tag.kind], time, model.time_step);
    return;
  }
  state.poses[index] = pose_on(*move, static_cast<double>(steps) + share);
  state.velocities[index] =
      steps - move->first_step < move->steps
          ? whole_travel(*move) * (1 / (static_cast<double>(move->steps) * model.time_step))
          : Twist{};
}

void advance_kinematic_bodies(const Model& model, StateData& next) {
  for (std::size_t index = 0; index < next.body_count(); ++index) {
    if (model.kinds[next.tags[index].kind].type == BodyType::kinematic)
      place_kinematic(model, next.steps, 0, index, next);
  }
}

Pose pin_pose(const Model& model, const StateData& state, const PinModel& pin) {
  for (const SetMove& move : state.set_moves) {
    for (const SoftBody& body : model.soft_bodies) {
      if (body.id == move.body && &body.pins[move.pin] == &pin)
        return pose_on(move, static_cast<double>(state.steps));
    }
  }
  const double time = static_cast<double>(state.steps) * model.time_step;
  return {pin.centroid + pin.velocity.linear * time,
          from_rotation_vector(pin.velocity.angular * time)};
}

void copy_controls(const StateData& from, StateData& to) {
  for_each_control_member([&](const char* /*name*/, auto member) { to.*member = from.*member; });
}

}  // namespace stiction
