#include "simulation/lagrangian_engine.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "model/animation.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"
#include "simulation/blow_up.hpp"
#include "simulation/observe.hpp"

namespace stiction {
namespace {

using lagrangian::Attempt;
using lagrangian::Hold;

constexpr int most_parts = 8;

/// All but what the solver keeps in its own memory.
void copy_bodies(const StateData& from, StateData& to) {
  for_each_body_member([&](const char* /*name*/, auto member) { to.*member = from.*member; });
  to.steps = from.steps;
  to.next_id = from.next_id;
  to.joints = from.joints;
  to.emitted = from.emitted;
  to.sinks = from.sinks;
}

void scale_impulses(double factor, StateData& state) {
  for (JointMemory& joint : state.joints) {
    joint.impulse = joint.impulse * factor;
    joint.motor_impulse *= factor;
    for (double& impulse : joint.row_impulses) impulse *= factor;
  }
}

void add_part(const StepReport& part, StepReport& whole) {
  whole.converged = whole.converged && part.converged;
  whole.residual = whole.relaxed_residual = std::max(whole.residual, part.residual);
  whole.velocity_error = std::max(whole.velocity_error, part.velocity_error);
  whole.iterations += part.iterations;
  whole.max_penetration = part.max_penetration;
  whole.contacts = part.contacts;
  whole.collision_seconds += part.collision_seconds;
  whole.solve_seconds += part.solve_seconds;
}

void add_waste(const StepReport& wasted, StepReport& report) {
  report.iterations += wasted.iterations;
  report.collision_seconds += wasted.collision_seconds;
  report.solve_seconds += wasted.solve_seconds;
}

/// A kinematic body is not where its path has it.
bool is_held_back(const Model& model, const StateData& now) {
  StateData planned;
  copy_bodies(now, planned);
  copy_controls(now, planned);
  advance_kinematic_bodies(model, planned);
  const auto same = [](const Pose& a, const Pose& b) {
    return a.position == b.position && a.rotation == b.rotation;
  };
  return now.steps > 0 &&
         !std::equal(now.poses.begin(), now.poses.end(), planned.poses.begin(), same);
}

}  // namespace

LagrangianEngine::LagrangianEngine(const Model& model, const StateData& initial, Backend backend,
                                   const lagrangian::Study& study)
    : model_(model), executor_(backend), solver_(executor_, model, initial, study) {}

void LagrangianEngine::adopt(const StateData& state) {
  solver_.load(state);
  note_energy(state);
  host_is_current_ = true;
}

StepReport LagrangianEngine::step(const StateData& now, StateData& next) {
  solver_.remember();
  Attempt last;
  try {
    last = attempt(model_, now, next);
    for (int parts = 2; last.end != Attempt::End::finished; parts *= 2) {
      // Parts of a step would start such a body on its path.
      if (parts > most_parts || is_held_back(model_, now)) {
        if (hold_back(last, now, next)) break;
        give_up(last, now);
      }
      solver_.recall();
      const StepReport wasted = last.report;
      last = attempt_in_parts(parts, now, next);
      add_waste(wasted, last.report);
    }
    if (!last.report.converged) check_for_runaway(model_, now);
  } catch (const Error&) {
    solver_.recall();
    throw;
  }
  host_is_current_ = false;
  note_animation_lag(next);
  change_population(next);
  note_energy(next);
  return last.report;
}

Attempt LagrangianEngine::attempt(const Model& model, const StateData& now, StateData& next) {
  copy_bodies(now, next);
  ++next.steps;
  advance_kinematic_bodies(model, next);
  return solver_.step(model, now, next);
}

Attempt LagrangianEngine::attempt_in_parts(int parts, const StateData& now, StateData& next) {
  Model& finer = finer_ ? *finer_ : finer_.emplace(model_);
  finer.time_step = model_.time_step / parts;
  StateData from;
  copy_bodies(now, from);
  copy_controls(now, from);
  from.steps *= parts;
  for (SetMove& move : from.set_moves) {
    move.first_step *= parts;
    move.steps *= parts;
  }
  scale_impulses(1.0 / parts, from);
  advance_kinematic_bodies(finer, from);
  StateData to = from;
  StepReport whole;
  for (int part = 0; part < parts; ++part) {
    Attempt result = attempt(finer, from, to);
    add_part(result.report, whole);
    result.report = whole;
    if (result.end != Attempt::End::finished) return result;
    std::swap(from, to);
  }
  copy_bodies(from, next);
  next.steps = now.steps + 1;
  scale_impulses(parts, next);
  advance_kinematic_bodies(model_, next);
  return {Attempt::End::finished, whole};
}

bool LagrangianEngine::hold_back(Attempt& last, const StateData& now, StateData& next) {
  const auto kind = [&](std::uint32_t body) -> const BodyKind& {
    return model_.kinds[now.tags[body].kind];
  };
  if (!last.blockers ||
      std::none_of(last.blockers->begin(), last.blockers->end(),
                   [&](std::uint32_t body) { return is_free_cloth(kind(body)); })) {
    return false;
  }
  const std::vector<std::array<std::uint32_t, 2>> pressed = solver_.pressed_cloth(now);
  if (pressed.empty()) return false;
  solver_.recall();
  copy_bodies(now, next);
  ++next.steps;
  advance_kinematic_bodies(model_, next);
  const std::vector<Pose> planned = next.poses;
  for (const auto& [body, cloth] : pressed) {
    next.poses[body] = now.poses[body];
    next.velocities[body] = {};
  }
  const bool paused = std::any_of(pressed.begin(), pressed.end(),
                                  [&](const auto& pair) { return kind(pair[0]).animated; });
  Attempt held =
      solver_.step(model_, now, next, paused ? Hold::bodies_and_animations : Hold::bodies);
  if (held.end != Attempt::End::finished) return false;
  for (const auto& pair : pressed) {
    const Pose& from = now.poses[pair[0]];
    const Pose& to = planned[pair[0]];
    const double turn = norm(to_rotation_vector(to.rotation * inverse(from.rotation)));
    const double reach = model_.colliders[kind(pair[0]).shape].reach();
    const double lag =
        norm(to.position - from.position) + (std::isfinite(reach) ? turn * reach : 0);
    if (lag > 0 && !kind(pair[0]).animated) pinches_.add(model_, next, pair, lag);
  }
  held.report.converged = false;
  add_waste(last.report, held.report);
  last = held;
  return true;
}

void LagrangianEngine::note_animation_lag(const StateData& next) {
  const lagrangian::Lag lag = solver_.animation_lag();
  if (lag.distance == 0) return;
  const std::vector<SurfaceVertex>& vertices = solver_.surface().features().vertices;
  const SurfaceVertex& vertex = vertices[lag.vertex];
  if (lag.distance < vertex.offset / 10) return;
  for (const auto& pair : solver_.pressed_cloth(next)) {
    const SoftBody& cloth = *find_soft_body(model_, next.tags[pair[1]].id);
    if (pair[0] == vertex.body && lag.distance > cloth.thickness / 2)
      pinches_.add(model_, next, pair, lag.distance);
  }
}

void LagrangianEngine::give_up(const Attempt& last, const StateData& now) const {
  const std::string when = fmt::format("step {}, at {:g} s,", now.steps + 1,
                                       static_cast<double>(now.steps + 1) * model_.time_step);
  if (last.end == Attempt::End::blew_up) fail_as_step_blew_up(model_, now);
  check_for_runaway(model_, now);
  std::string who = "bodies";
  if (last.blockers) {
    const auto [a, b] = *last.blockers;
    const std::string other = a == b ? "itself" : '"' + body_name(model_, now.tags[b]) + '"';
    who = fmt::format(R"("{}" against {})", body_name(model_, now.tags[a]), other);
  }
  fail(
      "{} cannot finish without a crossing, even in {} parts: something forces {}. Check that "
      "kinematic bodies and pins leave room for what lies between them, or shorten time_step.",
      when, most_parts, who);
}

void LagrangianEngine::change_population(StateData& next) {
  if (!population_may_change(model_, next)) return;
  fetch(next);
  const std::pair before(next.body_count(), next.next_id);
  drain_sinks(model_, next);
  run_emitters(model_, next);
  if (before != std::pair(next.body_count(), next.next_id)) adopt(next);
}

void LagrangianEngine::fetch(StateData& state) {
  if (!host_is_current_) solver_.store(state);
  host_is_current_ = true;
}

double LagrangianEngine::energy(const StateData& state) {
  adopt(state);
  return rigid_energy_ + solver_.energy(gravity_);
}

std::optional<double> LagrangianEngine::resident_energy() {
  return rigid_energy_ + solver_.energy(gravity_);
}

void LagrangianEngine::note_energy(const StateData& state) {
  gravity_ = gravity_of(model_, state);
  rigid_energy_ = total_energy(model_, state);
}

void LagrangianEngine::warn(const StateData& /*state*/, std::vector<std::string>& warnings) {
  solver_.surface().warn(warnings);
  const auto any_law = [&](const auto& has) {
    return std::any_of(model_.laws.begin(), model_.laws.end(), has);
  };
  if (any_law([](const ContactLaw& law) { return law.restitution > 0; })) {
    warnings.emplace_back(
        "method `augmented_lagrangian` has no restitution: rigid bodies land without a bounce, and "
        "soft ones bounce by their own elasticity.");
  }
  if (any_law([](const ContactLaw& law) { return law.resists_turning(); })) {
    warnings.emplace_back(
        "under `augmented_lagrangian`, rolling_friction and spinning_friction act only between "
        "bodies that do not deform, and a spin does not weaken the resistance to sliding.");
  }
}

}  // namespace stiction
