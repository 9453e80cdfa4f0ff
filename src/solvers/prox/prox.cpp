#include "solvers/prox/prox.hpp"

namespace stiction {

SweepRule prox_rule(const SolverSettings& settings, SimdTarget target) {
  const RFactor strategy = settings.r_factor.value_or(RFactor::local);
  SweepRule rule;
  rule.single_kernel = STICTION_FOR_TARGET(target, sweep_prox<float>);
  rule.double_kernel = STICTION_FOR_TARGET(target, sweep_prox<double>);
  rule.steps = prox_steps;
  rule.order = settings.sweep.value_or(SweepOrder::gauss_seidel);
  rule.options.blocked = strategy == RFactor::blocked;
  rule.options.patches = rule.order != SweepOrder::jacobi;
  rule.uniform_step = strategy == RFactor::global;
  // `auto` has the Newton solver for what diverges, and saves the copies that a roll-back needs.
  if (settings.method == Method::prox) rule.rollback = strategy == RFactor::global ? 0.5 : 0.9;
  return rule;
}

}  // namespace stiction
