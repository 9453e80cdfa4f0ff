#include "simulation/island_solver.hpp"

#include <algorithm>

#include "dynamics/contact_bias.hpp"
#include "exec/memory.hpp"
#include "exec/reduce.hpp"
#include "solvers/cone/cone.hpp"
#include "solvers/prox/prox.hpp"

namespace stiction {
namespace {

// Enough links to fill the SIMD lanes, and few enough to stay in the nearest cache. Bulk
// material is thus always alone in its batch.
constexpr std::size_t batch_links = least_bulk_links;
constexpr std::size_t least_threaded_links = 6000;
constexpr double flowing_speed = 1.5;  // Times what gravity gives in a step.

}  // namespace

IslandSolver::IslandSolver(const Model& model)
    : settings_(model.solver),
      time_step_(model.time_step),
      rule_(settings_.method == Method::cone ? cone_rule(settings_, chosen_simd_target())
                                             : prox_rule(settings_, chosen_simd_target())) {}

void IslandSolver::begin_step(std::int64_t step, std::size_t body_count) {
  step_ = step;
  summarised_ = false;
  outcomes_.assign(body_count, {});
  resize_with_room(slot_of_body_, body_count);
}

void IslandSolver::solve(Problem& problem, std::span<std::uint8_t> flags, double share) {
  const SolveRequest request{problem, settings_,    rule_, time_step_,    step_,
                             share,   !summarised_, bulk_, slot_of_body_, outcomes_};
  small_.clear();
  batch_starts_.clear();
  std::size_t links_in_batch = batch_links;
  for (const Island& island : islands_) {
    if (std::none_of(island.bodies.begin(), island.bodies.end(),
                     [&](std::uint32_t body) { return flags[body] != 0; })) {
      continue;
    }
    const std::size_t links = link_count(island);
    if (links >= least_threaded_links) {
      large_solver_.solve(request, {&island, 1});
      continue;
    }
    if (links_in_batch >= batch_links || links >= batch_links) {
      batch_starts_.push_back(small_.size());
      links_in_batch = 0;
    }
    links_in_batch += links;
    small_.push_back(island);
  }
  batch_starts_.push_back(small_.size());
  small_solvers_.prepare(thread_count());
  for_each_task(batch_starts_.size() - 1, [&](std::size_t batch) {
    small_solvers_[thread_index()].solve(
        request, {small_.data() + batch_starts_[batch], small_.data() + batch_starts_[batch + 1]});
  });
  std::fill(flags.begin(), flags.end(), 0);
}

void IslandSolver::find_islands(const Problem& problem, double fall_speed) {
  islands_ = finder_.find(problem);
  bulk_.assign(problem.bodies.size(), 0);
  for (const Island& island : islands_) {
    if (!is_bulk(problem, island, 3 * fall_speed)) continue;
    // At rest, the free speed is the fall speed.
    const bool flows = settings_.method == Method::automatic &&
                       typical_speed(problem, island) > flowing_speed * fall_speed;
    for (const std::uint32_t body : island.bodies) bulk_[body] = flows ? ContactBias::flowing : 1;
  }
}

void IslandSolver::summarise(StepReport& report) {
  summarised_ = true;
  for (const Outcome& outcome : outcomes_) {
    report.converged = report.converged && outcome.converged;
    report.iterations = std::max(report.iterations, outcome.iterations);
    if (outcome.scale == 0) continue;
    report.velocity_error = worse(report.velocity_error, outcome.error);
    report.residual = worse(report.residual, outcome.error / outcome.scale);
    report.relaxed_residual = worse(report.relaxed_residual, outcome.relaxed_error / outcome.scale);
  }
}

double IslandSolver::sweep_seconds() {
  double seconds = large_solver_.sweep_seconds();
  for (std::size_t thread = 0; thread < small_solvers_.size(); ++thread) {
    seconds += small_solvers_[thread].sweep_seconds();
  }
  return seconds;
}

}  // namespace stiction
