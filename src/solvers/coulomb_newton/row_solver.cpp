#include "solvers/coulomb_newton/row_solver.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::newton {
namespace {

constexpr int first_patience = 3;
constexpr int last_patience = 2;
constexpr int most_path_steps = 60;
constexpr int most_restarts = 3;
// A step shorter than this shows that the guess has strayed too close to the bounds.
constexpr double stalled_share = 0.05;
constexpr double restart_widening = 10;
constexpr double trace_share = 0.01;

}  // namespace

void RowSolver::follow_path(double load) {
  search_.go_to(search_.best());
  // The path is shortest from impulses that are too large, so it starts near the stiff step's.
  for (const Law& law : search_.problem.laws) {
    load += search_.error / law.mobility / static_cast<double>(search_.problem.laws.size());
  }
  path_.start(search_, search_.error, load * search_.error);
  int restarts = 0;
  for (int step = 0; step < most_path_steps && !search_.solved() && !search_.spent(); ++step) {
    if (path_.advance(search_) >= stalled_share) continue;
    if (++restarts > most_restarts || !std::isfinite(search_.error)) return;
    path_.start(search_, search_.error, restart_widening * path_.gap());
  }
}

// The path leaves a trace of impulse across every gap, which would pass for a touch.
void RowSolver::release_open_contacts(double worst_error) {
  search_.go_to(search_.best());
  for (const Law& law : search_.problem.laws) {
    double* const impulse = &search_.impulses[law.first];
    const double speed = search_.velocities[law.first];
    if ((speed > 0 ? law.low : law.high) == 0 && law.compliance == 0 &&
        std::abs(*impulse) * law.mobility < trace_share * std::abs(speed)) {
      std::fill_n(impulse, law.size(), 0.0);
    }
  }
  search_.measure();
  if (search_.error <= worst_error) search_.keep();
}

Outcome RowSolver::solve(const RowProblem& problem, const SearchLimits& limits,
                         std::span<double> impulses) {
  search_.start(problem, limits, impulses);
  const auto open = [&] {
    return !search_.solved() && !search_.spent() && std::isfinite(search_.best_error);
  };
  if (open()) active_set_.run_stiff(search_, first_patience);
  if (open()) {
    const double before = search_.best_error;
    follow_path(active_set_.first_load());
    release_open_contacts(before);
    // Even at the target, since one step often takes the error down to rounding.
    search_.go_to(search_.best());
    active_set_.run_stiff(search_, last_patience);
  }
  if (open()) {
    search_.go_to(search_.best());
    active_set_.run_soft(search_);
  }
  return {search_.factorisations, search_.best_error};
}

}  // namespace stiction::newton
