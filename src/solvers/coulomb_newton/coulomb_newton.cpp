#include "solvers/coulomb_newton/coulomb_newton.hpp"

#include "dynamics/residual.hpp"

namespace stiction {

double CoulombNewton::factorisation_flops(const Problem& problem, const Island& island) {
  // Four outer products to assemble a row, and as much again to fit, solve and measure it.
  constexpr double flops_per_row = 600;
  double rows = 0;
  for (const std::uint32_t pair : island.pairs) rows += 3.0 * problem.pairs[pair].count;
  for (const std::uint32_t block : island.blocks) rows += problem.blocks[block].count;
  rows_.gather_pattern(problem, island);
  return rows_.delassus.flops() + flops_per_row * rows;
}

NewtonOutcome CoulombNewton::solve(Problem& problem, const Island& island, double target_error,
                                   int max_factorisations) {
  rows_.gather(problem, island);
  start_ = rows_.impulses;
  NewtonOutcome outcome = solver_.solve({rows_.laws, &rows_.delassus, rows_.free},
                                        {target_error, max_factorisations}, rows_.impulses);
  if (rows_.impulses != start_) rows_.scatter(problem, island);
  update_velocities(problem, island);
  outcome.error = velocity_error(problem, island);
  return outcome;
}

}  // namespace stiction
