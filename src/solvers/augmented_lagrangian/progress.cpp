#include "solvers/augmented_lagrangian/progress.hpp"

#include <algorithm>

#include "exec/reduce.hpp"

namespace stiction::lagrangian {
namespace {

/// Past `max_iterations`, a step that has not arrived gets this many more before it is given up.
constexpr int iterations_to_arrive = 200;

}  // namespace

Progress::Progress(const SolverSettings& settings, const Study& study, bool affine_bodies)
    : study_(study),
      by_impacts_(settings.stop == StopRule::paper),
      affine_bodies_(affine_bodies),
      tolerance_(settings.tolerance.value_or(0.01)),
      least_rounds_(settings.min_iterations.value_or(by_impacts_ ? 2 : 1)),
      most_iterations_(settings.max_iterations.value_or(100)) {}

void Progress::measured(const TermErrors& errors, bool solids_overlap) {
  errors_ = errors;
  if (rounds_ > 0 && rounds_ <= 2 && residual() <= tolerance_) steady_ = true;
  solids_overlap_ = solids_overlap;
  if (residual() < 0.8 * least_residual_) {
    least_residual_ = residual();
    last_headway_ = iterations_;
  }
}

bool Progress::descended(const NewtonStep& step) {
  ++iterations_;
  step_size_ = step.size;
  // Tension stiffens a thin body, so a step that only undoes a stretch is short however far the
  // answer is. The strain energy that it frees tells the two apart.
  released_ = worse(step.released, 0.05 * step.relaxed);
  constexpr int most_partial_steps = 10;
  const bool again = step.share < 1 && step.size > slack() && ++partial_steps_ < most_partial_steps;
  if (!again) partial_steps_ = 0;
  return again;
}

void Progress::advanced(const Advance& advance) {
  last_ = advance;
  if (++rounds_ >= least_rounds_) early_weight_ *= 1 - advance.share;
  free_rounds_ =
      advance.share == 1 || (advance.share < 0.01 && !advance.changed) ? free_rounds_ + 1 : 0;
  if (advance.share < 0.1) ++cramped_rounds_;
  stalled_rounds_ = advance.share < 1e-4 ? stalled_rounds_ + 1 : 0;
  if (stalled_rounds_ == 50) {
    stall_factor_ *= 2;
    stalled_rounds_ = 0;
  }
}

bool Progress::calm() const { return free_rounds_ >= 4; }

bool Progress::arrived() const {
  if (by_impacts_ && !affine_bodies_) return early_weight_ <= study_.early_weight;
  return last_.share == 1 && !solids_overlap_;
}

bool Progress::ended() const {
  if (iterations_ - iterations_to_arrive >= most_iterations_) return true;
  if (rounds_ < least_rounds_ || !arrived()) return false;
  return by_impacts_ || iterations_ >= most_iterations_ ||
         iterations_ - last_headway_ > most_iterations_ / 4 ||
         (residual() <= tolerance_ && !last_.changed && !may_creep());
}

/// An error within the tolerance, repeated at every step, is creep. So a steady step goes on until
/// it can tell a slip from its own error.
bool Progress::may_creep() const {
  constexpr int most_rounds = 5;
  return steady_ && rounds_ < most_rounds && errors_.doubtful_slip > 1e-4 * slack() &&
         error() > 0.1 * errors_.doubtful_slip;
}

double Progress::error() const { return worse(worse(step_size_, released_), errors_.error); }

double Progress::residual() const { return error() / scale_; }

double Progress::least_room() const {
  return by_impacts_ ? 1 : std::clamp((cramped_rounds_ - 4) / 16.0, 0.0, 1.0);
}

double Progress::foresight() const {
  if (study_.idle_stiffness) return 1e30;
  return (by_impacts_ ? 0.25 : 0.05) * std::min(step_size_, scale_);
}

LinearAccuracy Progress::accuracy() const {
  if (const auto share = study_.linear_tolerance) return {*share, *share};
  const double wanted = steady_ && !by_impacts_ ? 0 : 0.3 * slack();
  // The next step is seldom less than a twentieth of the last, so closer solves are wasted.
  const double useful = 0.05 * std::min(step_size_, scale_);
  return {.least_share = by_impacts_ ? 1e-2 : 1e-6,
          .most_share = 0.1,
          .enough = std::max(wanted, useful)};
}

void Progress::report(double span, StepReport& report) const {
  report.residual = report.relaxed_residual = residual();
  report.converged = report.residual <= tolerance_;
  report.velocity_error = report.residual * scale_ / span;
  report.iterations = iterations_;
}

}  // namespace stiction::lagrangian
