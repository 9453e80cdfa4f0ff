// Units are SI, z is up, angles are radians and vectors are in world axes.
#pragma once

#include <array>

namespace stiction {

using Vector3 = std::array<double, 3>;

/// A unit quaternion, as w, x, y, z.
using Quaternion = std::array<double, 4>;

/// A box aligned with the world's axes.
struct Bounds {
  Vector3 min{};
  Vector3 max{};
};

}  // namespace stiction
