#include "printed_stepper.hpp"

#include <algorithm>
#include <stdexcept>

#include "dynamics/contact_rules.hpp"
#include "dynamics/free_motion.hpp"
#include "dynamics/residual.hpp"
#include "dynamics/warm_start.hpp"
#include "model/controls.hpp"
#include "solvers/cone/cone.hpp"

namespace stiction::papers {

PrintedStepper::PrintedStepper(const Model& model)
    : model_(model), sweeps_(model.solver.max_iterations.value_or(0)), finder_(model) {
  if (sweeps_ == 0) throw std::invalid_argument("The printed step needs solver.max_iterations.");
  if (!model.joints.empty()) throw std::invalid_argument("The printed step has no joints.");
}

void PrintedStepper::adopt(const StateData& state) {
  travel_.assign(state.body_count() + 1, {});
  for (std::size_t body = 0; body < state.body_count(); ++body)
    travel_[body] = state.velocities[body] * model_.time_step;
  finder_.find(state, travel_, problem_);
}

StepReport PrintedStepper::step(const StateData& now, StateData& next) {
  StepReport report{.iterations = sweeps_};
  copy_without_contacts(now, next);
  pose(now);
  report.solve_seconds = solve();

  CpuClock clock;
  for (int round = 1; round < contact_rules::most_rounds && widen_envelope(now); ++round) {
    pose(now);
    solve();
  }
  widening_seconds_ = clock.lap();

  move(next);
  remember_impulses(problem_, model_.time_step, scratch_, next);
  ++next.steps;

  clock.lap();
  adopt(next);
  report.collision_seconds = clock.lap();
  report.contacts = next.contacts.size();
  for (const Contact& contact : problem_.contacts)
    report.max_penetration = std::max(report.max_penetration, -contact.gap);
  return report;
}

/// Equations 15 and 17.
void PrintedStepper::pose(const StateData& state) {
  problem_.laws = model_.laws;
  problem_.torques.assign(has_turning_friction(model_.laws) ? problem_.contacts.size() : 0, {});
  set_bodies(model_, state, problem_);
  for (Contact& contact : problem_.contacts) {
    contact.bias = contact.gap / model_.time_step;
    contact.impulse = {};
  }
  if (model_.solver.warm_start) recall_impulses(state, problem_);
}

/// Algorithm 1. Returns its CPU seconds.
double PrintedStepper::solve() {
  const std::span<const Island> islands = islands_.find(problem_);
  if (islands.empty()) return 0;
  CpuClock clock;
  for (const Island& island : islands) update_velocities(problem_, island);
  scratch_.resize(problem_.bodies.size());
  sweeper_.load(problem_, islands, cone_rule(model_.solver, chosen_simd_target()), scratch_);
  sweeper_.sweep(problem_, {.most = sweeps_});
  for (const Island& island : islands) update_velocities(problem_, island);
  return clock.lap();
}

/// The paper's envelope holds all that a body could reach in a step, and ours only what lies along
/// its path. Solving afresh with the contacts that were missed gives the effect of the wider one.
bool PrintedStepper::widen_envelope(const StateData& state) {
  for (std::size_t body = 0; body < state.body_count(); ++body) {
    if (problem_.bodies[body].moves()) travel_[body] = problem_.velocities[body] * model_.time_step;
  }
  const std::vector<std::uint8_t> no_bulk(problem_.bodies.size());
  flags_.resize(problem_.bodies.size());
  return finder_.add_missed(state, travel_, no_bulk, problem_, flags_) != Missed::nothing;
}

/// Equation 25c.
void PrintedStepper::move(StateData& state) const {
  for (std::size_t body = 0; body < state.body_count(); ++body) {
    const BodyKind& kind = model_.kinds[state.tags[body].kind];
    if (kind.type == BodyType::kinematic) place_kinematic(model_, state.steps + 1, 0, body, state);
    if (kind.type != BodyType::rigid) continue;
    const Flight flight =
        coast(kind, state.poses[body], problem_.velocities[body], model_.time_step);
    state.poses[body] = flight.pose;
    state.velocities[body] = flight.velocity;
  }
}

}  // namespace stiction::papers
