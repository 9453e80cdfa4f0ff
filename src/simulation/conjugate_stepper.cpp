#include "simulation/conjugate_stepper.hpp"

#include <algorithm>
#include <cmath>

#include "model/controls.hpp"
#include "model/population.hpp"
#include "simulation/blow_up.hpp"
#include "simulation/observe.hpp"

namespace stiction {
namespace {

constexpr double default_tolerance = 1e-4;
constexpr int default_iterations = 3000;
// The paper's epsilon 1, and its epsilon 2 in m.
constexpr double paper_residual = 5e-5;
constexpr double paper_gap = 5e-6;

// A round is a solve and a look at the geometry. After the first of these counts, rows change only
// to keep surfaces apart, which cannot go round in circles. After the second, any free path will
// do.
constexpr int strict_rounds = 10;
constexpr int patient_rounds = 20;
constexpr int most_rounds = 40;
constexpr int rough_rounds = 3;

}  // namespace

ConjugateStepper::ConjugateStepper(const Model& model, const StateData& initial)
    : model_(model),
      surface_(model, initial),
      system_(executor_),
      soft_(executor_, model, system_),
      rigid_(model, system_),
      path_(executor_),
      contacts_(model, surface_, path_, system_),
      solver_(executor_, system_, model.solver.preconditioner.value_or(Preconditioner::full)) {
  system_.time_step = model.time_step;
  surface_.follow(initial);
  path_.set_surface(surface_.features());
  surface_.place(initial, initial_positions_);
}

StepReport ConjugateStepper::step(const StateData& now, StateData& next) {
  report_ = {};
  stopwatch_.lap();
  begin(now, next);
  // While the contacts still change, a solve need only be good enough to find them. Joints alone
  // gain nothing by that, and a whipping link would keep the error.
  bool roughly = model_.joints.empty() || !system_.contacts.empty();
  for (int round = 1;; ++round) {
    const bool solved = solve(roughly, round);
    place(now, system_.velocities, 1, next);
    const Verdict verdict = review(now, next, round, solved || !roughly);
    const bool done = !verdict.changed || round >= patient_rounds;
    if (verdict.arrived && done && (solved || !roughly)) {
      report_.converged = solved && verdict.settled;
      break;
    }
    if (round == most_rounds) {
      retreat(now, next);
      break;
    }
    // Joints follow every change of velocity, so rough solves would use up the rounds.
    const bool joints_wait = !model_.joints.empty() && verdict.settled &&
                             (round >= rough_rounds || system_.contacts.empty());
    roughly = !verdict.arrived || !(done || joints_wait);
  }
  finish(now, next);
  report_.solve_seconds += stopwatch_.lap();
  return report_;
}

void ConjugateStepper::begin(const StateData& now, StateData& next) {
  copy_without_contacts(now, next);
  ++next.steps;
  advance_kinematic_bodies(model_, next);
  const std::size_t slots = system_.slot_of_body(now.body_count() + 1);
  system_.velocities.resize(slots);
  system_.inverse_diagonal.resize(slots);
  system_.inverse_masses.resize(slots);
  system_.momenta.resize(slots);
  scale_ = std::max(soft_.begin_step(now, next), rigid_.begin_step(now, next));
  soft_.add_bonds(now);
  budget_ = model_.solver.max_iterations.value_or(default_iterations);
  blocked_rounds_ = 0;

  if (surface_.follow(now)) path_.set_surface(surface_.features());
  surface_.place(now, positions_);
  path_.begin(positions_ == initial_positions_ ? surface_.parted_start() : positions_, slots);
  place(now, system_.velocities, 1, next);
  soft_.relinearise_bonds(now, next);
  // Gravity takes back the speed that this gives within the next step.
  contacts_.recall(now, next, 0.1 * scale_ * model_.time_step);
}

void ConjugateStepper::place(const StateData& now, Reads<Vec3> slots, double share,
                             StateData& next) {
  rigid_.place(now, slots, share, next);
  soft_.place(now, slots, next);
  surface_.place(next, positions_);
  // Beyond this, squares overflow.
  constexpr double farthest = 1e100;
  for (std::size_t vertex = 0; vertex < positions_.size(); ++vertex) {
    if (norm_squared(positions_[vertex]) < farthest * farthest && scale_ < farthest) continue;
    fail_as_blown_up(model_, next, surface_.features().vertices[vertex].body);
  }
  path_.set_trial(positions_);
}

bool ConjugateStepper::solve(bool roughly, int round) {
  const SolverSettings& settings = model_.solver;
  scale_ = std::max(scale_, 0.1 * contacts_.fastest_approach());
  if (!(scale_ > 0)) return true;
  const double for_gaps = 0.2 * contacts_.least_tolerance() / model_.time_step;
  // A tolerance of zero asks for all the iterations, and is met by rounding error.
  const auto tolerance = [&](double fallback) {
    return std::max(settings.tolerance.value_or(fallback), 1e-14);
  };
  const double wanted = std::min(tolerance(default_tolerance) * scale_, for_gaps);
  conjugate_residual::Goal goal{.speed = wanted, .most_iterations = budget_};
  if (settings.stop == StopRule::paper) {
    goal.speed = std::min(paper_gap / model_.time_step, for_gaps);
    goal.residual_length = tolerance(paper_residual);
  } else if (roughly) {
    goal.speed = std::max(wanted, std::min(0.1 * scale_, for_gaps));
  }
  // A loop of joints stalls by its redundant rows, and those stay.
  goal.ends_at_a_stall = roughly && round <= patient_rounds && model_.joints.empty();
  const conjugate_residual::SolveOutcome outcome = solver_.solve(goal);
  // A problem with no solution must not take a whole budget in every round.
  const bool gave_up = goal.ends_at_a_stall && outcome.iterations < budget_;
  if (!outcome.converged && !gave_up) budget_ = std::max(budget_ / 2, std::min(budget_, 200));
  report_.iterations += outcome.iterations;
  report_.velocity_error = outcome.velocity_error;
  return outcome.converged && (goal.residual_length || outcome.velocity_error <= wanted);
}

ConjugateStepper::Verdict ConjugateStepper::review(const StateData& now, const StateData& trial,
                                                   int round, bool solved) {
  const bool strict = round <= strict_rounds;
  Verdict verdict;
  report_.solve_seconds += stopwatch_.lap();
  if (!path_.needs_no_sweep()) {
    const FeatureSweep sweep = path_.sweep();
    const auto findings = contacts_.review(sweep, trial, strict);
    const double fraction =
        std::min(sweep.free_fraction, soft_.upright_fraction(path_.safe(), path_.trial()));
    verdict = {fraction == 1, !findings.too_near,
               findings.too_near || (strict && findings.too_far)};
    // Going part of the way narrows gaps, but is the only way round a corner.
    blocked_rounds_ = verdict.arrived ? 0 : blocked_rounds_ + 1;
    if (verdict.arrived || blocked_rounds_ >= 3)
      path_.advance(verdict.arrived ? 1 : fraction / 2, system_.velocities);
  }
  report_.collision_seconds += stopwatch_.lap();
  if (strict || !verdict.arrived) {
    const bool joints = rigid_.relinearise_joints(now, solved);
    const bool bonds = soft_.relinearise_bonds(now, trial);
    const bool elements = soft_.relinearise_elements(now, trial);
    verdict.changed = verdict.changed || joints || bonds || elements;
  }
  return verdict;
}

void ConjugateStepper::retreat(const StateData& now, StateData& next) {
  report_.converged = false;
  const Writes<Vec3> slots = system_.velocities;
  const Reads<Vec3> safe = path_.safe_slots();
  double share = path_.safe_share();
  for (std::size_t slot = 0; slot < system_.node_count(); ++slot) {
    report_.velocity_error = std::max(report_.velocity_error, norm(slots[slot] - safe[slot]));
  }
  report_.velocity_error = std::max(report_.velocity_error, (1 - share) * scale_);
  system_.velocities.assign(safe);
  // Safe vertices came on straight lines, and a body that turned is not quite there.
  constexpr int most_halvings = 8;
  for (int halvings = 0; halvings < most_halvings; ++halvings) {
    place(now, slots, share, next);
    if (path_.sweep().free_fraction == 1) return;
    path_.turn_back();
    share /= 2;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) slots[slot] *= 0.5;
  }
  system_.velocities.assign_zeros(slots.size());
  place(now, slots, 0, next);
  next.vertex_positions = now.vertex_positions;
}

void ConjugateStepper::finish(const StateData& now, StateData& next) {
  report_.residual = report_.relaxed_residual = scale_ > 0 ? report_.velocity_error / scale_ : 0;
  if (!std::isfinite(report_.residual)) fail_as_step_blew_up(model_, now);
  if (!report_.converged) check_for_runaway(model_, now);
  report_.max_penetration = path_.deepest_overlap();
  next.contacts.clear();
  next.feature_contacts.clear();
  next.contact_forces.assign(next.body_count(), {});
  rigid_.finish_step(next);
  soft_.finish_step(now, next);
  // A wedged body's impulses grow without bound, and would hold or throw it once it is free.
  report_.contacts = contacts_.remember(report_.converged || report_.residual < 1, next);
  drain_sinks(model_, next);
  run_emitters(model_, next);
}

double ConjugateStepper::energy(const StateData& state) {
  return total_energy(model_, state) + soft_.energy(state);
}

void ConjugateStepper::warn(const StateData& /*state*/, std::vector<std::string>& warnings) {
  surface_.warn(warnings);
  const auto lacks = [&](std::string_view what, std::string_view instead, const auto& is_used) {
    if (std::none_of(model_.laws.begin(), model_.laws.end(), is_used)) return;
    warnings.push_back(
        fmt::format("method `conjugate_residual` has no {}: {}. For rigid bodies, `auto` has it.",
                    what, instead));
  };
  lacks("restitution", "a body bounces only by its own elasticity",
        [](const ContactLaw& law) { return law.restitution > 0; });
  lacks("rolling_friction or spinning_friction", "nothing resists turning at a point",
        [](const ContactLaw& law) { return law.resists_turning(); });
  lacks("friction_across", "`friction` holds in every direction",
        [](const ContactLaw& law) { return law.friction_across != law.friction; });
}

}  // namespace stiction
