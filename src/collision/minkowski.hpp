// Searches of the set a - b, through support points alone: GJK (Gilbert, Johnson and Keerthi) for
// the distance, and the expanding polytope (van den Bergen) for the depth.
#pragma once

#include <algorithm>
#include <array>

#include "collision/convex.hpp"
#include "collision/separation.hpp"

namespace stiction {

/// The set of differences between two cores.
struct Difference {
  struct Point {
    Vec3 at;
    Vec3 on_b;
  };

  const Convex& a;
  const Convex& b;

  [[nodiscard]] Point support(const Vec3& direction) const {
    const Vec3 on_b = b.support(-direction);
    return {a.support(direction) - on_b, on_b};
  }

  /// m: the error at which a search stops.
  [[nodiscard]] double tolerance() const {
    return 1e-9 * std::min(a.reach, b.reach) + 1e-14 * (a.reach + b.reach + largest(abs(b.center)));
  }
};

struct Simplex {
  std::array<Difference::Point, 4> points;
  int count = 0;
};

/// The weights of three corners that give the foot of the origin in their plane, not normalised.
inline Vec3 foot_weights(const Vec3& p, const Vec3& q, const Vec3& r, const Vec3& normal) {
  return {dot(cross(q, r - q), normal), dot(cross(r, p - r), normal), dot(cross(p, q - p), normal)};
}

/// The signed distance between the cores.
[[nodiscard]] Separation separate_cores(const Convex& a, const Convex& b, const Horizon& horizon);

/// The same, from a simplex that holds the origin or all but touches it.
[[nodiscard]] Separation expand_polytope(const Difference& set, Simplex simplex);

}  // namespace stiction
