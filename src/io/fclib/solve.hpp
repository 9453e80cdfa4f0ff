#pragma once

#include <vector>

#include "io/fclib/problem.hpp"
#include "stiction/fclib.hpp"

namespace stiction::fclib {

struct Solution {
  std::vector<double> impulses;  ///< For each row of the problem: the best that were measured.
  double residual = 0;
  double velocity_error = 0;
  int sweeps = 0;
  int factorisations = 0;
  std::vector<double> history;  ///< The residual after each iteration, if the options ask for it.
};

[[nodiscard]] Solution solve(const MatrixProblem& problem, const FclibOptions& options);

}  // namespace stiction::fclib
