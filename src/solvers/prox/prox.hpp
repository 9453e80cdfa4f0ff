// Erleben's PROX method: the normal impulse and friction each take their own step, the r-factor,
// and are projected in turn.
#pragma once

#include "dynamics/sweep/rule.hpp"
#include "exec/simd.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// The local strategy. All friction rows share one step: unequal steps turn friction away from
/// the slip.
inline StepSizes prox_steps(const ContactMobility& block) {
  return {1 / block.normal, 1 / block.tangent};
}

[[nodiscard]] SweepRule prox_rule(const SolverSettings& settings, SimdTarget target);

STICTION_DECLARE_FOR_EACH_TARGET(template <class Real> Real sweep_prox(const SweepTask<Real>& task))

}  // namespace stiction
