#include "solvers/cone/cone.hpp"

namespace stiction {
namespace {

StepSizes paper_steps(const ContactMobility& block) {
  const double step = cone_step(block);
  return {step, step};
}

/// Leaves room for any over-relaxation below 2. With each mass shared among its contacts it suits
/// Jacobi too, where equation 27 diverges even on one cube.
StepSizes safe_steps(const ContactMobility& block) {
  const double step = 1 / largest_eigenvalue(block);
  return {step, step};
}

}  // namespace

SweepRule cone_rule(const SolverSettings& settings, SimdTarget target) {
  SweepRule rule;
  rule.single_kernel = STICTION_FOR_TARGET(target, sweep_cone<float>);
  rule.double_kernel = STICTION_FOR_TARGET(target, sweep_cone<double>);
  rule.order = settings.sweep.value_or(SweepOrder::gauss_seidel);
  rule.share_mass = rule.order == SweepOrder::jacobi;
  rule.options.gain = settings.relaxation.value_or(1);
  rule.options.blend = settings.blend.value_or(1);
  rule.options.exact = settings.friction != FrictionCone::relaxed;
  rule.steps = rule.share_mass || rule.options.gain > 1 ? safe_steps : paper_steps;
  return rule;
}

}  // namespace stiction
