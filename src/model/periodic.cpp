#include "model/periodic.hpp"

#include <algorithm>
#include <cmath>

#include "collision/pieces.hpp"
#include "exec/parallel.hpp"
#include "model/item.hpp"
#include "model/method_choice.hpp"
#include "model/population.hpp"
#include "model/size_law.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

// Of the period: what a file's rounding may take from a wall that is drawn from side to side.
constexpr double rounding = 1e-6;

char axis_name(int axis) { return static_cast<char>('x' + axis); }

/// About the body's centre, as the scene turns it.
Aabb extent_of(const Model& model, const BodyTag& tag) {
  const BodyKind& kind = model.kinds[tag.kind];
  const Collider& collider = model.colliders[kind.shape];
  if (collider.sphere_radius() > 0) return Aabb{{}, {}}.grown(collider.reach() * tag.scale);
  return collider.bounds({{}, kind.placement.rotation});
}

void set_period(const Item& item, const Periodic& periodic, Model& model) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto& sides = periodic.sides.at(axis);
    if (!sides) continue;
    const std::string key(1, axis_name(axis));
    const double low = item.number(key, (*sides)[0]);
    if (item.number(key, (*sides)[1]) <= low)
      item.refuse("`{}` is [low, high], and the first must be below the second.", key);
    model.period_low[axis] = low;
    model.period[axis] = (*sides)[1] - low;
  }
}

void check_scene(const Item& item, const Scene& scene, Method method) {
  if (!is_rigid_method(method)) {
    item.refuse(
        "periodic sides are for rigid bodies alone, under `method: auto`, `cone` or `prox`. Use "
        "walls instead.");
  }
  if (!scene.joints.empty())
    item.refuse("a joint cannot reach across a periodic side. Remove the joints, or use walls.");
}

/// The reach of the largest rigid body, present or still to be emitted. With a period of over two
/// such bodies, none can touch itself, and two spheres touch on one side only.
double check_sizes(const Item& item, const Model& model, const StateData& state) {
  double widest = 0;
  const auto check = [&](const BodyKind& kind, double scale) {
    if (kind.type != BodyType::rigid || !kind.collide) return;
    const double reach = model.colliders[kind.shape].reach() * scale;
    widest = std::max(widest, reach);
    for (int axis = 0; axis < 3; ++axis) {
      if (model.period[axis] == 0 || model.period[axis] > 4 * reach) continue;
      item.refuse("the sides along {} are too close for {}. Put them over {:.4g} m apart.",
                  axis_name(axis), quoted_text(kind.name), 4 * reach);
    }
  };
  for (const BodyTag& tag : state.tags) check(model.kinds[tag.kind], tag.scale);
  for (const BodyKind& kind : model.kinds) {
    if (kind.emitter) check(kind, kind.sizes ? kind.sizes->largest() : 1);
  }
  return widest;
}

void check_body(const Item& item, const Model& model, const BodyTag& tag, const Pose& pose,
                int axis) {
  const BodyKind& kind = model.kinds[tag.kind];
  const double low = model.period_low[axis];
  const double high = low + model.period[axis];
  const double center = pose.position[axis];
  const double slack = rounding * model.period[axis];
  if (kind.type == BodyType::rigid) {
    if (center >= low - slack && center <= high + slack) return;
    item.refuse("{} starts at {} = {:.6g}, outside the sides. Move it between {:g} and {:g}.",
                quoted_text(body_name(model, tag)), axis_name(axis), center, low, high);
  }
  if (!kind.collide) return;
  for (const HalfSpace& plane : model.colliders[kind.shape].pieces().planes) {
    if (std::abs((pose.rotation * plane.normal)[axis]) <= rounding) continue;
    item.refuse(
        "the plane of {} does not run along {}, so it cannot repeat. Remove it or, for a slope, "
        "tilt `gravity` instead.",
        quoted_text(kind.name), axis_name(axis));
  }
  const Aabb extent = extent_of(model, tag);
  if (period_of(model, tag)[axis] == 0 &&
      (center + extent.low[axis] > low + slack || center + extent.high[axis] < high - slack)) {
    item.refuse(
        "{} is too long to repeat along {}, and does not span the sides. Make it shorter than "
        "{:g} m, or let it reach from {:g} to {:g}.",
        quoted_text(body_name(model, tag)), axis_name(axis), model.period[axis], low, high);
  }
}

/// An emitter looks for room on its own side only, so it must keep clear of what juts across.
void check_emitter(const Item& item, const Model& model, const BodyKind& kind, double widest,
                   int axis) {
  if (!kind.emitter) return;
  const Aabb region = emitter_region(model, kind, *kind.emitter).grown(widest);
  const double low = model.period_low[axis];
  const double excess =
      std::max(low - region.low[axis], region.high[axis] - low - model.period[axis]);
  if (excess <= rounding * model.period[axis]) return;
  item.refuse("the emitter of {} is too near a side along {}. Keep its box {:.3g} m further in.",
              quoted_text(kind.name), axis_name(axis), excess);
}

}  // namespace

void build_periodic(const Scene& scene, Model& model, const StateData& state) {
  const Item item(scene.periodic.origin.empty() ? scene.origin : scene.periodic.origin, "periodic");
  set_period(item, scene.periodic, model);
  if (!is_periodic(model)) return;
  check_scene(item, scene, model.solver.method);
  const double widest = check_sizes(item, model, state);
  for (int axis = 0; axis < 3; ++axis) {
    if (model.period[axis] == 0) continue;
    for (std::size_t body = 0; body < state.body_count(); ++body)
      check_body(item, model, state.tags[body], state.poses[body], axis);
    for (const BodyKind& kind : model.kinds) check_emitter(item, model, kind, widest, axis);
  }
}

Vec3 period_of(const Model& model, const BodyTag& tag) {
  Vec3 period = model.period;
  if (model.kinds[tag.kind].type == BodyType::rigid) return period;
  const Vec3 size = extent_of(model, tag).size();
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] >= (1 - 2 * rounding) * period[axis]) period[axis] = 0;
  }
  return period;
}

void wrap_bodies(const Model& model, StateData& state) {
  if (!is_periodic(model)) return;
  for_each_index(state.body_count(), [&](std::size_t body) {
    if (model.kinds[state.tags[body].kind].type != BodyType::rigid) return;
    Vec3& center = state.poses[body].position;
    for (int axis = 0; axis < 3; ++axis) {
      const double period = model.period[axis];
      if (period > 0)
        center[axis] -= period * std::floor((center[axis] - model.period_low[axis]) / period);
    }
  });
}

}  // namespace stiction
