// The accurate solver, for islands that sweeps cannot finish. docs/newton.md derives it.
#pragma once

#include <optional>
#include <vector>

#include "dynamics/problem.hpp"
#include "solvers/coulomb_newton/island_rows.hpp"
#include "solvers/coulomb_newton/mechanism.hpp"
#include "solvers/coulomb_newton/row_solver.hpp"

namespace stiction {

using NewtonOutcome = newton::Outcome;

/// Errors are in m/s.
struct MechanismAim {
  double target_error = 0;
  int max_factorisations = 0;
  double worst_error = infinity;  ///< A result beyond it is dropped for the impulses at the start.
  double misfit = 0;  ///< A redundant row that misses by less is moved to agree with the others.
};

struct MechanismOutcome : NewtonOutcome {
  bool only_misfit = false;  ///< All is solved but redundant rows that disagree with the others.
};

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

  /// The same through the tree of the island's joints, or nothing if that is the dearer way.
  std::optional<MechanismOutcome> solve_mechanism(Problem& problem, const Island& island,
                                                  const MechanismAim& aim);

  /// Solves the island's joints alone, under its present contact impulses. Needs its velocities.
  NewtonOutcome solve_joints(Problem& problem, const Island& island, const MechanismAim& aim);

 private:
  newton::IslandRows rows_;
  newton::RowSolver solver_;
  newton::Mechanism mechanism_;
  std::vector<double> start_;
  std::vector<std::uint32_t> jointed_;
  std::vector<Twist> free_;
};

}  // namespace stiction
