// When `auto` gives an island to the Newton solver, and for how long. See docs/newton.md.
#include <algorithm>

#include "dynamics/residual.hpp"
#include "simulation/batch_solver.hpp"

namespace stiction {
namespace {

// Below this, sweeps finish sooner than the Newton solver.
constexpr double least_sweeps_needed = 30;
constexpr double most_factorisations = 200;
// A hard problem takes about this many, so a smaller budget would mostly be wasted.
constexpr double least_factorisations = 25;
constexpr double flops_per_structure_link = 1.5e6;
// For a whole heap: a few times the limit on its sweeps.
constexpr double flops_per_heap = 2.5e7;
// A heap with a residual below this has been solved before, and has not moved since.
constexpr double nearly_solved = 1e-5;

constexpr int refresh_period = 16;
// Shares of the target: what a refresh aims at, and what brings one on before it is due.
constexpr double refresh_aim = 1e-5;
constexpr double refresh_trigger = 0.1;
// Beyond this residual a warm start has too many contacts in the wrong state for one step.
constexpr double nearly_right = 0.1;
constexpr int refresh_factorisations = 1;
// Of the speed that an impulse gives its own bodies: a few hundred roundings.
constexpr double impulse_noise = 1e-13;

constexpr int mechanism_factorisations = 60;
// Of the error of doing nothing. Joints curve, so the redundant rows of a moving loop disagree.
constexpr double forgiven_misfit = 1e-3;
constexpr double joint_tolerance = 1e-6;

/// m/s: an error that is too near the rounding of the island's impulses to be worth mending.
double noise(const Problem& problem, const Island& island) {
  double speed = 0;
  for (const std::uint32_t index : island.pairs) {
    const ContactPair& pair = problem.pairs[index];
    const double mobility =
        problem.bodies[pair.a].inverse_mass + problem.bodies[pair.b].inverse_mass;
    for (const Contact& contact : problem.contacts_of(pair))
      speed = std::max(speed, largest(abs(contact.impulse)) * mobility);
  }
  return impulse_noise * speed;
}

}  // namespace

/// Tells whether the island is solved.
bool BatchSolver::try_mechanism(const SolveRequest& request, Progress& progress) {
  const Island& island = progress.island;
  if (island.blocks.empty() || island.pairs.size() > least_bulk_links + island.blocks.size())
    return false;
  if (progress.error <= refresh_trigger * progress.target()) return false;
  const std::optional<MechanismOutcome> outcome = newton_.solve_mechanism(
      request.problem, island,
      {progress.target(), std::min(mechanism_factorisations, progress.effort.most_iterations),
       progress.error, forgiven_misfit * progress.scale});
  if (!outcome) return false;
  progress.error = outcome->error;
  progress.iterations += outcome->factorisations;
  if (outcome->only_misfit) {
    // No impulse mends that, and each further iteration would stress the loop more.
    progress.effort.most_iterations = progress.iterations;
    progress.factorised = true;
  }
  return outcome->only_misfit || progress.error <= progress.target();
}

/// Where sweeps had to stop, what they left undone goes to the contacts, and the joints hold.
void BatchSolver::tighten_joints(const SolveRequest& request, Progress& progress) {
  if (progress.island.blocks.empty() || progress.factorised || request.settings.max_iterations ||
      progress.error <= progress.target())
    return;
  const NewtonOutcome outcome =
      newton_.solve_joints(request.problem, progress.island,
                           {joint_tolerance * progress.scale, mechanism_factorisations,
                            progress.error, forgiven_misfit * progress.scale});
  progress.iterations += outcome.factorisations;
  progress.error = velocity_error(request.problem, progress.island);
}

/// Zero where a solve could not be expected to finish.
int BatchSolver::affordable_factorisations(const SolveRequest& request, const Progress& progress) {
  if (progress.bulk &&
      (!request.settings.tolerance || link_count(progress.island) > most_structure_links))
    return 0;
  const auto links = static_cast<double>(link_count(progress.island));
  // A scene that states its tolerance wants it met, and one that starts at rest should stay so.
  const bool thrifty = !request.settings.tolerance && request.step > 0 &&
                       progress.error > nearly_solved * progress.scale &&
                       is_heap(request.problem, progress.island);

  const double allowed = thrifty ? flops_per_heap : flops_per_structure_link * links;
  const double count = allowed / newton_.factorisation_flops(request.problem, progress.island);
  if (count < least_factorisations) return 0;
  const int affordable = static_cast<int>(std::min(most_factorisations, count));
  if (!request.settings.max_iterations) return affordable;
  return std::clamp(*request.settings.max_iterations - progress.iterations, 0, affordable);
}

/// A structure whose warm start is nearly right needs one Newton step, and no sweeps. It gets it
/// before its error reaches the tolerance, since errors of that size add up to a misfit between
/// redundant contacts. Refreshes fall due in pairs: the first stops the creep with an extra
/// impulse that the warm start would repeat, and the second takes that impulse out.
void BatchSolver::refresh(const SolveRequest& request, Progress& progress) {
  const bool due = request.step % refresh_period < 2;
  if (link_count(progress.island) < 2 || progress.error > nearly_right * progress.scale ||
      progress.error <= (due ? refresh_aim : refresh_trigger) * progress.target() ||
      progress.error <=
          std::min(noise(request.problem, progress.island), refresh_trigger * progress.target()) ||
      affordable_factorisations(request, progress) == 0) {
    return;
  }
  const NewtonOutcome outcome = newton_.solve(
      request.problem, progress.island, refresh_aim * progress.target(), refresh_factorisations);
  progress.error = outcome.error;
  progress.iterations += outcome.factorisations;
}

/// Tells whether the Newton solver took the island.
bool BatchSolver::try_newton(const SolveRequest& request, Progress& progress,
                             double sweeps_needed) {
  if (sweeps_needed < least_sweeps_needed) return false;
  progress.newton_tried = true;
  const int affordable = affordable_factorisations(request, progress);
  if (affordable == 0) return false;
  const NewtonOutcome outcome =
      newton_.solve(request.problem, progress.island, progress.target(), affordable);
  progress.error = outcome.error;
  progress.iterations += outcome.factorisations;
  progress.factorised = true;
  progress.hopeless = outcome.error > 0.1 * progress.scale;
  return true;
}

}  // namespace stiction
