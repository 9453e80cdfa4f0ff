#include "simulation/soft_stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "dynamics/deformable/contact_log.hpp"
#include "exec/reduce.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"
#include "simulation/blow_up.hpp"
#include "simulation/observe.hpp"

namespace stiction {
namespace {

bool has_sheet(const Shape& shape) {
  return std::any_of(shape.parts.begin(), shape.parts.end(), [](const Part& part) {
    const auto* surface = std::get_if<Surface>(&part.geometry);
    return surface != nullptr && !surface->solid;
  });
}

}  // namespace

SoftStepper::SoftStepper(const Model& model) : model_(model), bodies_(model.soft_bodies.size()) {
  for_each_task(bodies_.size(), [&](std::size_t index) {
    bodies_[index] = std::make_unique<SoftBodyStepper>(model, model.soft_bodies[index]);
  });
}

void SoftStepper::list_obstacles(const StateData& state, double span) {
  obstacles_.clear();
  for (std::size_t index = 0; index < state.body_count(); ++index) {
    const BodyTag& tag = state.tags[index];
    const BodyKind& kind = model_.kinds[tag.kind];
    if (deforms(kind.type) || !kind.collide) continue;
    const Collider& collider = model_.colliders[kind.shape];
    const Pose& pose = state.poses[index];
    const Twist travel =
        kind.type == BodyType::kinematic ? state.velocities[index] * span : Twist{};
    const double turn = norm(travel.angular);
    const double stray = norm(travel.linear) + (turn > 0 ? turn * collider.reach() : 0) +
                         collider.sphere_radius() * std::max(0.0, tag.scale - 1);
    const Aabb everywhere = Aabb{{}, {}}.grown(infinity);
    obstacles_.push_back({tag.id,
                          &kind,
                          {&collider, pose, travel, tag.scale},
                          stray < infinity ? collider.bounds(pose).grown(stray) : everywhere,
                          has_sheet(model_.shapes[kind.shape])});
  }
}

StepReport SoftStepper::step(const StateData& now, StateData& next) {
  const Stopwatch watch;
  next = now;
  ++next.steps;
  next.vertex_contacts.clear();
  next.contacts.clear();
  next.wedged.clear();
  next.pin_forces.clear();
  if (model_.solver.integrator == Integrator::bdf2) {
    next.past_positions = now.vertex_positions;
    next.past_velocities = now.vertex_velocities;
  }
  std::fill(next.contact_forces.begin(), next.contact_forces.end(), Vec3{});
  advance_kinematic_bodies(model_, next);
  list_obstacles(now, model_.time_step);
  for_each_task(bodies_.size(),
                [&](std::size_t index) { bodies_[index]->step(now, obstacles_, next); });

  StepReport report;
  const Stopwatch measuring;
  double finding = 0;
  list_obstacles(next, 0);
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    SoftBodyStepper& body = *bodies_[index];
    check(index, next);
    body.share_forces(next);
    report.converged = report.converged && body.outcome().converged;
    report.residual = std::max(report.residual, body.outcome().residual);
    report.velocity_error = std::max(report.velocity_error, body.outcome().velocity_error);
    report.iterations = std::max(report.iterations, body.outcome().iterations);
    finding += body.collision_seconds();
    for (const Obstacle& obstacle : obstacles_) {
      report.max_penetration = std::max(
          report.max_penetration,
          body.collider().overlap(obstacle, model_.soft_bodies[index].own(next.vertex_positions)));
    }
  }
  if (!report.converged) check_for_runaway(model_, now);
  sort_contacts(next);
  report.relaxed_residual = report.residual;
  report.contacts = next.vertex_contacts.size();
  report.collision_seconds =
      measuring.seconds() + finding / static_cast<double>(std::min(bodies_.size(), thread_count()));
  report.solve_seconds = std::max(0.0, watch.seconds() - report.collision_seconds);
  return report;
}

void SoftStepper::check(std::size_t index, const StateData& next) const {
  const quasi_newton::Outcome& outcome = bodies_[index]->outcome();
  if (outcome.factored && std::isfinite(outcome.residual + outcome.last_energy)) return;
  fail(
      R"(body "{}" {} in step {}, at {:g} s. Check its density, young, loads and velocity, or shorten time_step.)",
      body_name(model_, next.tags[next.index_of(model_.soft_bodies[index].id).value_or(0)]),
      outcome.factored ? "blew up" : "is too stiff for its mass to solve", next.steps,
      static_cast<double>(next.steps) * model_.time_step);
}

double SoftStepper::energy(const StateData& state) {
  double energy = 0;
  for (const auto& body : bodies_) energy += body->energy(state);
  return energy;
}

void SoftStepper::warn(const StateData& state, std::vector<std::string>& warnings) {
  if (bodies_.size() > 1) {
    warnings.emplace_back(
        "soft bodies and cloth touch fixed and kinematic bodies only: they will pass through each "
        "other, and through themselves.");
  } else if (model_.soft_bodies[0].is_cloth()) {
    warnings.emplace_back("cloth does not collide with itself: folds can pass through each other.");
  }
  if (!model_.sinks.empty()) warnings.emplace_back("sinks do not remove soft bodies or cloth.");
  list_obstacles(state, 0);
  constexpr int most_overlaps = 5;
  int overlaps = 0;
  std::set<std::string> simplified;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const SoftBody& body = model_.soft_bodies[index];
    VertexCollider& collider = bodies_[index]->collider();
    for (const Obstacle& obstacle : obstacles_) {
      const BodyKind& kind = model_.kinds[body.kind];
      const ContactLaw& law = model_.laws[model_.law_index(kind, *obstacle.kind)];
      if (law.restitution > 0 || law.needs_ellipsoid() || law.resists_turning()) {
        simplified.insert(kind.name);
      }
      const double depth = collider.overlap(obstacle, body.own(state.vertex_positions));
      if (depth < 1e-3 * collider.spacing() || ++overlaps > most_overlaps) continue;
      warnings.push_back(overlap_warning(model_, state, obstacle.id, body.id, depth));
    }
  }
  for (const std::string& name : simplified) {
    warnings.push_back(fmt::format(
        R"("{}" deforms, so its contacts use `friction` alone: restitution, friction_across, rolling_friction and spinning_friction have no effect on it.)",
        name));
  }
}

}  // namespace stiction
