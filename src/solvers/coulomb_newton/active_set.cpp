#include "solvers/coulomb_newton/active_set.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::newton {
namespace {

// Beyond this, rounding swamps the bodies' inertia in the factors.
constexpr double stiffest = 1e11;
// Penalties to start from, in units of a contact's own mass.
constexpr double soft_start = 10;
constexpr double stiff_start = 1e4;
// Old factors are kept while each step cuts the error by this much.
constexpr double fast_rate = 0.1;
// Steps that need no factorisation go on to this share of the target.
constexpr double overshoot = 1e-4;
// The penalty grows by a leap after one factorisation, and by a stride after a few.
constexpr double leap = 100;
constexpr double stride = 4;
constexpr int soft_patience = 4;
constexpr int steps_per_factorisation = 8;

}  // namespace

void ActiveSet::begin(const Search& search, double penalty) {
  tangent_.reset(search.problem.laws);
  centre_ = search.impulses;
  centre_error_ = search.error;
  change_.resize(centre_.size());
  penalty_ = penalty;
  factorised_penalty_ = 0;
  first_load_ = 0;
  steps_ = 0;
  tries_ = 0;
}

// The softened problem is solved. Returns whether that cut the true error fast.
bool ActiveSet::recentre(const Search& search, std::size_t switched) {
  const bool fast = search.error < fast_rate * centre_error_;
  if ((!fast || switched > 0) && tries_ < soft_patience) {
    penalty_ = std::min(stiffest, penalty_ * (tries_ <= 1 ? leap : stride));
  }
  centre_ = search.impulses;
  centre_error_ = search.error;
  tries_ = 0;
  return fast;
}

bool ActiveSet::step(Search& search, bool refactorise) {
  if (refactorise) {
    tangent_.update_stiffness();
    ++tries_;
    factorised_penalty_ = penalty_;
    if (!search.factorise(tangent_.stiffness())) return false;
  }
  tangent_.wanted_change(change_);
  search.problem.delassus->solve(tangent_.stiffness(), change_);
  search.step(change_);
  if (!std::isfinite(search.error)) return false;
  if (steps_++ == 0) {
    for (const Law& law : search.problem.laws) first_load_ += std::abs(search.impulses[law.first]);
    first_load_ /= static_cast<double>(search.problem.laws.size());
  }
  return true;
}

bool ActiveSet::iterate(Search& search, int patience) {
  const double target = search.limits.target_error;
  const auto fit = [&](double slack) {
    return tangent_.fit(search.impulses, search.velocities, {centre_, penalty_}, slack);
  };
  double before = infinity;
  for (bool first = true; steps_ <= steps_per_factorisation * search.factorisations;
       first = false) {
    const bool done = !first && search.solved();
    if (done && (search.best_error <= overshoot * target || search.error > search.best_error))
      break;
    // Bodies that fall together touch with no impulse and no velocity, but for rounding.
    Linearisation::Fit found = fit(first ? 0.01 * target : 0);
    bool fast = !first && found.error < fast_rate * before;
    if (!first && found.error <= found.shift) {
      fast = recentre(search, found.switched);
      found = fit(0);
    } else if (!done && tries_ >= patience && found.error > before / 2) {
      return false;
    }
    before = found.error;
    const bool reuse = fast && found.switched == 0 && factorised_penalty_ == penalty_;
    if (!reuse && (done || search.spent())) break;
    if (!step(search, !reuse)) return false;
  }
  return true;
}

void ActiveSet::run_stiff(Search& search, int patience) {
  // A contact that carries a heavier body than its own two needs a penalty to match.
  double load = 0;
  double speed = search.error;
  for (const Law& law : search.problem.laws) {
    if (search.impulses[law.first] == 0) continue;
    load = std::max(load, std::abs(search.impulses[law.first]) * law.mobility);
    speed = std::max(speed, std::abs(search.problem.free[law.first]));
  }
  begin(search, std::min(stiffest, stiff_start * std::max(1.0, load / speed)));
  iterate(search, patience);
}

void ActiveSet::run_soft(Search& search) {
  begin(search, soft_start);
  while (!iterate(search, soft_patience) && !search.solved()) {
    search.go_to(centre_);
    penalty_ /= stride;
    tries_ = 0;
  }
}

}  // namespace stiction::newton
