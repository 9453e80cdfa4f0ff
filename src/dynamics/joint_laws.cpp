#include "dynamics/joint_laws.hpp"

#include <algorithm>
#include <optional>

#include "model/controls.hpp"

namespace stiction {
namespace {

/// N s/m. A spring pulls as it will be a share of the step ahead: none where the step resolves its
/// swing, so that nothing is damped, and all where it is too stiff for that, so that it is stable.
double spring_resistance(double stiffness, double mobility, double step) {
  const double ratio = step * step * stiffness * mobility;
  return stiffness * step * ratio / (1 + ratio);
}

/// The row whose impulse is `push - mass * velocity`, within bounds. A mass that is next to nothing
/// acts on the velocity at the start, since its compliance would swamp the row's digits.
RowLaw yielding(double push, double mass, const CoordinateMotion& motion, double low, double high) {
  if (mass * motion.mobility > 1e-6) return {-push / mass, 1 / mass, low, high};
  const double impulse = std::clamp(push - mass * motion.velocity, low, high);
  return {0, 0, impulse, impulse};
}

RowLaw motor_law(const Motor& motor, const CoordinateMotion& motion, double step) {
  const double high = motor.max_force.value_or(infinity) * step;
  const double low = motor.min_force ? *motor.min_force * step : -high;
  if (!motor.position && !motor.force && motor.damping == 0) return {-motor.velocity, 0, low, high};
  const double force = motor.force.value_or(0) + motor.damping * motor.velocity +
                       motor.stiffness * (motor.position.value_or(0) - motion.position);
  const double resistance =
      motor.damping + spring_resistance(motor.stiffness, motion.mobility, step);
  return yielding(force * step, resistance * step, motion, low, high);
}

}  // namespace

CoordinateLaws coordinate_laws(const Model& model, const StateData& state, std::size_t index,
                               const CoordinateMotion& motion) {
  const JointModel& joint = model.joints[index];
  const double step = model.time_step;
  CoordinateLaws laws;
  const auto add = [&](const RowLaw& law) { laws.rows[laws.count++] = law; };
  if (joint.limits) {
    const auto [low, high] = *joint.limits;
    if (low == high) {
      add({.bias = (motion.position - low) / step});
    } else {
      add({.bias = (motion.position - low) / step, .low = 0});
      add({.bias = (motion.position - high) / step, .high = 0});
    }
  }
  if (const std::optional<Motor> motor = motor_of(model, state, index))
    add(motor_law(*motor, motion, step));
  if (joint.friction > 0) add({.low = -joint.friction * step, .high = joint.friction * step});

  const double force =
      joint_force_of(model, state, index) + joint.stiffness * (joint.rest - motion.position);
  const double mass =
      joint.armature +
      step * (joint.damping + spring_resistance(joint.stiffness, motion.mobility, step));
  if (mass > 0 || force != 0)
    add(yielding(force * step + joint.armature * motion.velocity, mass, motion, -infinity,
                 infinity));
  return laws;
}

}  // namespace stiction
