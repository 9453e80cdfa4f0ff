// The signed distance between two convex pieces that stand still.
#pragma once

#include <algorithm>

#include "collision/convex.hpp"

namespace stiction {

struct Separation {
  Vec3 normal;          ///< Unit, from b to a.
  double distance = 0;  ///< Negative is the depth of the overlap.
  Vec3 on_b;

  [[nodiscard]] Vec3 on_a() const { return on_b + normal * distance; }
};

/// Lets a search stop at any plane that keeps the pieces more than `range` apart while a travels.
struct Horizon {
  Vec3 travel;
  double range = infinity;
};

[[nodiscard]] Separation separation(const Convex& a, const Convex& b, const Horizon& horizon = {});

/// The point of a sphere's, a capsule's or a cylinder's axis that is nearest to `point`.
[[nodiscard]] inline Vec3 nearest_on_axis(const Convex& piece, const Vec3& point) {
  const double along = dot(point - piece.center, piece.axes.z);
  return piece.center + piece.axes.z * std::clamp(along, -piece.half.z, piece.half.z);
}

}  // namespace stiction
