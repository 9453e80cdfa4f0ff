#include "io/picture/backdrop.hpp"

#include <algorithm>
#include <cmath>

#include "exec/parallel.hpp"

namespace stiction::picture {
namespace {

constexpr Colour ground = rgb(0xeceef1);
constexpr Colour grid_line = rgb(0xaeb5c0);
constexpr double least_facing = 0.02;

}  // namespace

Backdrop::Backdrop(const std::vector<RecordedPlane>& planes, const Staging& staging,
                   const Camera& camera, int samples)
    : center_(camera.to_view(staging.bounds.center())),
      radius_(std::max(0.5 * norm(staging.bounds.size()) * camera.scale, 0.45 * camera.height)),
      grid_step_(staging.grid_step * camera.scale),
      samples_(samples),
      line_width_(std::max(1.0, staging.camera.height / 900.0)) {
  for (const RecordedPlane& plane : planes) add(plane, camera, false);
  const auto is_floor = [](const RecordedPlane& plane) { return plane.normal.z > 0.1; };
  if (std::none_of(planes.begin(), planes.end(), is_floor)) {
    const double height = staging.bounds.low.z - 0.02 * largest(staging.bounds.size());
    add({{0, 0, height}, {0, 0, 1}}, camera, true);
  }
}

void Backdrop::add(const RecordedPlane& plane, const Camera& camera, bool bare) {
  const Vec3 guide = std::abs(plane.normal.x) < 0.95 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  const Vec3 along = normalized(guide - plane.normal * dot(guide, plane.normal));
  Sheet sheet{camera.to_view(plane.point),
              camera.axes * plane.normal,
              {camera.axes * along, camera.axes * cross(plane.normal, along)},
              {},
              bare};
  if (sheet.normal.z < -least_facing) {
    for (int way = 0; way < 2; ++way) {
      const Vec3& axis = sheet.grid_axes.at(way);
      const double foreshortening = norm(axis - sheet.normal * (axis.z / sheet.normal.z));
      sheet.line_gaps.at(way) = grid_step_ / (foreshortening * samples_);
    }
    facing_.push_back(sheet);
  } else if (sheet.normal.z < least_facing && !bare) {
    on_edge_.push_back(sheet);
  }
}

void Backdrop::draw(Raster& raster, std::uint32_t first_item) const {
  for_each_task(raster.camera.height, [&](std::size_t row) {
    const int y = static_cast<int>(row);
    std::uint32_t item = first_item;
    for (const Sheet& sheet : facing_) {
      const double slope = -sheet.normal.x / sheet.normal.z;
      const double start = dot(sheet.point - Vec3{0.5, y + 0.5, 0}, sheet.normal) / sheet.normal.z;
      for (int x = 0; x < raster.camera.width; ++x) {
        const auto depth = static_cast<float>(start + slope * x);
        const std::size_t pixel = raster.index(x, y);
        // A bare grid is no body, and hides none.
        if (sheet.bare ? raster.depths[pixel] != far_away : depth >= raster.depths[pixel]) continue;
        raster.depths[pixel] = depth;
        raster.samples[pixel] = {item, narrowed(sheet.normal)};
      }
      ++item;
    }
  });
}

Backdrop::Look Backdrop::look(std::uint32_t plane, const Vec3& point) const {
  const Sheet& sheet = facing_[plane];
  const Vec3 offset = point - center_;
  const double away = norm(offset - sheet.normal * dot(offset, sheet.normal)) / radius_;
  const double near = std::clamp((2.1 - away) / 1.3, 0.0, 1.0);
  if (near == 0) return {};
  double line = 0;
  for (int way = 0; way < 2; ++way) {
    const double cells = dot(point - sheet.point, sheet.grid_axes[way]) / grid_step_;
    const double off_line = std::abs(cells - std::floor(cells + 0.5)) * sheet.line_gaps[way];
    line = std::max(line, std::min(1.0, line_width_ / 2 + 0.5 - off_line));
  }
  return {mixed(sheet.bare ? background : ground, grid_line, 0.6 * line),
          near * near * (3 - 2 * near) * (sheet.bare ? 0.6 : 1)};
}

Colour Backdrop::beyond(double x, double y) const {
  double inside = -infinity;
  for (const Sheet& sheet : on_edge_) {
    inside = std::max(inside, dot(sheet.point - Vec3{x, y, center_.z}, sheet.normal));
  }
  if (inside < 0) return background;
  return inside < 1.5 * line_width_ * samples_ ? grid_line * 0.8 : ground * 0.97;
}

}  // namespace stiction::picture
