// The guard against inversion: how far a tetrahedron may move along a straight path.
#pragma once

#include <array>

#include "math/pack.hpp"

namespace stiction {

/// The first time in (0, 1] at which a cubic that starts positive is no longer so, from below, or
/// 1. The coefficients ascend.
STICTION_INLINE double first_fall(const std::array<double, 4>& c) {
  // Bernstein's coefficients bound it from below.
  if (3 * c[0] + c[1] > 0 && 3 * c[0] + 2 * c[1] + c[2] > 0 && c[0] + c[1] + c[2] + c[3] > 0) {
    return 1;
  }
  const auto positive = [&](double t) { return c[0] + t * (c[1] + t * (c[2] + t * c[3])) > 0; };
  // It is monotone between its turning points.
  const double root = square_root(larger(c[2] * c[2] - 3 * c[3] * c[1], 0.0));
  const double q = -(c[2] + (c[2] < 0 ? -root : root));
  double high = positive(1) ? 2 : 1;
  for (const double turn : std::array<double, 2>{q / (3 * c[3]), c[1] / q}) {
    if (turn > 0 && turn < smaller(high, 1.0) && !positive(turn)) high = turn;
  }
  if (high > 1) return 1;
  double low = 0;
  for (int halving = 0; halving < 200 && high - low > 1e-6 * high; ++halving) {
    const double middle = (low + high) / 2;
    (positive(middle) ? low : high) = middle;
  }
  return low;
}

/// The share of the path over which it keeps a tenth of its volume; 1 if it starts inverted. Takes
/// the three edges from one corner, and their changes.
STICTION_INLINE double upright_share(const std::array<Vec3, 3>& e, const std::array<Vec3, 3>& d) {
  const Vec3 face = cross(e[1], e[2]);
  const Vec3 rate = cross(d[1], e[2]) + cross(e[1], d[2]);
  const Vec3 bend = cross(d[1], d[2]);
  const double volume = dot(e[0], face);
  if (!(volume > 0)) return 1;
  return first_fall({0.9 * volume, dot(d[0], face) + dot(e[0], rate),
                     dot(d[0], rate) + dot(e[0], bend), dot(d[0], bend)});
}

}  // namespace stiction
