#pragma once

#include <cmath>

#include "math/quat.hpp"

namespace stiction {

/// The shortest rotation that takes z to a unit vector.
inline Quat turn_z_to(const Vec3& axis) {
  const double sine = std::hypot(axis.x, axis.y);
  const Vec3 about = normalized({-axis.y, axis.x, 0}, {1, 0, 0});
  return from_rotation_vector(about * std::atan2(sine, axis.z));
}

}  // namespace stiction
