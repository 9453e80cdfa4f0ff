#pragma once

#include <array>

#include "math/mat3.hpp"

namespace stiction {

/// From xx, yy, zz, xy, xz and yz.
inline Mat3 to_tensor(const std::array<double, 6>& a) {
  return to_mat3(Sym3{a[0], a[1], a[2], a[3], a[4], a[5]});
}

/// Some body has this inertia: each principal moment is positive, and at most the sum of the other
/// two. Files round their figures, so a plate may pass that bound by a thousandth of the trace.
inline bool is_possible_inertia(const Mat3& inertia) {
  const auto positive = [](const Mat3& a) {
    return a.x.x > 0 && a.x.x * a.y.y > a.x.y * a.y.x && determinant(a) > 0;
  };
  if (!(trace(inertia) > 0)) return false;
  const Mat3 unit = inertia * (1 / trace(inertia));
  return positive(unit) && positive(Mat3::identity(0.5005) - unit);
}

}  // namespace stiction
