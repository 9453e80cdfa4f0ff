#include "dynamics/grains/residual.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/residual.hpp"
#include "exec/launch.hpp"

namespace stiction::grains {
namespace {

struct UpdateVelocity {
  ProblemView problem;
  Reads<std::uint32_t> listed;
  STICTION_INLINE void operator()(std::size_t index) const {
    const std::size_t body = listed.empty() ? index : listed[index];
    const Twist impulse = problem.impulse_on(body);
    Mover& mover = problem.movers[body];
    mover.velocity = problem.free[body] + Twist{impulse.linear * mover.inverse_mass,
                                                impulse.angular * mover.inverse_inertia};
  }
};

struct ContactError {
  ProblemView problem;
  FrictionCone cone;
  bool idle;  ///< With no impulses, at the free velocities.

  STICTION_INLINE double operator()(std::size_t index) const {
    const GrainContact& contact = problem.contacts[index];
    const ContactLaw& law = problem.laws[contact.law];
    const Mover& a = problem.movers[contact.a];
    const Mover& b = problem.movers[contact.b];
    const Vec3& normal = contact.normal;
    const Vec3 slip = problem.motion(contact, idle ? problem.free[contact.a] : a.velocity,
                                     idle ? problem.free[contact.b] : b.velocity) +
                      normal * contact.bias;
    const double weight = a.inverse_mass + b.inverse_mass +
                          (a.inverse_inertia * contact.radius_a * contact.radius_a +
                           b.inverse_inertia * contact.radius_b * contact.radius_b) *
                              (2.0 / 3);
    const double error =
        coulomb_error(idle ? Vec3{} : contact.impulse, slip, normal, law.friction, weight, cone);
    if (idle || law.rolling == 0) return error;
    // At this length a torque and an impulse have the same mobility.
    const double length = std::sqrt(weight / (a.inverse_inertia + b.inverse_inertia));
    const double pressure = larger(0.0, dot(contact.impulse, normal)) * weight;
    return Worst{}(error, rolling_error(contact.torque * (weight / length),
                                        (a.velocity.angular - b.velocity.angular) * length, normal,
                                        pressure * law.rolling / length));
  }
};

struct SquaredSpeed {
  ProblemView problem;
  STICTION_INLINE double operator()(std::size_t body) const {
    return problem.degree(body) > 0 ? norm_squared(problem.free[body].linear) : 0;
  }
};

struct ClearImpulse {
  Writes<GrainContact> contacts;
  STICTION_INLINE void operator()(std::size_t index) const {
    contacts[index].impulse = {};
    contacts[index].torque = {};
  }
};

}  // namespace

void update_velocities(Executor& executor, const ProblemView& problem,
                       Reads<std::uint32_t> listed) {
  launch(executor, listed.size(), UpdateVelocity{problem, listed});
}

void update_velocities(Executor& executor, const ProblemView& problem) {
  launch(executor, problem.movers.size(), UpdateVelocity{problem, {}});
}

double velocity_error(Executor& executor, const ProblemView& problem, bool exact) {
  const ContactError error{problem, exact ? FrictionCone::exact : FrictionCone::relaxed, false};
  return reduce(executor, problem.contacts.size(), 0.0, error, Worst{});
}

double error_scale(Executor& executor, const ProblemView& problem) {
  const double idle = reduce(executor, problem.contacts.size(), 0.0,
                             ContactError{problem, FrictionCone::exact, true}, Worst{});
  if (idle == 0) return 0;
  const double speed =
      std::sqrt(reduce(executor, problem.free.size(), 0.0, SquaredSpeed{problem}, Worst{}));
  return std::max(idle, 1e-6 * speed);
}

void clear_impulses(Executor& executor, const ProblemView& problem) {
  launch(executor, problem.contacts.size(), ClearImpulse{problem.contacts});
}

}  // namespace stiction::grains
