#include "solvers/conjugate_residual/solver.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "exec/reduce.hpp"
#include "solvers/conjugate_residual/recovery.hpp"

namespace stiction::conjugate_residual {
namespace {

// A linear error this many times the one aimed at is no passing peak of the full preconditioner's.
constexpr double blow_up = 1e8;
// Modes switch once a violation is this many times the linear error, and that has fallen to one of
// these shares of itself. Earlier, the iteration's own noise would go into the friction.
constexpr double clear_violation = 3;
constexpr double first_reduction = 0.1;
constexpr double careful_reduction = 0.03;
// A solve that multiplies the merit by more than this is taken back by halves.
constexpr double tolerated_growth = 10;
constexpr int most_halvings = 6;
constexpr int relaxing_sweeps = 10;
constexpr double clear_gain = 0.7;

}  // namespace

double Solver::Standing::error() const { return worse(linear, violation); }

Solver::Standing Solver::measure(const Goal& goal) const {
  const LinearErrors linear = krylov_.errors();
  if (!std::isfinite(linear.squares)) return {};
  const Violation violation = measure_violation(system_, krylov_.corrections());
  const bool paper = goal.residual_length.has_value();
  const double broken = paper ? violation.stiff : violation.inertial;
  return {.linear = paper ? std::sqrt(linear.squares) / *goal.residual_length
                          : linear.momentum / goal.speed,
          .violation = broken / goal.speed,
          .unsolved = std::max(linear.momentum, linear.rows),
          .velocity_error = worse(linear.momentum, violation.inertial),
          .merit = linear.energy + violation.energy,
          .is_clear = broken > clear_violation *
                                   std::max(paper ? linear.stiff : linear.momentum, linear.rows)};
}

Solver::Standing Solver::iterate(const Goal& goal, const Standing& first, bool careful,
                                 int& iterations) {
  // The paper switches at every evaluation that finds something to change.
  const bool eager = goal.residual_length && !careful;
  const double enough =
      std::max((careful ? careful_reduction : first_reduction) * first.unsolved, goal.speed / 10);
  // Some are always taken: an error that warm starts carried along would make bodies creep.
  for (int interval = 2;;) {
    bool going = true;
    for (; going && interval > 0 && iterations < goal.most_iterations; --interval, ++iterations) {
      going = krylov_.iterate();
      if (study_.watch) show(iterations + 1);
    }
    const Standing standing = measure(goal);
    if (!(standing.unsolved <= blow_up * enough && standing.error() < infinity)) return {};
    const bool due = standing.violation > 1 && krylov_.went_forward() &&
                     (eager || (standing.is_clear && standing.unsolved <= enough));
    if (!going || due || standing.error() <= 1 || iterations >= goal.most_iterations) {
      return standing;
    }
    interval = std::max(eager ? 1 : 2, static_cast<int>(std::log2(standing.error()) / 3));
  }
}

Solver::Standing Solver::shorten(const Goal& goal, const Standing& first, Standing last) {
  for (int halvings = 0; halvings < most_halvings; ++halvings) {
    if (last.error() <= 1 || last.merit <= tolerated_growth * first.merit) break;
    krylov_.halve();
    last = measure(goal);
  }
  return last;
}

SolveOutcome Solver::solve(const Goal& goal) {
  if (study_.before_solve) study_.before_solve();
  system_.measure_mobilities();
  Preconditioner preconditioner = study_.preconditioner;
  // The redundant rows of a moving loop disagree a little. The error then stalls while the loop's
  // stress grows without bound, so a later iterate is better only if it is clearly so.
  const double gain = system_.rows.empty() ? 1 : clear_gain;
  CycleWatch watch;
  int iterations = 0;
  while (iterations < goal.most_iterations) {
    if (watch.has_cycled()) settle_for_present_gaps(system_);
    if (watch.wants_sweeps()) {
      for (int sweep = 0; sweep < relaxing_sweeps; ++sweep) relax(system_);
    }
    const int switched = switch_modes(goal.speed / 4, watch.friction_share(), system_);
    krylov_.restart(preconditioner, study_.second_correction, watch.damping());
    const Standing first = measure(goal);
    if (iterations == 0) keep_as_best(first);
    const Standing last = iterate(goal, first, watch.has_cycled(), iterations);
    if (last.error() == infinity) {
      // The diagonal preconditioner is definite, so under it the residual cannot grow.
      if (preconditioner == Preconditioner::diagonal) break;
      preconditioner = Preconditioner::diagonal;
      restore_best();
      continue;
    }
    const Standing kept = shorten(goal, first, last);
    apply_corrections(krylov_.corrections(), system_);
    if (kept.error() <= 1) return {true, iterations, kept.velocity_error};
    if (kept.error() < gain * best_.error()) keep_as_best(kept);
    watch.note(kept.merit, last.merit / first.merit, switched);
    if (goal.ends_at_a_stall && watch.has_stalled()) break;
  }
  restore_best();
  return {best_.error() <= 1, iterations, best_.velocity_error};
}

void Solver::show(int iteration) const {
  const LinearErrors errors = krylov_.errors();
  study_.watch({iteration, std::sqrt(errors.squares), krylov_.preconditioned_length(),
                errors.rows * system_.time_step});
}

void Solver::keep_as_best(const Standing& standing) {
  best_ = standing;
  system_.velocities.download(best_velocities_);
  best_contacts_.clear();
  for (const FrictionContact& contact : system_.contacts) {
    best_contacts_.emplace_back(contact.impulse, contact.mode);
  }
  best_rows_.clear();
  for (const BoundedRow& row : system_.rows) best_rows_.push_back(row.impulse);
}

void Solver::restore_best() {
  system_.velocities.upload(best_velocities_);
  for (std::size_t index = 0; index < best_contacts_.size(); ++index) {
    FrictionContact& contact = system_.contacts[index];
    std::tie(contact.impulse, contact.mode) = best_contacts_[index];
  }
  for (std::size_t index = 0; index < best_rows_.size(); ++index) {
    system_.rows[index].impulse = best_rows_[index];
  }
}

}  // namespace stiction::conjugate_residual
