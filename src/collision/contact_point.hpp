#pragma once

#include "math/vec3.hpp"

namespace stiction {

/// One half-space constraint between bodies a and b over a step. With displacements d:
/// gap + dot(normal, d_a.at(arm_a) - d_b.at(arm_b)) >= 0.
struct ContactPoint {
  Vec3 normal;     ///< Unit, from b to a.
  Vec3 arm_a;      ///< From a's origin to its surface, in world axes.
  Vec3 arm_b;      ///< The same for b.
  double gap = 0;  ///< m, along the normal at the start of the step. Negative is overlap.
};

}  // namespace stiction
