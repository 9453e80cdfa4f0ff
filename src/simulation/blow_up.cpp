#include "simulation/blow_up.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/errors.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

/// m/s: of its fastest vertex or pin, plus that of an elastic wave.
double inner_speed(const SoftBody& soft, const StateData& now) {
  double fastest = 0;
  for (const PinModel& pin : soft.pins) fastest = std::max(fastest, norm(pin.velocity.linear));
  // An engine may have left the vertices on its device.
  if (now.vertex_velocities.size() >= soft.first_vertex + soft.rest.size()) {
    for (const Vec3& velocity : soft.own(now.vertex_velocities)) {
      fastest = std::max(fastest, norm(velocity));
    }
  }
  return fastest + std::sqrt(soft.material.young.value_or(0) / soft.material.density);
}

/// For each body, the sum of the forces that its joints' motors are told to exert.
std::vector<double> motor_forces(const Model& model, const StateData& now) {
  std::vector<double> forces(now.body_count());
  for (std::size_t joint = 0; joint < model.joints.size(); ++joint) {
    const double force = motor_of(model, now, joint).value_or(Motor{}).force.value_or(0) +
                         joint_force_of(model, now, joint);
    for (const JointEnd& end : {model.joints[joint].a, model.joints[joint].b}) {
      if (const auto index = now.index_of(end.body)) forces[*index] += std::abs(force);
    }
  }
  return forces;
}

struct WildestBody {
  std::size_t index = 0;
  /// How many times its own size it travels in the step, by its velocity and what pushes it.
  double sizes = 0;
};

WildestBody wildest_body(const Model& model, const StateData& now) {
  const double step = model.time_step;
  const std::vector<double> pushes = motor_forces(model, now);
  WildestBody wildest;
  for (std::size_t index = 0; index < now.body_count(); ++index) {
    const BodyTag& tag = now.tags[index];
    const BodyKind& kind = model.kinds[tag.kind];
    Twist velocity = now.velocities[index];
    double speed = 0;
    if (moves_freely(kind.type) && !kind.animated) {
      speed = pushes[index] / body_mass(model, tag) * step;
      const Twist& load = load_of(model, now, tag);
      velocity.linear += (load.linear / body_mass(model, tag) + gravity_of(model, now)) * step;
      velocity.angular += kind.inverse_inertia * load.angular * step;
    }
    speed += norm(velocity.linear);
    double size = model.colliders[kind.shape].reach() * tag.scale;
    if (const SoftBody* soft = find_soft_body(model, tag.id)) {
      size = norm(bounds_of(soft->rest).size());
      speed += inner_speed(*soft, now);
    }
    if (size == 0) size = infinity;  // A robot's link may have no shape.
    const double sizes = (speed / size + norm(velocity.angular)) * step;
    if (std::isnan(sizes)) return {index, infinity};
    if (sizes > wildest.sizes) wildest = {index, sizes};
  }
  return wildest;
}

}  // namespace

void check_for_runaway(const Model& model, const StateData& now) {
  constexpr double most_sizes = 1e8;
  if (wildest_body(model, now).sizes > most_sizes) fail_as_step_blew_up(model, now);
}

void fail_as_step_blew_up(const Model& model, const StateData& now) {
  fail(
      "step {}, at {:g} s, blew up, most likely from body {}. Check its mass, young, loads and "
      "velocity, or shorten time_step.",
      now.steps + 1, static_cast<double>(now.steps + 1) * model.time_step,
      quoted_text(body_name(model, now.tags[wildest_body(model, now).index])));
}

}  // namespace stiction
