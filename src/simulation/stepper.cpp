#include "simulation/stepper.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "dynamics/contact_rules.hpp"
#include "dynamics/free_motion.hpp"
#include "dynamics/warm_start.hpp"
#include "exec/memory.hpp"
#include "exec/reduce.hpp"
#include "model/controls.hpp"
#include "model/periodic.hpp"
#include "model/population.hpp"
#include "simulation/observe.hpp"

namespace stiction {
namespace {

double fall_speed(const Model& model, const StateData& state) {
  return norm(gravity_of(model, state)) * model.time_step;
}

double deepest_overlap(const Problem& problem) {
  return largest_of(problem.contacts.size(),
                    [&](std::size_t index) { return -problem.contacts[index].gap; });
}

}  // namespace

Stepper::Stepper(const Model& model)
    : model_(model),
      midpoint_(model.solver.method == Method::prox),
      finder_(model),
      cohesion_(model),
      joints_(model),
      solver_(model),
      bias_(model, solver_.bulk()) {}

StepReport Stepper::step(const StateData& now, StateData& next) {
  report_ = {};
  stopwatch_.lap();
  pose_problem(now, next);
  solve_motion(next);
  const bool bounced = bias_.bounce(next, midpoint_ ? model_.time_step / 2 : 0, problem_, flags_);
  if (bounced) {
    limiter_.remember(problem_);
    solver_.solve(problem_, flags_, contact_rules::bounce_share);
    limiter_.limit(problem_, solver_.islands(), fall_speed(model_, next));
  }
  solver_.summarise(report_);
  const bool overlapping = bias_.find_overlaps(next, travel_, problem_, flags_);
  move_bodies(bounced ? limiter_.velocities() : problem_.velocities, next);
  remember(next);
  if (overlapping) part_overlaps(next);
  ++next.steps;
  check_finite(next);
  wrap_bodies(model_, next);
  drain_sinks(model_, next);
  run_emitters(model_, next);
  report_.solve_seconds += stopwatch_.lap();

  look_ahead(next);
  report_.max_penetration = deepest_overlap(problem_);
  report_.contacts = next.contacts.size();
  report_.collision_seconds += stopwatch_.lap();
  return report_;
}

double Stepper::energy(const StateData& state) { return total_energy(model_, state); }

void Stepper::warn(const StateData& state, std::vector<std::string>& warnings) {
  warn_of_overlaps(model_, state, problem_, warnings);
}

void Stepper::look_ahead(const StateData& state) {
  predict_travel(state, midpoint_ ? model_.time_step / 2 : model_.time_step);
  finder_.find(state, travel_, problem_);
}

/// A body that touched something is taken to keep its velocity, and any other to fall.
void Stepper::predict_travel(const StateData& state, double span) {
  resize_with_room(travel_, state.body_count() + 1);
  travel_.back() = {};
  const Vec3 gravity = gravity_of(model_, state);
  for_each_index(state.body_count(), [&](std::size_t index) {
    Twist velocity = state.velocities[index];
    if (span == model_.time_step && state.contact_forces[index] == Vec3{} &&
        model_.kinds[state.tags[index].kind].type == BodyType::rigid) {
      velocity.linear += gravity * span;
    }
    travel_[index] = velocity * span;
  });
}

void Stepper::pose_problem(const StateData& now, StateData& next) {
  copy_without_contacts(now, next);
  if (midpoint_) {
    move_to_midpoint(next);
    predict_travel(next, model_.time_step);
    finder_.find(next, travel_, problem_);
    report_.collision_seconds += stopwatch_.lap();
  }
  problem_.laws = model_.laws;
  problem_.torques.assign(has_turning_friction(model_.laws) ? problem_.contacts.size() : 0, {});
  set_bodies(model_, next, problem_);
  if (model_.solver.warm_start) recall_impulses(now, problem_);
  cohesion_.pull(next, problem_);
  joints_.build(next, problem_);
  joints_.carry_contacts(next, problem_);
  renew_islands(next);
  bias_.close_gaps(next, problem_);
}

/// A body that its head start would take deep into another stops where they touch. Tells whether
/// any head start is now shorter.
bool Stepper::cut_head_starts(const StateData& state) {
  bool cut = false;
  for (const ContactPair& pair : problem_.pairs) {
    const double size = pair_size(model_, state, pair);
    for (const Contact& contact : problem_.contacts_of(pair)) {
      const double gap = std::max(0.0, contact.gap);
      const double closing = contact.gap - gap_after(contact, travel_[pair.a], travel_[pair.b]);
      if (closing - gap < 0.1 * size) continue;
      for (const std::uint32_t body : {pair.a, pair.b}) {
        if (model_.kinds[state.tags[body].kind].type != BodyType::rigid) continue;
        const double shorter = head_starts_[body] * gap / closing;
        // Stopping is no escape from a kinematic body, so such cuts must not count for ever.
        cut = cut || head_starts_[body] - shorter > 1e-3 * model_.time_step;
        head_starts_[body] = shorter;
        travel_[body] = state.velocities[body] * shorter;
      }
    }
  }
  return cut;
}

void Stepper::move_to_midpoint(StateData& state) {
  // The last solve has cleared this half step, except at the start, after a bounce and where it
  // was left unfinished. A body that is held back is then in the way of those that follow it.
  head_starts_.assign(state.body_count(), model_.time_step / 2);
  for (int round = 1; cut_head_starts(state); ++round) {
    while (cut_head_starts(state)) {
    }
    if (round == contact_rules::most_rounds) break;
    finder_.find(state, travel_, problem_);
  }
  for_each_index(state.body_count(), [&](std::size_t index) {
    const BodyKind& kind = model_.kinds[state.tags[index].kind];
    if (kind.type == BodyType::rigid) {
      const Flight flight =
          coast(kind, state.poses[index], state.velocities[index], head_starts_[index]);
      state.poses[index] = flight.pose;
      state.velocities[index] = flight.velocity;
    } else if (kind.type == BodyType::kinematic) {
      place_kinematic(model_, state.steps, 0.5, index, state);
    }
  });
}

void Stepper::solve_motion(const StateData& state) {
  flags_.assign(problem_.bodies.size(), 1);
  solver_.begin_step(state.steps, problem_.bodies.size());
  solver_.solve(problem_, flags_, 1);
  for (int round = 1; round < contact_rules::most_rounds; ++round) {
    take_solved_travel(state);
    report_.solve_seconds += stopwatch_.lap();
    const Missed missed = finder_.add_missed(state, travel_, solver_.bulk(), problem_, flags_);
    report_.collision_seconds += stopwatch_.lap();
    const bool curved = joints_.relinearise(state, problem_, flags_);
    const bool again = missed == Missed::deep || curved;
    islands_are_stale_ = missed != Missed::nothing;
    if (islands_are_stale_ && (again || bias_.may_bounce())) {
      renew_islands(state);
      bias_.close_gaps(state, problem_);
    }
    if (!again) break;
    solver_.solve(problem_, flags_, contact_rules::missed_share);
  }
  take_solved_travel(state);
}

void Stepper::renew_islands(const StateData& state) {
  solver_.find_islands(problem_, fall_speed(model_, state));
  islands_are_stale_ = false;
}

void Stepper::take_solved_travel(const StateData& state) {
  for_each_index(state.body_count(), [&](std::size_t index) {
    if (problem_.bodies[index].moves())
      travel_[index] = problem_.velocities[index] * model_.time_step;
  });
}

/// Bodies move at the velocities from before any bounce, and leave with those from after it.
void Stepper::move_bodies(std::span<const Twist> velocities, StateData& state) const {
  const double step = model_.time_step;
  for_each_index(state.body_count(), [&](std::size_t index) {
    const BodyKind& kind = model_.kinds[state.tags[index].kind];
    Pose& pose = state.poses[index];
    if (kind.type == BodyType::kinematic) place_kinematic(model_, state.steps + 1, 0, index, state);
    if (kind.type != BodyType::rigid) return;
    const Twist& moving = velocities[index];
    const Flight flight = coast(kind, pose, moving, midpoint_ ? step / 2 : step);
    Twist bounce = problem_.velocities[index] - moving;
    if (!kind.isotropic)
      bounce.angular = flight.pose.rotation * (inverse(pose.rotation) * bounce.angular);
    pose = flight.pose;
    state.velocities[index] = flight.velocity + bounce;
  });
}

void Stepper::remember(StateData& state) {
  cohesion_.net_impulses(problem_);
  remember_impulses(problem_, model_.time_step, scratch_, state);
  joints_.remember(problem_, state);
  const std::span<const Outcome> outcomes = solver_.outcomes();
  state.wedged.clear();
  for (std::size_t body = 0; body < state.body_count(); ++body) {
    if (outcomes[body].hopeless) state.wedged.push_back(state.tags[body].id);
  }
}

void Stepper::part_overlaps(StateData& state) {
  if (islands_are_stale_) renew_islands(state);
  bias_.prepare_to_part(state, travel_, problem_);
  joints_.prepare_to_part(problem_, travel_);
  solver_.solve(problem_, flags_, contact_rules::parting_share);
  for_each_index(state.body_count(), [&](std::size_t index) {
    const Twist shift = problem_.velocities[index] * model_.time_step;
    if (shift.linear == Vec3{} && shift.angular == Vec3{}) return;
    Pose& pose = state.poses[index];
    const Quat turn = from_rotation_vector(shift.angular);
    pose = {pose.position + shift.linear, normalized(turn * pose.rotation)};
    state.velocities[index].angular = turn * state.velocities[index].angular;
  });
}

void Stepper::check_finite(const StateData& state) const {
  // Beyond this, squares overflow.
  constexpr double largest_value = 1e100;
  for (std::size_t index = 0; index < state.body_count(); ++index) {
    const Twist& velocity = state.velocities[index];
    if (norm_squared(state.poses[index].position) + dot(velocity, velocity) <
        largest_value * largest_value)
      continue;
    fail_as_blown_up(model_, state, index);
  }
}

}  // namespace stiction
