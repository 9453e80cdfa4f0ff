// Where a ray first enters a solid or meets a sheet.
#pragma once

#include <span>
#include <vector>

#include "collision/bvh.hpp"
#include "collision/collider.hpp"
#include "geometry/polygon.hpp"

namespace stiction {

/// A ray, with the nearest hit so far. Each cast can only shorten it.
struct RayProbe {
  Vec3 origin;
  Vec3 direction;  ///< Unit.
  double length = infinity;
  Vec3 normal;  ///< At the hit.

  [[nodiscard]] Vec3 at(double distance) const { return origin + direction * distance; }
};

/// The distances between which a line is inside something convex.
struct RaySpan {
  double enter = -infinity;
  double leave = infinity;
  Vec3 normal;  ///< Where it enters.

  [[nodiscard]] bool empty() const { return !(enter <= leave); }
};

[[nodiscard]] RaySpan span_in(const Aabb& box, const RayProbe& ray);

/// Calls visit(index) for each of the tree's boxes that the ray may meet. `bounds` holds them all.
template <class Visit>
void visit_along(const Bvh& tree, const Aabb& bounds, const RayProbe& ray, Visit&& visit) {
  if (!is_finite(bounds.size())) return;
  const RaySpan span = span_in(bounds.grown(1e-6 * largest(bounds.size())), ray);
  const double from = std::max(0.0, span.enter);
  const double to = std::min(ray.length, span.leave);
  if (from <= to) tree.query({ray.at(from), ray.at(from)}, ray.direction * (to - from), visit);
}

/// Returns whether the ray was shortened. `scale` is that of a sphere's radius.
bool cast_ray(const Collider& collider, const Pose& pose, double scale, RayProbe& ray);

/// The surface of a body that deforms. It must not outlast the arrays.
class RaySurface {
 public:
  /// A solid's triangles face outward.
  RaySurface(std::span<const Vec3> points, std::span<const IndexTriangle> triangles, bool solid);

  [[nodiscard]] const Aabb& bounds() const { return bounds_; }
  bool cast(RayProbe& ray) const;

 private:
  std::span<const Vec3> points_;
  std::span<const IndexTriangle> triangles_;
  bool solid_;
  Aabb bounds_;
  Bvh tree_;
};

}  // namespace stiction
