#include "simulation/soft_body_stepper.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "dynamics/deformable/contact_log.hpp"
#include "dynamics/deformable/elastic_mesh.hpp"
#include "dynamics/deformable/soft_motion.hpp"
#include "dynamics/warm_start.hpp"
#include "geometry/polygon.hpp"
#include "model/controls.hpp"
#include "solvers/quasi_newton/untangle.hpp"

namespace stiction {
namespace {

using quasi_newton::HalfSpace;

std::span<const VertexContact> contacts_of(const SoftBody& body, const StateData& state) {
  const auto from = [&](std::size_t vertex) {
    return std::partition_point(state.vertex_contacts.begin(), state.vertex_contacts.end(),
                                [&](const VertexContact& past) { return past.vertex < vertex; });
  };
  return {from(body.first_vertex), from(body.first_vertex + body.rest.size())};
}

/// The index of a body that is there.
std::uint32_t place_of(const StateData& state, std::uint32_t id) {
  return state.index_of(id).value_or(0);
}

}  // namespace

SoftBodyStepper::SoftBodyStepper(const Model& model, const SoftBody& body)
    : model_(model),
      body_(body),
      objective_(elastic_mesh(body), body.material, body.masses, pinned_flags(body),
                 model.time_step),
      minimiser_(objective_, model.solver),
      collider_(model, body, objective_.held),
      x_(body.rest.size()),
      base_(x_.size()) {
  size_ = norm(bounds_of(body.rest).size());
  for (const PinModel& pin : body.pins) {
    if (pin.body) reactions_.resize(x_.size());
  }
}

void SoftBodyStepper::step(const StateData& now, std::span<const Obstacle> obstacles,
                           StateData& next) {
  const std::span<const Vec3> start = body_.own(now.vertex_positions);
  const std::span<const VertexContact> past = contacts_of(body_, now);
  predict(now, !past.empty());
  if (!body_.pins.empty()) free_center_ = mean_by_mass(body_, objective_.target);
  place_pins(next);
  quasi_newton::untangle_guess(body_, objective_, x_);
  const Stopwatch watch;
  collider_.find(obstacles, start, x_, objective_.contacts);
  collision_seconds_ = watch.seconds();
  if (model_.solver.warm_start && !was_wedged(now, body_.id)) recall_forces(past);
  solve(start, obstacles, least_speed(now));
  // This adds the elastic force to the inertia that `place_pins` left.
  if (!reactions_.empty()) objective_.elastic.evaluate(x_, reactions_);

  std::copy(x_.begin(), x_.end(), body_.own(next.vertex_positions).begin());
  const std::span<Vec3> velocities = body_.own(next.vertex_velocities);
  for (std::size_t vertex = 0; vertex < x_.size(); ++vertex) {
    velocities[vertex] = (x_[vertex] - base_[vertex]) * (1 / objective_.span);
  }
  summarise_motion(body_, next);
}

/// BDF2 is an Euler step of two thirds the length from an extrapolated state. It has no past in its
/// first step, which is Euler's.
void SoftBodyStepper::predict(const StateData& now, bool touching) {
  const bool bdf2 = !now.past_positions.empty();
  const std::span<const Vec3> x = body_.own(now.vertex_positions);
  const std::span<const Vec3> v = body_.own(now.vertex_velocities);
  const std::span<const Vec3> past_x = bdf2 ? body_.own(now.past_positions) : x;
  const std::span<const Vec3> past_v = bdf2 ? body_.own(now.past_velocities) : v;
  const double span = objective_.span = model_.time_step * (bdf2 ? 2.0 / 3 : 1);
  const Vec3 fall = gravity_of(model_, now) * (span * span);
  constexpr double third = 1.0 / 3;
  for (std::size_t vertex = 0; vertex < x.size(); ++vertex) {
    base_[vertex] = x[vertex] + (x[vertex] - past_x[vertex]) * third;
    x_[vertex] = base_[vertex] + (v[vertex] + (v[vertex] - past_v[vertex]) * third) * span;
    objective_.target[vertex] = x_[vertex] + fall;
  }
  add_loads(applied_load(model_, now, body_), x);
  // A body that is held up is more likely to keep its velocity than to fall.
  if (!touching && body_.pins.empty()) x_ = objective_.target;
  objective_.elastic.begin_step(x, bdf2 ? past_x : std::span<const Vec3>{}, span);
}

/// Spreads a force and torque as they would accelerate a rigid body.
void SoftBodyStepper::add_loads(const Twist& load, std::span<const Vec3> positions) {
  if (dot(load, load) == 0) return;
  const Vec3 center = mean_by_mass(body_, positions);
  const Twist shift = Twist{load.linear / objective_.total_mass,
                            inverse_inertia(body_, positions, center) * load.angular} *
                      (objective_.span * objective_.span);
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    objective_.target[vertex] += shift.at(positions[vertex] - center);
  }
}

void SoftBodyStepper::place_pins(const StateData& next) {
  for (std::size_t vertex = 0; vertex < reactions_.size(); ++vertex) {
    reactions_[vertex] = -objective_.target[vertex];
  }
  for (const PinModel& pin : body_.pins) {
    const Pose motion = pin_motion(model_, next, pin);
    for (const std::uint32_t vertex : pin.vertices) {
      x_[vertex] = objective_.target[vertex] = motion * body_.rest[vertex];
      if (!pin.body) continue;
      reactions_[vertex] = (x_[vertex] + reactions_[vertex]) *
                           (body_.masses[vertex] / (objective_.span * objective_.span));
    }
  }
}

/// Each past force goes to the new contact of that vertex and body with the closest normal.
void SoftBodyStepper::recall_forces(std::span<const VertexContact> past) {
  std::vector<HalfSpace>& contacts = objective_.contacts;
  for (const VertexContact& old : past) {
    const HalfSpace key{old.vertex - body_.first_vertex, old.body};
    const auto [first, last] =
        std::equal_range(contacts.begin(), contacts.end(), key, comes_before);
    const auto closest = std::max_element(first, last, [&](const HalfSpace& a, const HalfSpace& b) {
      return dot(a.normal, old.normal) < dot(b.normal, old.normal);
    });
    if (closest != last && dot(closest->normal, old.normal) > 0.7) closest->multiplier += old.force;
  }
}

void SoftBodyStepper::solve(std::span<const Vec3> start, std::span<const Obstacle> obstacles,
                            double least_speed) {
  constexpr int most_rounds = 6;
  int iterations = 0;
  int trials = 0;
  for (int round = 1;; ++round) {
    outcome_ = minimiser_.minimise(objective_, x_, least_speed);
    outcome_.iterations = iterations += outcome_.iterations;
    outcome_.trials = trials += outcome_.trials;
    if (!std::isfinite(outcome_.residual)) return;
    if (round == 1 && abandon_guess(start)) continue;
    const Stopwatch watch;
    const bool missed = collider_.add_missed(obstacles, start, x_, objective_.contacts);
    collision_seconds_ += watch.seconds();
    if (!missed) return;
    if (round == most_rounds) break;
    for (HalfSpace& contact : objective_.contacts) contact.multiplier = contact.force;
  }
  outcome_.converged = false;
}

/// What a solve leaves undone becomes velocity, and so spoils the next step's guess. With too few
/// iterations that feeds on itself and the body blows up. So a solve that ended worse than the
/// shape at the step's start begins again from that shape.
bool SoftBodyStepper::abandon_guess(std::span<const Vec3> start) {
  if (outcome_.residual <= 1) return false;
  // A body in free flight keeps its momentum. Any other might be shifted into an obstacle.
  const bool flying = body_.pins.empty() && objective_.contacts.empty();
  const Vec3 shift = flying ? mean_by_mass(body_, x_) - mean_by_mass(body_, start) : Vec3{};
  std::vector<Vec3> old_shape = x_;
  for (std::size_t vertex = 0; vertex < x_.size(); ++vertex) {
    if (objective_.held[vertex] == 0) old_shape[vertex] = start[vertex] + shift;
  }
  if (!minimiser_.ended_above(objective_, old_shape)) return false;
  x_ = std::move(old_shape);
  return true;
}

/// The change of velocity that errors are measured against when the step itself makes less.
double SoftBodyStepper::least_speed(const StateData& now) const {
  const std::span<const Vec3> velocities = body_.own(now.vertex_velocities);
  const Vec3 mean = now.velocities[place_of(now, body_.id)].linear;
  double squares = 0;
  for (std::size_t vertex = 0; vertex < velocities.size(); ++vertex) {
    squares += norm_squared(velocities[vertex] - mean) * body_.masses[vertex];
  }
  const Vec3 load = applied_load(model_, now, body_).linear / objective_.total_mass;
  return std::max({norm(gravity_of(model_, now) + load) * objective_.span,
                   0.01 * std::sqrt(squares / objective_.total_mass),
                   1e-8 * size_ / objective_.span});
}

void SoftBodyStepper::share_forces(StateData& next) const {
  // A vertex between bodies that close on it has no solution, and its multipliers only grow.
  if (!(outcome_.residual < 1 || model_.solver.iterations)) next.wedged.push_back(body_.id);
  const std::uint32_t own = place_of(next, body_.id);
  for (const HalfSpace& contact : objective_.contacts) {
    if (contact.force == Vec3{}) continue;
    log_contact(
        {own, place_of(next, contact.body), x_[contact.vertex], contact.normal, contact.force},
        model_.time_step, next);
    next.vertex_contacts.push_back(
        {contact.vertex + body_.first_vertex, contact.body, contact.normal, contact.force});
  }
  // The pins gave the body whatever momentum its loads and contacts did not.
  const double stiffness = objective_.total_mass / (objective_.span * objective_.span);
  next.pin_forces.push_back(body_.pins.empty()
                                ? Vec3{}
                                : (next.poses[own].position - free_center_) * stiffness -
                                      next.contact_forces[own]);
  for (const PinModel& pin : body_.pins) {
    if (!pin.body) continue;
    for (const std::uint32_t vertex : pin.vertices) {
      next.contact_forces[place_of(next, *pin.body)] -= reactions_[vertex];
    }
  }
}

double SoftBodyStepper::energy(const StateData& state) {
  const std::span<const Vec3> x = body_.own(state.vertex_positions);
  const std::span<const Vec3> v = body_.own(state.vertex_velocities);
  const Vec3 gravity = gravity_of(model_, state);
  double energy = objective_.elastic.stored_energy(x);
  for (std::size_t vertex = 0; vertex < x.size(); ++vertex) {
    energy += body_.masses[vertex] * (norm_squared(v[vertex]) / 2 - dot(gravity, x[vertex]));
  }
  return energy;
}

}  // namespace stiction
