// The one measure of how well impulses solve a problem, kept outside every solver.
// docs/solvers.md derives it.
#pragma once

#include "dynamics/problem.hpp"
#include "dynamics/projections.hpp"
#include "math/mat3.hpp"
#include "math/vec3.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Zero exactly where the impulse and the velocity obey Coulomb's law, or unless `exact`, its
/// convex relaxation. The impulse is scaled to a speed.
template <class T>
STICTION_INLINE Vec3Of<T> coulomb_defect(const Vec3Of<T>& scaled_impulse, Vec3Of<T> velocity,
                                         const Vec3Of<T>& normal, const T& friction, bool exact) {
  if (exact)
    velocity += normal * (friction * square_root(norm_squared(tangential(velocity, normal))));
  return scaled_impulse - project_on_cone(scaled_impulse - velocity, normal, friction);
}

/// m/s: the size of that. `mobility` is a third of the trace of the contact's Delassus block.
STICTION_INLINE double coulomb_error(const Vec3& impulse, const Vec3& velocity, const Vec3& normal,
                                     double friction, double mobility,
                                     FrictionCone cone = FrictionCone::exact) {
  return norm(
      coulomb_defect(impulse * mobility, velocity, normal, friction, cone == FrictionCone::exact));
}

/// The square of the exact cone's `coulomb_error` with no impulse. The velocity then points into
/// the cone, or its error is the part along the cone's surface.
template <class T>
STICTION_INLINE T squared_idle_error(const Vec3Of<T>& velocity, const Vec3Of<T>& normal,
                                     const T& friction) {
  const T approach = larger(T{}, -dot(velocity, normal));
  const T slip = square_root(norm_squared(tangential(velocity, normal)));
  const T spread = splat<T>(1) + friction * friction;
  const T along = approach - friction * slip;
  return slip * spread < friction * approach ? along * along + slip * slip
                                             : approach * approach / spread;
}

/// `coulomb_error` for rolling friction, whose torque may reach `limit`. All three are given as
/// speeds.
STICTION_INLINE double rolling_error(const Vec3& torque, const Vec3& turning, const Vec3& normal,
                                     double limit) {
  const Vec3 rolling = tangential(torque, normal);
  return norm(rolling - project_on_ball(rolling - tangential(turning, normal), limit));
}

/// A third of the trace of a contact's Delassus block, from one of its bodies.
template <class T>
STICTION_INLINE T mobility(const T& inverse_mass, const Sym3Of<T>& inverse_inertia,
                           const Vec3Of<T>& arm) {
  const T trace = inverse_inertia.xx + inverse_inertia.yy + inverse_inertia.zz;
  return inverse_mass + (trace * norm_squared(arm) - dot(arm, inverse_inertia * arm)) * (1.0 / 3);
}

inline double mobility(const ProblemBody& body, const Vec3& arm) {
  return mobility(body.inverse_mass, body.inverse_inertia, arm);
}

/// A row's velocity for each unit of its own impulse.
inline double mobility(const ProblemBody& a, const ProblemBody& b, const Row& row) {
  return dot(row.on_a, a.response(row.on_a)) + dot(row.on_b, b.response(row.on_b)) + row.compliance;
}

/// With any of the problem's velocities, free or solved.
inline Vec3 contact_velocity(const Contact& contact, const Twist& a, const Twist& b) {
  return a.at(contact.arm_a) - b.at(contact.arm_b) + contact.normal * contact.bias;
}

/// Recomputes the velocities of the island's bodies from the present impulses.
void update_velocities(Problem& problem, const Island& island);

/// m/s: the largest error of the island's contacts and rows, at the present velocities.
[[nodiscard]] double velocity_error(const Problem& problem, const Island& island,
                                    FrictionCone cone = FrictionCone::exact);

/// m/s: the error of applying no impulse at all. The residual is the error over this.
[[nodiscard]] double idle_error(const Problem& problem, const Island& island);

}  // namespace stiction
