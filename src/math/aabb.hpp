#pragma once

#include <limits>

#include "math/vec3.hpp"

namespace stiction {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// An axis-aligned box. It starts empty.
struct Aabb {
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};

  STICTION_INLINE constexpr void include(const Vec3& point) { include(Aabb{point, point}); }
  STICTION_INLINE constexpr void include(const Aabb& box) {
    low = min(low, box.low);
    high = max(high, box.high);
  }
  [[nodiscard]] STICTION_INLINE constexpr Aabb grown(double by) const {
    return {low - Vec3{by, by, by}, high + Vec3{by, by, by}};
  }
  [[nodiscard]] STICTION_INLINE constexpr Vec3 center() const { return (low + high) * 0.5; }
  [[nodiscard]] STICTION_INLINE constexpr Vec3 size() const { return high - low; }
  [[nodiscard]] STICTION_INLINE constexpr bool overlaps(const Aabb& b) const {
    return low.x <= b.high.x && b.low.x <= high.x && low.y <= b.high.y && b.low.y <= high.y &&
           low.z <= b.high.z && b.low.z <= high.z;
  }
  [[nodiscard]] STICTION_INLINE constexpr bool contains(const Vec3& point) const {
    return overlaps({point, point});
  }
};

}  // namespace stiction
