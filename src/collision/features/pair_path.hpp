// How long two features whose corners move on straight lines surely stay apart.
//
// Along any unit vector n, the least of n.(a - b) over a corner a of one feature and b of the other
// is a lower bound on their distance. That holds whether or not n is accurate, so rounding in the
// closest points can slow the search down, but cannot hide a hit.
#pragma once

#include <array>
#include <cmath>

#include "collision/features/proximity.hpp"
#include "math/aabb.hpp"
#include "math/pack.hpp"

namespace stiction {

/// More than rounding can change a distance, here or where a solver moves the vertices.
STICTION_INLINE double distance_rounding(double largest_coordinate) {
  return 0x1p-47 * largest_coordinate;
}

/// The lower bound above, times the length of `direction`. Not for planes.
template <class T>
STICTION_INLINE T separation_along(PairKind kind, const Vec3Of<T>& direction,
                                   const std::array<Vec3Of<T>, 4>& x) {
  const T second = dot(direction, x[1] - x[0]);
  const T far = larger(dot(direction, x[2] - x[0]), dot(direction, x[3] - x[0]));
  return kind == PairKind::edge_edge ? smaller(T{}, second) - far : -larger(second, far);
}

class PairPath {
 public:
  STICTION_INLINE PairPath(PairKind kind, const std::array<Vec3, 4>& from,
                           const std::array<Vec3, 4>& to)
      : kind_(kind) {
    for (int i = 1; i < 4; ++i) {
      start_[i] = from[i] - from[0];
      move_[i] = to[i] - to[0] - start_[i];
    }
  }

  /// A time before which the distance stays above `level`: 1, or the first that is found at which
  /// it is within `near`. A pair that crawls on within `clearance` is given up sooner.
  [[nodiscard]] STICTION_INLINE double time_above(double level, double near,
                                                  double clearance) const {
    constexpr int most_steps = 10000;
    double time = 0;
    for (int steps = 0; steps < most_steps; ++steps) {
      std::array<Vec3, 4> x;
      for (int i = 1; i < 4; ++i) x[i] = start_[i] + move_[i] * time;
      const Proximity closest = proximity(kind_, x);
      const double next = time + safe_span(x, closest, level, 1 - time);
      if (next >= 1) return 1;
      const bool crawls = steps >= 100 && closest.distance < clearance;
      if (closest.distance <= near || crawls || !(next > time)) break;
      time = next;
    }
    return time;
  }

  [[nodiscard]] STICTION_INLINE double distance_at(double time) const {
    std::array<Vec3, 4> x;
    for (int i = 1; i < 4; ++i) x[i] = start_[i] + move_[i] * time;
    return proximity(kind_, x).distance;
  }

 private:
  /// n(t) = unit + t rate + t^2 bend.
  struct TurningNormal {
    Vec3 unit;
    Vec3 rate;
    Vec3 bend;
  };

  /// One of the four pairs of corners with one on each feature.
  [[nodiscard]] STICTION_INLINE Vec3 between(const std::array<Vec3, 4>& x, int index) const {
    const bool edges = kind_ == PairKind::edge_edge;
    if (index < 2) return x[0] - x[2 + index];
    return edges ? x[1] - x[index] : x[0] - x[1];
  }

  [[nodiscard]] STICTION_INLINE double safe_span(const std::array<Vec3, 4>& x,
                                                 const Proximity& closest, double level,
                                                 double left) const {
    if (kind_ == PairKind::vertex_plane) {
      const Vec3 rate = (move_[2] - move_[1]) / norm(x[2] - x[1]);
      return turning_span({closest.normal, rate, {}}, -x[1], -move_[1], level);
    }
    double steady = infinity;
    for (int i = 0; i < 4; ++i) {
      const double height = dot(closest.normal, between(x, i)) - level;
      const double fall = -dot(closest.normal, between(move_, i));
      steady = height <= 0 ? 0 : fall > 0 ? smaller(steady, height / fall) : steady;
    }
    if (steady >= left) return infinity;
    const TurningNormal normal = follow(x, closest);
    double turning = infinity;
    for (int i = 0; i < 4; ++i) {
      turning = smaller(turning, turning_span(normal, between(x, i), between(move_, i), level));
    }
    return larger(steady, turning);
  }

  /// A normal that stays at right angles to the edges that hold the closest points. Without it,
  /// long features that turn together at a small gap would take thousands of steps.
  [[nodiscard]] STICTION_INLINE TurningNormal follow(const std::array<Vec3, 4>& x,
                                                     const Proximity& closest) const {
    std::array<Vec3, 2> edges;
    std::array<Vec3, 2> rates;
    int count = 0;
    const int second = kind_ == PairKind::edge_edge ? 2 : 1;
    for (int i = 0, last = -1; i < 4; ++i) {
      if (i == second) last = -1;
      if (closest.weights[i] == 0) continue;
      if (last >= 0) {
        edges[count] = x[i] - x[last];
        rates[count++] = move_[i] - move_[last];
      }
      last = i;
    }
    if (count == 1) edges[1] = cross(closest.normal, edges[0]);
    const Vec3 normal = cross(edges[0], edges[1]);
    const double length = norm(normal);
    if (!(length > 0)) return {closest.normal, {}, {}};
    const double scale = (dot(normal, closest.normal) < 0 ? -1 : 1) / length;
    return {normal * scale, (cross(rates[0], edges[1]) + cross(edges[0], rates[1])) * scale,
            cross(rates[0], rates[1]) * scale};
  }

  /// Until the first root of a parabola that lies below n(t).(w + t dw) - level |n(t)| for t <= 1.
  STICTION_INLINE static double turning_span(const TurningNormal& n, const Vec3& w, const Vec3& dw,
                                             double level) {
    const double swing = level > 0 ? norm_squared(n.rate) + norm_squared(n.bend) : 0;
    const double c = dot(n.unit, w) - level;
    const double b = dot(n.unit, dw) + dot(n.rate, w) - level * dot(n.unit, n.rate);
    const double a = dot(n.rate, dw) + dot(n.bend, w) + smaller(dot(n.bend, dw), 0.0) -
                     level * (dot(n.unit, n.bend) + swing);
    const double discriminant = b * b - 4 * a * c;
    if (!(c > 0 && std::abs(discriminant) < infinity)) return 0;
    if (discriminant < 0 || (a >= 0 && b >= 0)) return infinity;
    const double root = std::sqrt(discriminant);
    return b < 0 ? 2 * c / (root - b) : (b + root) / (-2 * a);
  }

  PairKind kind_;
  std::array<Vec3, 4> start_;  ///< Relative to the first corner, as is `move_`.
  std::array<Vec3, 4> move_;
};

}  // namespace stiction
