#include "simulation/grain_stepper.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "collision/proxy.hpp"
#include "dynamics/contact_rules.hpp"
#include "dynamics/grains/residual.hpp"
#include "model/controls.hpp"
#include "model/method_choice.hpp"
#include "model/periodic.hpp"
#include "model/population.hpp"
#include "simulation/effort.hpp"
#include "simulation/observe.hpp"

namespace stiction {

namespace {

std::optional<std::string> beyond_grains(const Model& model) {
  const Method method = model.solver.method;
  if (method != Method::automatic && method != Method::cone) {
    return fmt::format("its method is `{}`", method_name(method));
  }
  for (const BodyKind& kind : model.kinds) {
    if (kind.type != BodyType::rigid) continue;
    if (model.colliders[kind.shape].sphere_radius() == 0 || !kind.isotropic) {
      return fmt::format(R"("{}" moves freely and is not a uniform sphere)", kind.name);
    }
  }
  if (!model.joints.empty()) return fmt::format(R"(it has the joint "{}")", model.joints[0].name);
  if (std::any_of(model.laws.begin(), model.laws.end(),
                  [](const ContactLaw& law) { return law.needs_ellipsoid(); })) {
    return "it has spinning or anisotropic friction";
  }
  if (std::any_of(model.laws.begin(), model.laws.end(),
                  [](const ContactLaw& law) { return law.cohesion > 0; })) {
    return "it has cohesion";
  }
  if (is_periodic(model)) return "it has periodic sides";
  if (model.solver.sweep == SweepOrder::jacobi) return "it asks for `sweep: jacobi`";
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Engine> make_grain_stepper(const Model& model, Backend backend) {
  if (const std::optional<std::string> reason = beyond_grains(model)) {
    refuse(
        "a GPU cannot run this scene, since {}. It runs spheres among fixed and kinematic bodies "
        "under `auto` and `cone`, and other scenes under `augmented_lagrangian`. Change the "
        "method, or use --device cpu.",
        *reason);
  }
  return std::make_unique<GrainStepper>(model, backend);
}

GrainStepper::GrainStepper(const Model& model, Backend backend)
    : model_(model),
      executor_(backend),
      options_{model.solver.method != Method::cone, model.solver.friction != FrictionCone::relaxed,
               model.solver.sweep == SweepOrder::symmetric, model.solver.relaxation.value_or(1),
               model.solver.blend.value_or(1)},
      now_(executor_),
      next_(executor_),
      obstacles_(executor_, model),
      problem_(executor_, model.laws),
      finder_(executor_, model.apart, model.material_count),
      census_(executor_),
      kinds_(executor_),
      set_loads_(executor_),
      smooth_laws_(executor_),
      unbounced_(executor_) {
  std::vector<grains::GrainKind> kinds;
  for (const BodyKind& kind : model.kinds) kinds.push_back({kind.load, kind.surface_velocity});
  kinds_.upload(kinds);
  smooth_laws_.assign_zeros(model.laws.size());
  rules_ = {.kinds = kinds_, .time_step = model.time_step};
}

void GrainStepper::adopt(const StateData& state) {
  tags_changed_ = true;
  rules_.gravity = gravity_of(model_, state);
  obstacles_.adopt(state);
  now_.resize(0);
  append(state, 0, now_);
  now_.past.upload(state.contacts);
  now_.past_torques.upload(state.contact_torques);
  look_ahead(now_);
}

void GrainStepper::fetch(StateData& state) {
  now_.poses.download(state.poses);
  now_.velocities.download(state.velocities);
  now_.forces.download(state.contact_forces);
  now_.past.download(state.contacts);
  now_.past_torques.download(state.contact_torques);
  obstacles_.sum_forces(state);
}

StepReport GrainStepper::step(const StateData& now, StateData& next) {
  report_ = {};
  stopwatch_.lap();
  carry_over(now, next);
  solve_motion(now);
  solve_bounces();
  obstacles_.advance(next);
  move_bodies(now_, obstacles_.placements(), model_.time_step, problem_, next_);
  remember_impulses(now_, now.next_id, has_turning_friction(model_.laws), problem_, next_);
  part_overlaps();
  if (const std::optional<std::size_t> body = census_.blown_up(next_))
    fail_as_blown_up(model_, next, *body);
  drain(next);
  emit(next);
  report_.solve_seconds += stopwatch_.lap();

  rules_.gravity = gravity_of(model_, next);
  report_.max_penetration = look_ahead(next_);
  report_.contacts = next_.past.size();
  report_.collision_seconds += stopwatch_.lap();
  now_.swap(next_);
  return report_;
}

double GrainStepper::look_ahead(const grains::GrainState& state) {
  predict_travel(state, rules_, problem_);
  return finder_.find(state, obstacles_, model_.solver.warm_start, problem_);
}

void GrainStepper::arrange(const StateData& now) {
  problem_.arrange();
  rules_.bulk = problem_.contacts.size() >= least_bulk_links;
  rules_.stabilised = model_.solver.method == Method::cone && now.steps > 0 && !rules_.bulk;
  close_gaps(executor_, problem_.view(now_), rules_);
}

grains::SweepOutcome GrainStepper::solve(const grains::ProblemView& view, double share) {
  const Effort effort = effort_for(std::max<std::size_t>(1, problem_.contacts.size()), rules_.bulk,
                                   share, model_.solver);
  return sweep_grains(problem_, view, options_, effort.tolerance, effort.most_iterations);
}

void GrainStepper::solve_motion(const StateData& now) {
  set_loads_.upload(now.set_loads);
  set_free_motion(now_, rules_, set_loads_, problem_);
  for (int round = 1;; ++round) {
    arrange(now);
    note(solve(problem_.view(now_), round == 1 ? 1 : contact_rules::missed_share));
    take_solved_travel(now_, model_.time_step, problem_);
    if (round == contact_rules::most_rounds) return;
    report_.solve_seconds += stopwatch_.lap();
    const bool missed = finder_.add_missed(
        now_, obstacles_, contact_rules::urgent_depth(1, rules_.bulk, round), problem_);
    report_.collision_seconds += stopwatch_.lap();
    if (!missed) return;
  }
}

void GrainStepper::solve_bounces() {
  const grains::ProblemView view = problem_.view(now_);
  if (std::none_of(model_.laws.begin(), model_.laws.end(),
                   [](const ContactLaw& law) { return law.restitution > 0; }) ||
      !bounce(executor_, view, rules_, now_.velocities)) {
    return;
  }
  problem_.spare.assign(problem_.contacts);
  unbounced_.assign(problem_.movers);
  note(solve(view, contact_rules::bounce_share));

  limit_bounce(executor_, view, rules_, problem_.spare, unbounced_);
}

void GrainStepper::note(const grains::SweepOutcome& outcome) {
  report_.iterations += outcome.sweeps;
  report_.converged = outcome.converged;
  report_.velocity_error =
      options_.exact ? outcome.error : velocity_error(executor_, problem_.view(now_), true);
  report_.residual = outcome.scale > 0 ? report_.velocity_error / outcome.scale : 0;
  report_.relaxed_residual = outcome.scale > 0 ? outcome.error / outcome.scale : 0;
}

void GrainStepper::part_overlaps() {
  grains::ProblemView view = problem_.view(now_);
  if (!has_deep_overlaps(executor_, view, rules_)) return;
  view.laws = smooth_laws_;
  prepare_to_part(executor_, view, rules_);
  solve(view, contact_rules::parting_share);
  shift_bodies(model_.time_step, problem_, next_);
}

double GrainStepper::energy(const StateData& state) { return total_energy(model_, state); }

std::optional<double> GrainStepper::resident_energy() {
  return grains::total_energy(executor_, now_, rules_.gravity);
}

void GrainStepper::warn(const StateData& state, std::vector<std::string>& warnings) {
  std::vector<grains::GrainContact> contacts;
  problem_.contacts.download(contacts);
  Problem overlaps;
  for (const grains::GrainContact& contact : contacts) {
    if (contact.gap >= 0) continue;
    const BodyPair pair = BodyPair::ordered(contact.a, contact.b);
    if (overlaps.pairs.empty() ||
        BodyPair{overlaps.pairs.back().a, overlaps.pairs.back().b} != pair) {
      overlaps.pairs.push_back(
          {pair.a, pair.b, static_cast<std::uint32_t>(overlaps.contacts.size())});
    }
    ++overlaps.pairs.back().count;
    overlaps.contacts.emplace_back().gap = contact.gap;
  }
  warn_of_overlaps(model_, state, overlaps, warnings);
}

}  // namespace stiction
