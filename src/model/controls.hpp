// What drives the bodies: the scene's values, or those that the user has set since. Every method
// reads gravity, loads, motors, kinematic paths and pins here, and not from the model.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// The mean of the scene's `extra_gravity` over the step that follows `steps` whole ones.
[[nodiscard]] Vec3 extra_gravity_after(const Model& model, std::int64_t steps);

/// For the step that starts at this state.
[[nodiscard]] inline Vec3 gravity_of(const Model& model, const StateData& state) {
  if (!state.set_gravity.empty()) return state.set_gravity.front();
  return model.extra_gravity ? model.gravity + extra_gravity_after(model, state.steps)
                             : model.gravity;
}

/// The force, and the torque about the centre of mass.
[[nodiscard]] inline const Twist& load_of(const Model& model, const StateData& state,
                                          const BodyTag& tag) {
  const auto found = std::partition_point(state.set_loads.begin(), state.set_loads.end(),
                                          [&](const SetLoad& set) { return set.body < tag.id; });
  return found != state.set_loads.end() && found->body == tag.id ? found->load
                                                                 : model.kinds[tag.kind].load;
}

/// The joint's motor, if it has one, with its present targets.
[[nodiscard]] std::optional<Motor> motor_of(const Model& model, const StateData& state,
                                            std::size_t joint);

/// What a motor's `range` and `keyframes` speak of.
[[nodiscard]] inline double& motor_target(Motor& motor) {
  return motor.position                      ? *motor.position
         : motor.force && motor.damping == 0 ? *motor.force
                                             : motor.velocity;
}

/// N or N m that the user puts along the coordinate, unless it replaces the motor's own `force`.
[[nodiscard]] double joint_force_of(const Model& model, const StateData& state, std::size_t joint);

/// Puts the kinematic body at `index` where it is a `share` of the way through the step that
/// follows `steps` whole ones, with its velocity over one time step.
void place_kinematic(const Model& model, std::int64_t steps, double share, std::size_t index,
                     StateData& state);

/// Places every kinematic body for the time of `next.steps`.
void advance_kinematic_bodies(const Model& model, StateData& next);

/// The frame that a pin carries, at the state's time. It starts unturned at the pin's centroid.
/// The pin is one of the model's own, and follows no body.
[[nodiscard]] Pose pin_pose(const Model& model, const StateData& state, const PinModel& pin);

void copy_controls(const StateData& from, StateData& to);

}  // namespace stiction
