// An orthographic camera: lengths are true everywhere in the picture, a sphere is a disc, and the
// light's shadow map is one more view.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "math/aabb.hpp"
#include "math/mat3.hpp"

namespace stiction::picture {

/// Rows: to the right, downward, and into the picture.
inline Mat3 view_axes(double azimuth_degrees, double elevation_degrees) {
  const double azimuth = azimuth_degrees * std::numbers::pi / 180;
  const double elevation = elevation_degrees * std::numbers::pi / 180;
  const Vec3 right{-std::sin(azimuth), std::cos(azimuth), 0};
  const Vec3 inward = -Vec3{std::cos(azimuth) * std::cos(elevation),
                            std::sin(azimuth) * std::cos(elevation), std::sin(elevation)};
  return {right, cross(inward, right), inward};
}

/// View coordinates are in pixels, the depth too, from the top left corner.
struct Camera {
  Mat3 axes;
  Vec3 center;       ///< The world point in the middle of the picture, at depth zero.
  double scale = 1;  ///< Pixels in a metre.
  int width = 0;
  int height = 0;

  [[nodiscard]] Vec3 middle() const { return {width / 2.0, height / 2.0, 0}; }
  [[nodiscard]] Vec3 to_view(const Vec3& point) const {
    return axes * (point - center) * scale + middle();
  }
  [[nodiscard]] Vec3 to_world(const Vec3& view) const {
    return center + axes.transposed_times(view - middle()) / scale;
  }
  /// The same view, with `factor` times the pixels each way.
  [[nodiscard]] Camera refined(double factor) const {
    return {axes, center, scale * factor, static_cast<int>(std::ceil(width * factor)),
            static_cast<int>(std::ceil(height * factor))};
  }
};

/// `seen` is a box along the axes. It takes the share `fill` of the width or of the height.
inline Camera fitted_camera(const Mat3& axes, const Aabb& seen, int width, int height,
                            double fill) {
  const Vec3 size = seen.size();
  const double least = 1e-3 * largest(size);
  const double scale = std::min(width / std::max(size.x, least), height / std::max(size.y, least));
  return {axes, axes.transposed_times(seen.center()), fill * scale, width, height};
}

}  // namespace stiction::picture
