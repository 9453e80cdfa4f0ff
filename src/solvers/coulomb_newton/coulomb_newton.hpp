// The accurate solver, for islands that sweeps cannot finish. docs/newton.md derives it.
#pragma once

#include <vector>

#include "dynamics/problem.hpp"
#include "solvers/coulomb_newton/island_rows.hpp"
#include "solvers/coulomb_newton/row_solver.hpp"

namespace stiction {

using NewtonOutcome = newton::Outcome;

/// Results depend on the arguments alone. Each thread needs its own object, which writes only to
/// the island's own entries of the problem.
class CoulombNewton {
 public:
  /// The cost of one factorisation, with its assembly and its solve, if every contact is closed.
  [[nodiscard]] double factorisation_flops(const Problem& problem, const Island& island);

  /// Starts from the problem's impulses. Leaves the best found, never worse than those, and their
  /// velocities. The errors are those of `velocity_error`.
  NewtonOutcome solve(Problem& problem, const Island& island, double target_error,
                      int max_factorisations);

 private:
  newton::IslandRows rows_;
  newton::RowSolver solver_;
  std::vector<double> start_;
};

}  // namespace stiction
