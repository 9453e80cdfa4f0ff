// Gauss-Seidel sweeps over grains on a device: one launch for each colour.
#pragma once

#include "dynamics/grains/problem.hpp"

namespace stiction::grains {

struct SweepOptions {
  /// Project the normal impulse and then friction, as `auto` does, in place of the whole cone.
  bool in_turn = false;
  bool exact = true;  ///< Otherwise the convex relaxation.
  bool symmetric = false;
  double gain = 1;
  double blend = 1;
};

struct SweepOutcome {
  double scale = 0;  ///< m/s: the error of doing nothing.
  double error = 0;  ///< m/s: under the law that was solved.
  int sweeps = 0;
  bool converged = true;
};

/// From the present impulses of an arranged problem, which `view` shows.
SweepOutcome sweep_grains(const GrainProblem& problem, const ProblemView& view,
                          const SweepOptions& options, double tolerance, int most_sweeps);

}  // namespace stiction::grains
