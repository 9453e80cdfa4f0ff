// A rigid body's free flight. `Kind` has the members `inertia`, `inverse_inertia` and `isotropic`.
#pragma once

#include <algorithm>
#include <cmath>

#include "math/pose.hpp"

namespace stiction {

struct Flight {
  Pose pose;
  Twist velocity;
};

/// The implicit midpoint rule on Euler's equations, in the body's axes. It turns the angular
/// momentum by the Cayley rotation of the mean spin, so turning the body by the same keeps the
/// momentum fixed in the world. Returns that rotation.
template <class Kind>
STICTION_INLINE Quat tumble(const Kind& kind, Vec3& spin, double span) {
  // The Cayley angle falls short of the true one, and a longer step makes up for it.
  const double half_angle = std::min(norm(spin) * span / 2, 0.2);
  const double half_step = span / 2 * (std::tan(half_angle) / half_angle);
  Vec3 mean = spin;
  for (int iteration = 0; iteration < 40; ++iteration) {
    const Vec3 before = mean;
    mean = spin - kind.inverse_inertia * cross(mean, kind.inertia * mean) * half_step;
    if (norm_squared(mean - before) <= 1e-28 * norm_squared(mean)) break;
  }
  spin = mean * 2 - spin;
  return normalized(Quat{1, mean * half_step});
}

/// Where a rigid body with no load is after `span`. Kinetic energy and angular momentum are kept to
/// rounding error, and a spin about a principal axis is exact.
template <class Kind>
[[nodiscard]] STICTION_INLINE Flight coast(const Kind& kind, const Pose& pose,
                                           const Twist& velocity, double span) {
  Flight flight{{pose.position + velocity.linear * span, pose.rotation}, velocity};
  const double angle = norm(velocity.angular) * span;
  if (!(angle > 0)) return flight;
  // The iteration in `tumble` contracts only for turns well under a radian.
  constexpr double largest_turn = 0.3;
  constexpr double most_parts = 256;
  if (kind.isotropic || angle < 1e-9 || angle > largest_turn * most_parts) {
    flight.pose.rotation =
        normalized(from_rotation_vector(velocity.angular * span) * pose.rotation);
    return flight;
  }
  const int parts = static_cast<int>(std::ceil(angle / largest_turn));
  Vec3 spin = inverse(pose.rotation) * velocity.angular;
  for (int part = 0; part < parts; ++part) {
    flight.pose.rotation = flight.pose.rotation * tumble(kind, spin, span / parts);
  }
  flight.pose.rotation = normalized(flight.pose.rotation);
  flight.velocity.angular = flight.pose.rotation * spin;
  return flight;
}

}  // namespace stiction
