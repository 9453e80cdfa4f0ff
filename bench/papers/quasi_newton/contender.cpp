#include "contender.hpp"

#include <algorithm>
#include <utility>

#include "solvers/quasi_newton/minimiser.hpp"

namespace stiction::paper {

Contender::Contender(const Recipe& recipe, Objective& objective, std::span<const Vec3> rest)
    : recipe_(recipe),
      objective_(objective),
      inverse_(recipe.engine ? nullptr : make_inverse(recipe, objective, rest)),
      lbfgs_(static_cast<std::size_t>(recipe.history), rest.size()),
      current_{objective.target, objective.target},
      trial_(current_) {}

/// Algorithm 1.
std::vector<Progress> Contender::descend(std::span<const int> counts) {
  std::vector<Progress> trace;
  if (recipe_.engine) {
    for (const int count : counts) trace.push_back(run_engine(count));
    return trace;
  }
  const double started = cpu_seconds();
  current_.x = objective_.target;
  objective_.evaluate(current_);
  lbfgs_.clear();
  Progress progress;
  int iteration = 0;
  bool falling = true;
  for (const int count : counts) {
    for (; falling && iteration < std::min(count, recipe_.most); ++iteration) {
      find_direction(iteration == 0, progress);
      if (recipe_.radius > 0) accelerate(iteration);
      falling = search_line(progress);
    }
    progress.energy = current_.energy();
    progress.seconds = cpu_seconds() - started;
    trace.push_back(progress);
  }
  return trace;
}

/// The engine reports only where it ends, so each count is a solve of its own.
Progress Contender::run_engine(int iterations) {
  quasi_newton::Minimiser minimiser(
      objective_,
      {.iterations = iterations, .descent = recipe_.engine, .history = recipe_.history});
  const std::vector<quasi_newton::HalfSpace> contacts = objective_.contacts;
  current_.x = objective_.target;
  const double started = cpu_seconds();
  const quasi_newton::Outcome outcome = minimiser.minimise(objective_, current_.x, 0);
  const double seconds = cpu_seconds() - started;
  objective_.contacts = contacts;
  objective_.evaluate(current_);
  return {current_.energy(), seconds, 0, outcome.trials};
}

void Contender::find_direction(bool first, Progress& progress) {
  inverse_->follow(current_, first ? nullptr : &trial_);
  ascent_ = current_.gradient;
  progress.lbfgs_seconds -= cpu_seconds();
  if (!first) lbfgs_.remember(trial_.x, current_.x, trial_.gradient, current_.gradient);
  lbfgs_.apply(ascent_, [&](std::span<Vec3> v) {
    progress.lbfgs_seconds += cpu_seconds();
    inverse_->solve(v);
    progress.lbfgs_seconds -= cpu_seconds();
  });
  progress.lbfgs_seconds += cpu_seconds();
}

/// Algorithm 3. Where it would go uphill, the plain direction stays.
void Contender::accelerate(int iteration) {
  constexpr int delay = 10;
  if (iteration < delay) return;
  omega_ = 4 / (4 - recipe_.radius * recipe_.radius * (iteration == delay ? 2 : omega_));
  std::vector<Vec3>& faster = trial_.gradient;
  linalg::combine(trial_.x, -1, current_.x, faster);
  linalg::combine(faster, 1, ascent_, faster);
  linalg::combine(ascent_, omega_ - 1, faster, faster);
  if (linalg::inner(faster, current_.gradient) > 0) std::swap(ascent_, faster);
}

/// False once no step lowers the energy by more than rounding.
bool Contender::search_line(Progress& progress) {
  constexpr double armijo = 0.3;
  const double fall = linalg::inner(ascent_, current_.gradient);
  const double noise = 1e-16 * (objective_.elastic.energy_scale() + std::abs(current_.energy()));
  for (double length = 1; length * fall > noise && length > 0; length /= 2) {
    linalg::combine(current_.x, -length, ascent_, trial_.x);
    objective_.evaluate(trial_);
    ++progress.trials;
    if (!recipe_.search || trial_.energy() <= current_.energy() - armijo * length * fall) {
      std::swap(current_, trial_);
      return true;
    }
  }
  return false;
}

}  // namespace stiction::paper
