#include "solvers/cone/cone.hpp"

namespace stiction {
namespace {

// All three rows share the first step size, so the second holds its cap.

StepSizes paper_steps(const ContactMobility& block) { return {cone_step(block), step_cap(block)}; }

/// With each mass shared among its contacts. Equation 27 diverges under Jacobi even on one cube.
StepSizes jacobi_steps(const ContactMobility& block) {
  return {1 / largest_eigenvalue(block), step_cap(block)};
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
  rule.steps = rule.share_mass ? jacobi_steps : paper_steps;
  return rule;
}

}  // namespace stiction
