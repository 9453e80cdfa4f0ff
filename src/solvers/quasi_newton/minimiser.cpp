#include "solvers/quasi_newton/minimiser.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "exec/reduce.hpp"

namespace stiction::quasi_newton {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double default_tolerance = 1e-2;
constexpr double armijo = 0.3;
constexpr int most_halvings = 40;

bool is_cloth(const Objective& objective) {
  const MaterialModel model = objective.elastic.law().model;
  return model == MaterialModel::shell || model == MaterialModel::mass_spring;
}

/// The fit is the stiffness against stretching with no contraction, the stiffest mode. The plain
/// iteration needs all of it, and L-BFGS does better from nearer the middle of the range. The
/// lowest share costs more backtracking, but leaves the least error after a fixed count.
double fitted_share(const Objective& objective, const SolverSettings& settings) {
  if (settings.descent.value_or(Descent::lbfgs) != Descent::lbfgs) return 1;
  return is_cloth(objective) || !settings.iterations ? 0.75 : 0.6;
}

/// A contact's penalty over its vertex's diagonal. Cloth yields far more across its plane than the
/// diagonal says, and a stiffer penalty makes its multipliers overshoot.
double penalty_share(const Objective& objective) { return is_cloth(objective) ? 0.2 : 1; }

// Rough costs in nanoseconds. They only decide when a factorisation is worth its time.
double iteration_cost(const Objective& objective, const linalg::CholeskyPattern& pattern,
                      double for_an_entry) {
  return 3.0 * static_cast<double>(objective.elastic.corner_count()) +
         for_an_entry * static_cast<double>(pattern.entry_count()) +
         20.0 * static_cast<double>(objective.masses.size());
}

double newton_cost(const Objective& objective, const linalg::CholeskyPattern& pattern) {
  return 60.0 * static_cast<double>(objective.elastic.corner_count()) + 5 * pattern.products();
}

}  // namespace

Minimiser::Minimiser(const Objective& objective, const SolverSettings& settings)
    : descent_(settings.descent.value_or(Descent::lbfgs)),
      may_use_newton_(!settings.descent && !settings.iterations),
      fixed_count_(settings.iterations),
      most_iterations_(fixed_count_.value_or(settings.max_iterations.value_or(1000))),
      tolerance_(settings.tolerance.value_or(default_tolerance)),
      constant_(objective, fitted_share(objective, settings)),
      lbfgs_(
          descent_ == Descent::lbfgs ? static_cast<std::size_t>(settings.history.value_or(5)) : 0,
          objective.masses.size()),
      current_{objective.target, objective.target},
      trial_(current_),
      ascent_(objective.target) {}

Outcome Minimiser::minimise(Objective& objective, std::vector<Vec3>& x, double least_speed) {
  current_.x = x;
  begin(objective, least_speed);
  Outcome outcome{.first_energy = current_.energy()};
  for (int& iteration = outcome.iterations;; ++iteration) {
    const bool stale_multipliers = measure(objective, outcome);
    // Errors under the tolerance would add up from step to step if no iteration were taken.
    const bool done = outcome.converged && !fixed_count_ && iteration > 0;
    if (done || iteration == most_iterations_ || !std::isfinite(outcome.residual)) break;
    if (stale_multipliers && iteration > 0) objective.update_multipliers(current_);
    outcome.factored = prepare_matrix(objective, iteration);
    if (!outcome.factored) break;
    find_direction(iteration);
    if (search_line(objective, outcome.trials)) {
      lbfgs_.remember(trial_.x, current_.x, trial_.gradient, current_.gradient);
      continue;
    }
    objective.evaluate(current_);
    if (lbfgs_.empty() && !stale_multipliers) break;
    lbfgs_.clear();
  }
  outcome.last_energy = current_.energy();
  x = current_.x;
  return outcome;
}

bool Minimiser::ended_above(Objective& objective, const std::vector<Vec3>& x) {
  trial_.x = x;
  objective.evaluate(trial_);
  press(objective.contacts, current_.x, trial_.gradient);  // Puts back the contacts' forces.
  return trial_.energy() < current_.energy();
}

void Minimiser::begin(Objective& objective, double least_speed) {
  constant_.set_span(objective);
  for (HalfSpace& contact : objective.contacts) {
    contact.stiffness = penalty_share(objective) * constant_.diagonal(contact.vertex);
  }
  objective.bound_friction(current_.x);
  objective.evaluate(current_);
  lbfgs_.clear();
  using_newton_ = false;
  double squares = 0;
  for (std::size_t vertex = 0; vertex < current_.x.size(); ++vertex) {
    squares += norm_squared(current_.x[vertex] * constant_.diagonal(vertex)) *
               objective.inverse_masses[vertex];
  }
  const double rounding = 8 * epsilon * objective.as_velocity(squares);
  least_speed_ = std::max(least_speed, rounding / std::max(tolerance_, epsilon));
}

bool Minimiser::measure(const Objective& objective, Outcome& outcome) const {
  const double speed =
      std::max(least_speed_, std::sqrt(2 * current_.inertia / objective.total_mass));
  const double imbalance = objective.imbalance(current_);
  const ContactErrors errors = contact_errors(objective.contacts, current_.x, objective.masses);
  const double of_contact =
      std::max(errors.shift / objective.span, objective.as_velocity(errors.friction));
  outcome.velocity_error = worse(imbalance, of_contact);
  outcome.residual = outcome.velocity_error / speed;
  outcome.converged = outcome.residual <= tolerance_;
  return of_contact > tolerance_ * speed &&
         imbalance <= std::max(tolerance_ * speed, 0.5 * objective.as_velocity(errors.update));
}

/// The constant matrix is far too stiff against turning, so stiff, slender and thin bodies converge
/// slowly. Once a step has cost as much as factoring the true Hessian would, that takes its place.
bool Minimiser::newton_is_due(const Objective& objective, int iteration) {
  constexpr int least_patience = 20;
  constexpr int least_interval = 3;
  if (descent_ != Descent::newton && (!may_use_newton_ || iteration < least_patience)) return false;
  if (!newton_) newton_.emplace(objective);
  if (descent_ == Descent::newton) return true;
  const double cost = newton_cost(objective, newton_->pattern());
  if (!using_newton_)
    return iteration * iteration_cost(objective, constant_.pattern(), 0.6) >= cost;
  const int age = iteration - factored_at_;
  return age >= least_interval && age * iteration_cost(objective, newton_->pattern(), 5) >= cost;
}

bool Minimiser::prepare_matrix(Objective& objective, int iteration) {
  const bool was_newton = using_newton_;
  if (newton_is_due(objective, iteration)) {
    using_newton_ = newton_->factorise(objective, current_.x);
    lbfgs_.clear();
    factored_at_ = iteration;
    return using_newton_ || constant_.follow_contacts(objective);
  }
  if (was_newton) return true;
  const double spent =
      (iteration - factored_at_) * iteration_cost(objective, constant_.pattern(), 0.6);
  if (iteration > 0 && spent < 0.5 * constant_.pattern().products()) return true;
  factored_at_ = iteration;
  return constant_.follow_contacts(objective);
}

void Minimiser::find_direction(int iteration) {
  ascent_ = current_.gradient;
  lbfgs_.apply(ascent_,
               [&](std::span<Vec3> v) { using_newton_ ? newton_->solve(v) : constant_.solve(v); });
  if (descent_ == Descent::chebyshev) chebyshev_.accelerate(iteration, current_, trial_, ascent_);
}

bool Minimiser::search_line(Objective& objective, int& trials) {
  const double fall = linalg::inner(ascent_, current_.gradient);
  if (!(fall > 0)) return false;
  const double energy = current_.energy();
  const double noise = 64 * epsilon * (objective.elastic.energy_scale() + std::abs(energy));
  double length = 1;
  for (int halving = 0; halving < most_halvings; ++halving, length /= 2) {
    linalg::combine(current_.x, -length, ascent_, trial_.x);
    objective.evaluate(trial_);
    ++trials;
    const double change = trial_.energy() - energy;
    // Near the minimum, rounding hides the change. The slope then gives the same test, as the
    // energy is quadratic there (Hager and Zhang).
    if (std::abs(change) > noise || std::isnan(change)
            ? change <= -armijo * length * fall
            : -linalg::inner(ascent_, trial_.gradient) <= (1 - 2 * armijo) * fall) {
      std::swap(current_, trial_);
      return true;
    }
  }
  return false;
}

}  // namespace stiction::quasi_newton
