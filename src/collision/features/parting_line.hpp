// A quick proof that two features stay apart, for a scalar or a SIMD pack of pairs.
#pragma once

#include <array>

#include "collision/features/pair_path.hpp"
#include "math/functions.hpp"

namespace stiction::parting_line {

/// The quotient, or the nearer of 0 and 1. A NaN gives 0.
template <class T>
STICTION_INLINE T clamped(const T& above, const T& below) {
  return smaller<T>(larger<T>(above / below, T{}), splat<T>(1));
}

/// From the edge along `v` at the origin to the edge along `u` at `w`.
template <class T>
STICTION_INLINE Vec3Of<T> between_edges(const Vec3Of<T>& w, const Vec3Of<T>& u,
                                        const Vec3Of<T>& v) {
  const T uu = dot(u, u);
  const T uv = dot(u, v);
  const T vv = dot(v, v);
  const T uw = dot(u, w);
  const T vw = dot(v, w);
  const T t = clamped<T>(clamped<T>(uv * vw - vv * uw, uu * vv - uv * uv) * uv + vw, vv);
  return w + u * clamped<T>(t * uv - uw, uu) - v * t;
}

/// To `w` from the border of the triangle with corners at the origin, `u` and `v`.
template <class T>
STICTION_INLINE Vec3Of<T> from_border(const Vec3Of<T>& w, const Vec3Of<T>& u, const Vec3Of<T>& v) {
  using Point = Vec3Of<T>;
  const auto from_edge = [](const Point& point, const Point& edge) __attribute__((always_inline)) {
    return point - edge * clamped(dot(point, edge), dot(edge, edge));
  };
  const auto shorter = [](const Point& a, const Point& b) __attribute__((always_inline)) {
    return select(norm_squared(b) < norm_squared(a), b, a);
  };
  return shorter(shorter(from_edge(w, u), from_edge(w, v)), from_edge(w - u, v - u));
}

/// Whether the line between the closest points at half time keeps the features over `reach` apart.
/// Any line is safe to try, so this one is found roughly.
template <PairKind Kind, class T>
STICTION_INLINE auto parts(const std::array<Vec3Of<T>, 4>& start,
                           const std::array<Vec3Of<T>, 4>& end, const T& reach) {
  const auto along = [&](const Vec3Of<T>& way) __attribute__((always_inline)) {
    const T least = smaller(separation_along(Kind, way, start), separation_along(Kind, way, end));
    return least * magnitude(least) > reach * reach * norm_squared(way);
  };
  const auto middle = [&](int i, int j) __attribute__((always_inline)) {
    return start[i] - start[j] + (end[i] - end[j]);
  };
  if constexpr (Kind == PairKind::edge_edge) {
    return along(between_edges(middle(0, 2), middle(1, 0), middle(3, 2)));
  } else {
    const Vec3Of<T> w = middle(0, 1);
    const Vec3Of<T> u = middle(2, 1);
    const Vec3Of<T> v = middle(3, 1);
    const Vec3Of<T> normal = cross(u, v);
    return along(from_border(w, u, v)) || along(select(dot(normal, w) < T{}, -normal, normal));
  }
}

}  // namespace stiction::parting_line
