// When contacts open, stick and slip, and rows reach their bounds (Algorithms 2 and 3).
#pragma once

#include <span>

#include "solvers/conjugate_residual/system.hpp"

namespace stiction::conjugate_residual {

/// m/s: the largest error in the law of any contact or row, which is the common residual's. Both
/// are zero exactly at a solution, and differ in what turns an impulse into a speed.
struct Violation {
  double inertial = 0;  ///< The masses.
  double stiff = 0;     ///< A's diagonal.
  double energy = 0;    ///< J, twice over: the sum of each stiff error's square over its mobility.
};

/// `corrections` are added to the impulses of the active rows first.
[[nodiscard]] Violation measure_violation(const System& system,
                                          std::span<const double> corrections);

void apply_corrections(std::span<const double> corrections, System& system);

/// Gives each contact and row the mode that its impulse and velocity call for, and each slipping
/// contact its friction. A speed below `threshold` closes nothing. Friction takes `share` of its
/// way to the limit. Returns how many changed their mode.
int switch_modes(double threshold, double share, System& system);

}  // namespace stiction::conjugate_residual
