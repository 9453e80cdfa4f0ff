#include "io/picture/staging.hpp"

#include <algorithm>
#include <cmath>

#include "io/wording.hpp"

#include "io/quantile.hpp"

namespace stiction::picture {
namespace {

/// A still body that is this many times larger than the action is shown only in part.
constexpr double most_scenery_ratio = 6;

bool is_empty(const Aabb& box) { return box.low.x > box.high.x; }

/// The bounds of a set of balls along the world's, the camera's and the light's axes.
struct Extent {
  Mat3 camera_axes;
  Mat3 light_axes;
  Aabb world;
  Aabb seen;
  Aabb lit;

  void include(const Vec3& point, double radius = 0) {
    const auto around = [radius](const Vec3& at) { return Aabb{at, at}.grown(radius); };
    world.include(around(point));
    seen.include(around(camera_axes * point));
    lit.include(around(light_axes * point));
  }

  void include(const Aabb& box, const Pose& pose = {}) {
    for (const double x : {box.low.x, box.high.x}) {
      for (const double y : {box.low.y, box.high.y}) {
        for (const double z : {box.low.z, box.high.z}) include(pose * Vec3{x, y, z});
      }
    }
  }

  void include(const Item& item, bool exactly) {
    if (item.mesh == nullptr) {
      include(item.pose.position, item.reach);
    } else if (exactly) {
      for (const Vec3& vertex : item.mesh->vertices) include(item.pose * vertex);
    } else {
      include(item.mesh->bounds, item.pose);
    }
  }
};

/// The box of most of the centres, with room to spare. A few bodies that fly off, or fall for
/// ever, must not shrink all the others to a dot.
Aabb crowd_box(const std::vector<Item>& items) {
  Aabb box;
  std::vector<double> values(items.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::transform(items.begin(), items.end(), values.begin(),
                   [axis](const Item& item) { return item.pose.position[axis]; });
    box.low[axis] = quantile(values, 0.02);
    box.high[axis] = quantile(values, 0.98);
  }
  return box.grown(0.2 * largest(box.size()));
}

void include_moving(const Cast& cast, const RecordedFrame& frame, Extent& extent) {
  std::vector<Item> items = cast.items(frame);
  std::erase_if(items, [&](const Item& item) { return !cast.moves(frame, item); });
  const Aabb crowd = crowd_box(items);
  for (const Item& item : items) {
    const bool lone = !cast.header().kinds[frame.bodies[item.body].kind].copied;
    if (crowd.grown(lone ? largest(crowd.size()) : 0).contains(item.pose.position)) {
      extent.include(item, items.size() < 100);
    }
  }
}

void include_scenery(const Cast& cast, const RecordedFrame& frame, const Aabb& action,
                     Extent& extent) {
  const double size = is_empty(action) ? infinity : largest(action.size());
  for (const Item& item : cast.items(frame)) {
    if (cast.moves(frame, item)) continue;
    Extent own;
    own.include(item, true);
    Aabb both = action;
    both.include(own.world);
    if (largest(both.size()) <= most_scenery_ratio * size) {
      extent.include(item, true);
    } else if (const Aabb near = action.grown(size / 2); near.overlaps(own.world)) {
      extent.include(Aabb{max(near.low, own.world.low), min(near.high, own.world.high)});
    }
  }
  if (is_empty(extent.world)) return;
  // The spot below a body in the air shows how high it is.
  for (const RecordedPlane& plane : cast.planes(frame)) {
    const Vec3 center = extent.world.center();
    const double height = dot(center - plane.point, plane.normal);
    if (plane.normal.z > 0.5 && height < 2 * most_scenery_ratio * size) {
      extent.include(center - plane.normal * height);
    }
  }
}

void choose_colouring(const Cast& cast, const std::vector<RecordedFrame>& shown, Colouring asked,
                      Staging& staging) {
  std::vector<double> values;
  for (const RecordedFrame& frame : shown) {
    for (const Item& item : cast.items(frame, asked)) {
      if (item.deformed && varies_over_surface(asked)) {
        values.insert(values.end(), item.mesh->values.begin(), item.mesh->values.end());
      } else if (cast.moves(frame, item)) {
        values.push_back(coloured_value(frame, item.body, asked));
      }
    }
  }
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  const bool crowded = values.size() > 1000 * shown.size();
  const double top = quantile(values, crowded ? 0.99 : 1);
  const bool lively = top > 0.02 * largest(staging.bounds.size());
  staging.colouring = asked != Colouring::automatic ? asked
                      : crowded && lively           ? Colouring::speed
                                                    : Colouring::body;
  if (top > 0 && std::isfinite(top)) {
    const double unit = round_step(top / 10);
    staging.top_value = unit * std::ceil(top / unit);
  }
}

}  // namespace

Staging stage(const Cast& cast, const std::vector<RecordedFrame>& shown, const RecordedFrame& start,
              const PictureOptions& options) {
  Extent extent{view_axes(options.azimuth_degrees, options.elevation_degrees),
                view_axes(options.azimuth_degrees - 48, options.elevation_degrees < 0 ? -52 : 52)};
  for (const RecordedFrame& frame : shown) include_moving(cast, frame, extent);
  Staging staging;
  if (!is_empty(extent.world)) staging.cut_at = extent.world.center();
  Extent action = extent;
  include_moving(cast, start, action);
  for (const RecordedFrame& frame : shown) include_scenery(cast, frame, action.world, extent);
  if (!(largest(extent.world.size()) > 0)) extent.include(Vec3{}, 1);

  // A body or two alone look better with some ground around them.
  const double fill = shown.back().body_count <= 3 && shown.size() == 1 ? 0.6 : 0.84;
  staging.bounds = extent.world;
  staging.camera = fitted_camera(extent.camera_axes, extent.seen, options.width.value(),
                                 options.height.value(), fill);
  staging.see_through = find_containers(cast, shown, staging.camera);
  staging.camera.scale *= options.zoom;

  const double span = 1.3 * std::max(extent.lit.size().x, extent.lit.size().y);
  const auto texels = static_cast<int>(std::clamp(span * staging.camera.scale, 256.0, 3072.0));
  staging.light = fitted_camera(extent.light_axes, extent.lit, texels, texels, 1 / 1.3);
  staging.grid_step = round_step(staging.camera.height / staging.camera.scale / 14);
  choose_colouring(cast, shown, options.colour, staging);
  return staging;
}

}  // namespace stiction::picture
