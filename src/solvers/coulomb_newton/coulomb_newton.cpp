#include "solvers/coulomb_newton/coulomb_newton.hpp"

#include <algorithm>
#include <cmath>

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

std::optional<MechanismOutcome> CoulombNewton::solve_mechanism(Problem& problem,
                                                               const Island& island,
                                                               const MechanismAim& aim) {
  rows_.gather_pattern(problem, island);
  if (!mechanism_.plan(problem, island, rows_)) return std::nullopt;
  rows_.gather(problem, island);
  start_ = rows_.impulses;
  const int factorisations =
      mechanism_.solve(rows_, {aim.target_error, aim.max_factorisations}, solver_);
  for (const newton::Mechanism::Redundant& row : mechanism_.redundant())
    rows_.bias_of(problem, island, row.row) -= row.velocity;
  const auto adopt = [&] {
    rows_.scatter(problem, island);
    update_velocities(problem, island);
    return MechanismOutcome{{factorisations, velocity_error(problem, island)}};
  };
  MechanismOutcome outcome = adopt();
  const bool solved = outcome.error <= aim.target_error;
  bool misfits = false;
  for (const newton::Mechanism::Redundant& row : mechanism_.redundant()) {
    if (std::abs(row.velocity) <= aim.misfit) continue;
    rows_.bias_of(problem, island, row.row) += row.velocity;
    misfits = true;
  }
  if (misfits) outcome.error = velocity_error(problem, island);
  outcome.only_misfit = solved && misfits;
  if (outcome.only_misfit || outcome.error <= aim.worst_error) return outcome;
  rows_.impulses = start_;
  return adopt();
}

NewtonOutcome CoulombNewton::solve_joints(Problem& problem, const Island& island,
                                          const MechanismAim& aim) {
  jointed_.clear();
  for (const std::uint32_t index : island.blocks) {
    for (const std::uint32_t body : {problem.blocks[index].a, problem.blocks[index].b}) {
      if (problem.bodies[body].moves()) jointed_.push_back(body);
    }
  }
  std::sort(jointed_.begin(), jointed_.end());
  jointed_.erase(std::unique(jointed_.begin(), jointed_.end()), jointed_.end());
  const Island joints{jointed_, {}, island.blocks, island.couplings};

  // For the time being, what the contacts give counts as free motion.
  free_.clear();
  for (const std::uint32_t body : jointed_)
    free_.insert(free_.end(), {problem.bodies[body].free, problem.velocities[body]});
  update_velocities(problem, joints);
  for (std::size_t index = 0; index < jointed_.size(); ++index)
    problem.bodies[jointed_[index]].free +=
        free_[2 * index + 1] - problem.velocities[jointed_[index]];
  std::optional<NewtonOutcome> outcome = solve_mechanism(problem, joints, aim);
  if (!outcome) outcome = solve(problem, joints, aim.target_error, aim.max_factorisations);
  for (std::size_t index = 0; index < jointed_.size(); ++index)
    problem.bodies[jointed_[index]].free = free_[2 * index];
  return *outcome;
}

}  // namespace stiction
