#pragma once

#include <cmath>

#include "collision/contact_point.hpp"
#include "math/pack.hpp"
#include "math/vec3.hpp"

namespace stiction {

/// The fraction of `travel` after which `offset` first comes within `distance` of zero, or else
/// comes closest to it.
STICTION_INLINE double first_touch(const Vec3& offset, const Vec3& travel, double distance) {
  const double approach = -dot(offset, travel);
  const double excess = norm_squared(offset) - distance * distance;
  const double speed_squared = norm_squared(travel);
  const double discriminant = approach * approach - speed_squared * excess;
  // In a heap each case is as likely as the next, so none has a branch. A path that misses would
  // give a later "touch" than its closest approach, and one that hits gives an earlier one.
  const double closing = larger(approach, 0.0);
  const double touch =
      larger(excess, 0.0) / (closing + std::sqrt(larger(discriminant, 0.0)) + tiny<double>());
  return smaller(smaller(touch, closing / (speed_squared + tiny<double>())), 1.0);
}

/// Whether two spheres come within `margin` during the step, and if so their contact, whose normal
/// is that of the first touch or the closest approach. `offset` and `travel` are a's minus b's.
STICTION_INLINE bool collide_spheres(const Vec3& offset, const Vec3& travel, double radius_a,
                                     double radius_b, double margin, ContactPoint& point) {
  const double touch = radius_a + radius_b;
  const Vec3 nearest = offset + travel * first_touch(offset, travel, touch);
  const double distance_squared = norm_squared(nearest);
  // The factor keeps a touch that rounding has left just outside a margin of zero.
  if (distance_squared > (touch + margin) * (touch + margin) * (1 + 1e-9)) {
    return false;
  }
  point.normal = distance_squared > 0 ? nearest * (1 / std::sqrt(distance_squared)) : Vec3{0, 0, 1};
  point.arm_a = point.normal * -radius_a;
  point.arm_b = point.normal * radius_b;
  point.gap = dot(point.normal, offset) - touch;
  return true;
}

}  // namespace stiction
