#include "simulation/batch_solver.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/contact_bias.hpp"
#include "dynamics/couplings.hpp"
#include "dynamics/residual.hpp"
#include "exec/memory.hpp"
#include "exec/reduce.hpp"
#include "solvers/prox/prox.hpp"

namespace stiction {
namespace {

// Too few sweeps leave a bed springy, and over-relaxation by w stiffens it by w / (2 - w) at no
// cost. Friction rows get this share of it, since more sets sliding contacts chattering.
constexpr double over_relaxation = 1.8;
constexpr double friction_share = 0.6;
// Of the limit on sweeps: what a flow gets even if it is calm, and what a heap that settles gets.
constexpr double flowing_share = 0.4;
constexpr double settling_share = 0.6;
// Of the size: bulk material is calm once a sweep moves no contact by more than this in a step.
constexpr double calm_motion = 0.05;
constexpr double calm_settling = 0.005;
constexpr double calm_parting = 0.01;
// Times its usual sweeps: what parting may take until it is calm.
constexpr int longest_parting = 6;

FrictionCone cone_of(const SolveRequest& request) {
  return request.rule.options.exact ? FrictionCone::exact : FrictionCone::relaxed;
}

/// The error of doing nothing, kept above the rounding error of the island's own speed.
double error_scale(const Problem& problem, const Island& island) {
  const double idle = idle_error(problem, island);
  if (idle == 0) return 0;
  const double speed_squared = largest_of(island.bodies.size(), [&](std::size_t index) {
    return norm_squared(problem.bodies[island.bodies[index]].free.linear);
  });
  return std::max(idle, 1e-6 * std::sqrt(speed_squared));
}

void clear_impulses(Problem& problem, const Island& island) {
  for (const std::uint32_t index : island.pairs) {
    const ContactPair& pair = problem.pairs[index];
    for (Contact& contact : problem.contacts_of(pair)) contact.impulse = {};
    if (!problem.torques.empty())
      std::fill_n(problem.torques.data() + pair.first, pair.count, Vec3{});
  }
  for (const std::uint32_t index : island.blocks) {
    for (Row& row : problem.rows_of(problem.blocks[index])) row.impulse = 0;
  }
  for (const std::uint32_t index : island.couplings)
    set_impulse(problem, problem.couplings[index], 0);
}

StepSizes bulk_steps(const ContactMobility& block) {
  const StepSizes steps = prox_steps(block);
  return {steps.normal, steps.tangent * friction_share};
}

}  // namespace

void BatchSolver::solve(const SolveRequest& request, std::span<const Island> islands) {
  pending_.clear();
  for (const Island& island : islands) {
    const bool bulk = request.bulk[island.bodies.front()] != 0;
    Progress progress{island, bulk,
                      effort_for(link_count(island), bulk, request.share, request.settings),
                      error_scale(request.problem, island)};
    if (progress.scale == 0) clear_impulses(request.problem, island);
    if (advance(request, progress, 0)) pending_.push_back(progress);
  }
  // Single precision resolves about a millionth of the correction, and of the speeds of sliding.
  const auto is_coarse = [&](const Progress& progress) {
    return progress.effort.tolerance >= 1e-4 &&
           progress.target() >=
               1e-6 * std::max(progress.error, typical_speed(request.problem, progress.island));
  };
  if (pending_.size() == 1 && is_coarse(pending_[0])) {
    sweep_in_stages(request, single_);
  } else {
    sweep_in_stages(request, double_);
  }
}

Pace BatchSolver::bulk_pace(const SolveRequest& request, Progress& progress) {
  Pace pace{.over_relaxation = over_relaxation};
  if (request.settings.tolerance || request.settings.max_iterations) return pace;
  const bool parting = !request.reported;
  int& most = progress.effort.most_iterations;
  const bool flows = request.bulk[progress.island.bodies.front()] == ContactBias::flowing;
  pace.least = parting ? most : static_cast<int>(most * (flows ? flowing_share : settling_share));
  if (parting) most *= longest_parting;
  pace.calm = (parting ? calm_parting
               : flows ? calm_motion
                       : calm_settling) *
              least_size(request.problem, progress.island) / request.time_step;
  return pace;
}

/// Measuring the true error costs several sweeps, so it is done after stages of growing length.
template <class Real>
void BatchSolver::sweep_in_stages(const SolveRequest& request, Sweeper<Real>& sweeper) {
  loaded_.clear();
  if (pending_.empty()) return;
  const bool bulk = pending_[0].bulk;
  SweepRule rule = request.rule;
  // In a heap few pairs meet face to face, and points in turn are twice as fast.
  if (bulk) rule.options.patches = false;
  Pace pace;
  if (bulk && request.settings.method == Method::automatic && pending_[0].island.blocks.empty()) {
    rule.steps = bulk_steps;
    pace = bulk_pace(request, pending_[0]);
  }
  // A bulk island is alone, so the sweeps' own changes can tell when to look.
  pace.quiet = bulk ? pending_[0].target() / 2 : 0;
  for (int stage = bulk ? 1024 : 4; !pending_.empty();
       stage = std::max(stage, std::min(2 * stage, 256)), pace.quiet /= 2) {
    if (loaded_.size() != pending_.size()) {
      loaded_.clear();
      for (const Progress& progress : pending_) loaded_.push_back(progress.island);
      sweeper.load(request.problem, loaded_, rule, request.slot_of_body);
    }
    pace.most = 2 * stage;
    for (const Progress& progress : pending_)
      pace.most = std::min(pace.most, progress.effort.most_iterations - progress.iterations);
    if (pace.most == 2 * stage) pace.most = stage;
    const Swept swept = sweeper.sweep(request.problem, pace);
    pace.least -= swept.count;
    if (swept.calm) pending_[0].effort.most_iterations = pending_[0].iterations + swept.count;
    pace.over_relaxation = 1;
    std::size_t kept = 0;
    for (Progress& progress : pending_) {
      if (advance(request, progress, swept.count)) pending_[kept++] = progress;
    }
    pending_.resize(kept);
  }
  if (request.problem.bodies.size() > frugal_body_count &&
      loaded_[0].bodies.size() > frugal_body_count / 8)
    sweeper.release();
}

bool BatchSolver::advance(const SolveRequest& request, Progress& progress, int sweeps) {
  const double before = progress.error;
  // A step's later solves find the velocities as the last one left them, unless joints changed
  // them.
  const bool fresh = sweeps == 0 && request.share < 1 && progress.bulk &&
                     progress.island.blocks.empty() && progress.scale > 0;
  if (!fresh) update_velocities(request.problem, progress.island);
  progress.error = 0;
  // Where the figure goes into no report, a few contacts usually show that bulk material is not
  // done.
  if (progress.bulk && (sweeps == 0 || !request.reported)) {
    const std::span<const std::uint32_t> pairs = progress.island.pairs;
    progress.error =
        velocity_error(request.problem, {{}, pairs.first(pairs.size() / 16)}, cone_of(request));
  }
  if (progress.error <= progress.target())
    progress.error = velocity_error(request.problem, progress.island, cone_of(request));
  progress.iterations += sweeps;

  if (sweeps == 0 && request.settings.method == Method::automatic &&
      !try_mechanism(request, progress))
    refresh(request, progress);
  bool going = progress.error > progress.target();
  if (going && sweeps > 0 && request.settings.method == Method::automatic &&
      !progress.newton_tried) {
    const double sweeps_needed = progress.error < before
                                     ? sweeps * std::log(progress.error / progress.target()) /
                                           std::log(before / progress.error)
                                     : infinity;
    going = !try_newton(request, progress, sweeps_needed);
  }
  going = going && progress.iterations < progress.effort.most_iterations;
  if (going) return true;
  if (request.settings.method == Method::automatic) tighten_joints(request, progress);
  finish(request, progress);
  return false;
}

void BatchSolver::finish(const SolveRequest& request, const Progress& progress) {
  Outcome outcome{
      progress.scale,   progress.error, progress.error, 0, progress.error <= progress.target(),
      progress.hopeless};
  if (cone_of(request) == FrictionCone::relaxed) {
    outcome.error = velocity_error(request.problem, progress.island);
  }
  for (const std::uint32_t body : progress.island.bodies) {
    outcome.iterations = request.outcomes[body].iterations + progress.iterations;
    request.outcomes[body] = outcome;
  }
}

}  // namespace stiction
