// What sets one sweeping method apart from another: its projection and its step sizes.
#pragma once

#include "dynamics/sweep/lanes.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// What step sizes need of a contact's 3 x 3 block of J M^-1 J^T. No entry depends on a choice of
/// tangents.
struct ContactMobility {
  double normal = 0;
  double tangent = 0;   ///< The larger eigenvalue of the tangent block.
  double coupling = 0;  ///< The length of the off-diagonal column.
  double trace = 0;
};

struct StepSizes {
  double normal = 0;
  double tangent = 0;
};

struct SweepRule {
  SweepKernel<float> single_kernel = nullptr;
  SweepKernel<double> double_kernel = nullptr;
  StepSizes (*steps)(const ContactMobility&) = nullptr;
  KernelOptions options;
  SweepOrder order = SweepOrder::gauss_seidel;
  /// Size the steps as if each body's mass were shared out among its contacts.
  bool share_mass = false;
  /// Give every contact the same step, in place of `steps`.
  bool uniform_step = false;
  /// Below 1, a sweep that changes an impulse more than the last one did is undone, and the steps
  /// shrink by this factor.
  double rollback = 1;
};

}  // namespace stiction
