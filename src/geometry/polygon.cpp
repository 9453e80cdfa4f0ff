#include "geometry/polygon.hpp"

#include <algorithm>

namespace stiction {
namespace {

/// Cuts off one ear after another (Meisters), as seen along the polygon's normal.
class EarClipper {
 public:
  EarClipper(std::span<const Vec3> points, std::span<const std::uint32_t> corners)
      : points_(points),
        corners_(corners),
        normal_(normalized(vector_area(points, corners), {})),
        ring_(corners.size()) {
    const std::size_t count = corners.size();
    for (std::size_t i = 0; i < count; ++i) ring_[i] = {(i + count - 1) % count, (i + 1) % count};
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_convex(i)) blockers_.push_back(i);
    }
  }

  void clip(std::vector<IndexTriangle>& triangles) {
    std::size_t at = 1;
    std::size_t misses = 0;
    bool tangled = false;  // A polygon that crosses itself runs out of ears.
    for (std::size_t left = ring_.size(); left >= 3;) {
      const Link link = ring_[at];
      tangled = tangled || misses > left;
      if (tangled || left == 3 || is_ear(at)) {
        triangles.push_back({corners_[link.before], corners_[at], corners_[link.after]});
        ring_[link.before].after = link.after;
        ring_[link.after].before = link.before;
        ring_[at].clipped = true;
        --left;
        misses = 0;
      } else {
        ++misses;
      }
      at = link.after;
    }
  }

 private:
  struct Link {
    std::size_t before = 0;
    std::size_t after = 0;
    bool clipped = false;
  };

  [[nodiscard]] const Vec3& point(std::size_t i) const { return points_[corners_[i]]; }

  /// 1 for a left turn, -1 for a right turn, and 0 for what is straight to within rounding.
  [[nodiscard]] int turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    const double area = dot(normal_, cross(b - a, c - a));
    if (area * area <= 1e-24 * norm_squared(b - a) * norm_squared(c - a)) return 0;
    return area > 0 ? 1 : -1;
  }

  [[nodiscard]] bool is_convex(std::size_t i) const {
    return turn(point(ring_[i].before), point(i), point(ring_[i].after)) > 0;
  }

  [[nodiscard]] bool is_ear(std::size_t i) const {
    const Vec3& a = point(ring_[i].before);
    const Vec3& b = point(i);
    const Vec3& c = point(ring_[i].after);
    if (a == b || b == c || a == c) return true;
    return is_convex(i) && std::none_of(blockers_.begin(), blockers_.end(), [&](std::size_t other) {
             const Vec3& p = point(other);
             return !ring_[other].clipped && p != a && p != b && p != c && turn(c, a, p) >= 0 &&
                    turn(a, b, p) >= 0 && turn(b, c, p) >= 0;
           });
  }

  std::span<const Vec3> points_;
  std::span<const std::uint32_t> corners_;
  Vec3 normal_;
  std::vector<Link> ring_;
  std::vector<std::size_t> blockers_;  ///< Only a corner that is not convex can lie in an ear.
};

}  // namespace

Aabb bounds_of(std::span<const Vec3> points) {
  Aabb box;
  for (const Vec3& point : points) box.include(point);
  return box;
}

Vec3 vector_area(std::span<const Vec3> points, std::span<const std::uint32_t> corners) {
  Vec3 twice;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const Vec3& base = points[corners[0]];
    twice += cross(points[corners[i - 1]] - base, points[corners[i]] - base);
  }
  return twice * 0.5;
}

void triangulate_polygon(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
                         std::vector<IndexTriangle>& triangles) {
  if (corners.size() == 3) {
    triangles.push_back({corners[0], corners[1], corners[2]});
  } else if (corners.size() > 3) {
    EarClipper(points, corners).clip(triangles);
  }
}

}  // namespace stiction
