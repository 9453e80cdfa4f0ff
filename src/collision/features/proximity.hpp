// The closest points of two features. The normal comes from the features' own directions wherever
// it can: the difference of two close points would lose its digits just where contact needs them.
#pragma once

#include <array>

#include "collision/features/surface.hpp"
#include "math/vec3.hpp"

namespace stiction {

struct Proximity {
  /// Of the corners. The first feature's sum to 1 and the second's to -1, and the weighted sum of
  /// the corners is the normal times the distance. For a plane they are {1, -1, 0, 0}.
  std::array<double, 4> weights{};
  Vec3 normal;          ///< Unit, from the second feature to the first, even at no distance.
  double distance = 0;  ///< Signed for a plane.
};

namespace closest {

/// The share of `edge` at which it is nearest to `point`. Both start at the origin.
STICTION_INLINE double along(const Vec3& point, const Vec3& edge) {
  const double reach = dot(point, edge);
  const double length_squared = norm_squared(edge);
  return reach <= 0 ? 0 : reach >= length_squared ? 1 : reach / length_squared;
}

STICTION_INLINE bool inside(double share) { return share > 0 && share < 1; }

/// What is left of `a` at right angles to `edge`, which is not zero.
STICTION_INLINE Vec3 across(const Vec3& a, const Vec3& edge) {
  return a - edge * (dot(a, edge) / norm_squared(edge));
}

/// At right angles to both within rounding, however nearly parallel they are; or zero.
STICTION_INLINE Vec3 common_normal(const Vec3& u, const Vec3& v) {
  const Vec3 plain = cross(u, v);
  const double scale = norm_squared(u) * norm_squared(v);
  if (norm_squared(plain) > 1e-4 * scale) return plain;
  return norm_squared(plain) > 1e-24 * scale ? cross(u, across(v, u)) : Vec3{};
}

/// For closest points that lie `between` apart, one of them at `share` of `edge`.
STICTION_INLINE Proximity beside(const std::array<double, 4>& weights, const Vec3& between,
                                 const Vec3& edge, double share, const Vec3& face_normal) {
  const Vec3 line = inside(share) ? across(between, edge) : between;
  const double distance = norm(line);
  if (distance > 0) return {weights, line / distance, distance};
  return {weights, normalized(face_normal, perpendicular(edge)), 0};
}

STICTION_INLINE Proximity above(const std::array<double, 4>& weights, const Vec3& from_second,
                                const Vec3& normal) {
  const Vec3 unit = normal * (1 / norm(normal));
  const double height = dot(from_second, unit);
  return height < 0 ? Proximity{weights, -unit, -height} : Proximity{weights, unit, height};
}

STICTION_INLINE Proximity vertex_face(const std::array<Vec3, 4>& x) {
  const Vec3 u = x[2] - x[1];
  const Vec3 v = x[3] - x[1];
  const Vec3 w = x[0] - x[1];
  const Vec3 normal = common_normal(u, v);
  const double area_squared = norm_squared(normal);
  const double height = dot(cross(u, w), normal);
  if (height > 0 && height < area_squared) {
    // In a sliver c is inexact, so b is fitted to it.
    const double c = height / area_squared;
    const double b = dot(w - v * c, u) / norm_squared(u);
    if (b > 0 && b + c < 1) return above({1, b + c - 1, -b, -c}, w, normal);
  }
  const Vec3 far = x[3] - x[2];
  const double on_u = along(w, u);
  const double on_v = along(w, v);
  const double on_far = along(x[0] - x[2], far);
  const Vec3 from_u = w - u * on_u;
  const Vec3 from_v = w - v * on_v;
  const Vec3 from_far = x[0] - x[2] - far * on_far;
  if (norm_squared(from_far) < norm_squared(from_u) &&
      norm_squared(from_far) < norm_squared(from_v)) {
    return beside({1, 0, on_far - 1, -on_far}, from_far, far, on_far, normal);
  }
  if (norm_squared(from_v) < norm_squared(from_u)) {
    return beside({1, on_v - 1, 0, -on_v}, from_v, v, on_v, normal);
  }
  return beside({1, on_u - 1, -on_u, 0}, from_u, u, on_u, normal);
}

STICTION_INLINE Proximity edge_edge(const std::array<Vec3, 4>& x) {
  const Vec3 u = x[1] - x[0];
  const Vec3 v = x[3] - x[2];
  const Vec3 w = x[0] - x[2];
  const Vec3 normal = common_normal(u, v);
  const double area_squared = norm_squared(normal);
  // Parallel edges have no one closest pair, and the middle is the best start.
  const double crossing = area_squared > 0 ? dot(cross(v, w), normal) / area_squared : 0.5;
  double s = crossing < 0 ? 0 : crossing > 1 ? 1 : crossing;
  const double t = along(w + u * s, v);
  if (!inside(t)) {
    s = along(v * t - w, u);
    return beside({1 - s, s, t - 1, -t}, w + u * s - v * t, u, s, normal);
  }
  if (area_squared > 0 && inside(s)) return above({1 - s, s, t - 1, -t}, w, normal);
  return beside({1 - s, s, t - 1, -t}, w + u * s - v * t, v, t, normal);
}

STICTION_INLINE Proximity vertex_plane(const std::array<Vec3, 4>& x) {
  const Vec3 normal = normalized(x[2] - x[1]);
  return {{1, -1, 0, 0}, normal, dot(x[0] - x[1], normal)};
}

}  // namespace closest

/// The corners are in the order of SurfaceView::corners. Edges and triangles may be degenerate.
STICTION_INLINE Proximity proximity(PairKind kind, const std::array<Vec3, 4>& corners) {
  if (kind == PairKind::vertex_face) return closest::vertex_face(corners);
  return kind == PairKind::edge_edge ? closest::edge_edge(corners) : closest::vertex_plane(corners);
}

}  // namespace stiction
