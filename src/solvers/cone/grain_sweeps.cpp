#include "solvers/cone/grain_sweeps.hpp"

#include <algorithm>

#include "dynamics/grains/residual.hpp"
#include "dynamics/projections.hpp"
#include "exec/launch.hpp"
#include "solvers/cone/cone.hpp"

namespace stiction::grains {
namespace {

struct SweepColour {
  ProblemView problem;
  SweepOptions options;
  std::size_t first;

  /// Each contact of a hub gets an equal part of its mass, and the parts are joined after the
  /// sweep.
  [[nodiscard]] STICTION_INLINE Mover side_of(std::uint32_t body, bool hub) const {
    Mover mover = problem.movers[body];
    if (hub) {
      mover.inverse_mass *= problem.degree(body);
      mover.inverse_inertia *= problem.degree(body);
    }
    return mover;
  }

  [[nodiscard]] STICTION_INLINE Vec3 project(const GrainContact& contact, const Vec3& velocity,
                                             const ContactMobility& block, double friction) const {
    const Vec3& normal = contact.normal;
    const Vec3 slip = tangential(velocity, normal);
    if (options.in_turn) {
      const double pressure =
          larger(dot(contact.impulse, normal) - dot(velocity, normal) / block.normal, 0.0);
      return normal * pressure +
             project_on_ball(tangential(contact.impulse, normal) - slip * (1 / block.tangent),
                             friction * pressure);
    }
    const double step =
        smaller(options.gain * cone_step(block), share_of_cap(options.gain) * step_cap(block));
    const Vec3 shifted = options.exact ? velocity + normal * (friction * norm(slip)) : velocity;
    return project_on_cone(contact.impulse - shifted * step, normal, friction) * options.blend +
           contact.impulse * (1 - options.blend);
  }

  STICTION_INLINE void operator()(std::size_t index) const {
    GrainContact& contact = problem.contacts[first + index];
    const ContactLaw& law = problem.laws[contact.law];
    Mover a = side_of(contact.a, contact.hub_a != 0);
    Mover b = side_of(contact.b, contact.hub_b != 0);
    const Vec3 normal = contact.normal;
    const Vec3 velocity = problem.motion(contact, a.velocity, b.velocity) + normal * contact.bias;
    // Most contacts of a flow are open, and stay so.
    if (contact.impulse == Vec3{} && law.rolling == 0 && options.exact &&
        dot(velocity, normal) >= 0) {
      return;
    }
    const double turn_a = contact.radius_a * a.inverse_inertia;
    const double turn_b = contact.radius_b * b.inverse_inertia;
    const double along = a.inverse_mass + b.inverse_mass;
    const double across = along + contact.radius_a * turn_a + contact.radius_b * turn_b;
    const Vec3 impulse =
        project(contact, velocity, {along, across, 0, along + 2 * across}, law.friction);
    const Vec3 change = impulse - contact.impulse;
    const Vec3 moment = cross(change, normal);
    contact.impulse = impulse;
    a.velocity += {change * a.inverse_mass, moment * turn_a};
    b.velocity += {change * -b.inverse_mass, moment * turn_b};

    if (law.rolling > 0) {
      const double step = options.gain / (a.inverse_inertia + b.inverse_inertia);
      const Vec3 trial = contact.torque - (a.velocity.angular - b.velocity.angular) * step;
      const Vec3 torque = project_on_ball(tangential(trial, normal),
                                          law.rolling * larger(dot(impulse, normal), 0.0));
      a.velocity.angular += (torque - contact.torque) * a.inverse_inertia;
      b.velocity.angular -= (torque - contact.torque) * b.inverse_inertia;
      contact.torque = torque;
    }
    if (contact.hub_a == 0) problem.movers[contact.a].velocity = a.velocity;
    if (contact.hub_b == 0 && !contact.has_obstacle())
      problem.movers[contact.b].velocity = b.velocity;
  }
};

void sweep_once(const GrainProblem& problem, const ProblemView& view, const SweepOptions& options,
                bool backward) {
  const std::size_t colours = problem.colour_starts.size() - 1;
  for (std::size_t turn = 0; turn < colours; ++turn) {
    const std::size_t colour = backward ? colours - 1 - turn : turn;
    const std::size_t first = problem.colour_starts[colour];
    launch(problem.executor, problem.colour_starts[colour + 1] - first,
           SweepColour{view, options, first});
  }
  update_velocities(problem.executor, view, problem.hubs);
}

}  // namespace

SweepOutcome sweep_grains(const GrainProblem& problem, const ProblemView& view,
                          const SweepOptions& options, double tolerance, int most_sweeps) {
  Executor& executor = problem.executor;
  SweepOutcome outcome{.scale = error_scale(executor, view)};
  if (outcome.scale == 0) clear_impulses(executor, view);
  // Measuring costs about two sweeps and makes the host wait, so stages grow.
  for (int stage = 4;; stage = std::min(2 * stage, 32)) {
    update_velocities(executor, view);
    outcome.error = velocity_error(executor, view, options.exact);
    outcome.converged = outcome.error <= tolerance * outcome.scale;
    if (!(outcome.error > tolerance * outcome.scale) || outcome.sweeps >= most_sweeps)
      return outcome;
    for (int left = std::min(stage, most_sweeps - outcome.sweeps); left > 0; --left) {
      sweep_once(problem, view, options, options.symmetric && outcome.sweeps % 2 != 0);
      ++outcome.sweeps;
    }
  }
}

}  // namespace stiction::grains
