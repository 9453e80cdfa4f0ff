// The cone-complementarity method of Anitescu and Tasora: one step size for a contact's three
// rows, and a projection on the friction cone.
#pragma once

#include <algorithm>
#include <cmath>

#include "dynamics/sweep/rule.hpp"
#include "exec/simd.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// At least the largest eigenvalue of the block, and equal to it for spheres.
STICTION_INLINE double largest_eigenvalue(const ContactMobility& block) {
  const double half_difference = (block.normal - block.tangent) / 2;
  return (block.normal + block.tangent) / 2 +
         std::sqrt(half_difference * half_difference + block.coupling * block.coupling);
}

/// A sweep diverges once a step exceeds 2 over the largest eigenvalue.
STICTION_INLINE double step_cap(const ContactMobility& block) {
  return 1.8 / largest_eigenvalue(block);
}

/// Equation 27, capped: on slender bodies it nears 3 over the largest eigenvalue.
STICTION_INLINE double cone_step(const ContactMobility& block) {
  return std::min(3 / block.trace, step_cap(block));
}

/// The most of `step_cap` that an over-relaxed step may take. A factor over 1.8 asks for more.
STICTION_INLINE double share_of_cap(double relaxation) {
  return relaxation > 1.8 ? relaxation / 1.8 : 1;
}

[[nodiscard]] SweepRule cone_rule(const SolverSettings& settings, SimdTarget target);

STICTION_DECLARE_FOR_EACH_TARGET(template <class Real> Real sweep_cone(const SweepTask<Real>& task))

}  // namespace stiction
