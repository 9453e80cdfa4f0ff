#include "simulation/blow_up.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {

WildestBody wildest_body(const Model& model, const StateData& now) {
  const double step = model.time_step;
  WildestBody wildest;
  for (std::size_t index = 0; index < now.body_count(); ++index) {
    const BodyTag& tag = now.tags[index];
    const BodyKind& kind = model.kinds[tag.kind];
    Twist velocity = now.velocities[index];
    if (moves_freely(kind.type) && !kind.animated) {
      const Twist& load = load_of(model, now, tag);
      velocity.linear += (load.linear / body_mass(model, tag) + gravity_of(model, now)) * step;
      velocity.angular += kind.inverse_inertia * load.angular * step;
    }
    double speed = norm(velocity.linear);
    double size = model.colliders[kind.shape].reach() * tag.scale;
    if (const SoftBody* soft = find_soft_body(model, tag.id)) {
      size = norm(bounds_of(soft->rest).size());
      speed += std::sqrt(soft->material.young.value_or(0) / soft->material.density);
    }
    if (size == 0) size = infinity;  // A robot's link may have no shape.
    const double sizes = (speed / size + norm(velocity.angular)) * step;
    if (std::isnan(sizes)) return {index, infinity};
    if (sizes > wildest.sizes) wildest = {index, sizes};
  }
  return wildest;
}

void fail_as_step_blew_up(const Model& model, const StateData& now) {
  fail(
      "step {}, at {:g} s, blew up, most likely from body {}. Check its mass, young, loads and "
      "velocity, or shorten time_step.",
      now.steps + 1, static_cast<double>(now.steps + 1) * model.time_step,
      quoted_text(body_name(model, now.tags[wildest_body(model, now).index])));
}

}  // namespace stiction
