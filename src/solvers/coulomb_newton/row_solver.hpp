// Three methods in turn, from the cheapest to the most patient. docs/newton.md derives them.
#pragma once

#include <span>

#include "solvers/coulomb_newton/active_set.hpp"
#include "solvers/coulomb_newton/central_path.hpp"
#include "solvers/coulomb_newton/search.hpp"

namespace stiction::newton {

struct Outcome {
  int factorisations = 0;
  double error = 0;  ///< m/s
};

/// Holds scratch memory alone.
class RowSolver {
 public:
  /// Starts from `impulses`, and leaves the best found there.
  Outcome solve(const RowProblem& problem, const SearchLimits& limits, std::span<double> impulses);

 private:
  void follow_path(double load);
  void release_open_contacts(double worst_error);

  Search search_;
  ActiveSet active_set_;
  CentralPath path_;
};

}  // namespace stiction::newton
