// Contact of vertices with bodies that they cannot move, as an augmented Lagrangian. The penalty is
// no stiffer than the vertex's own elements, and the multipliers make it exact. Friction is
// bounded by a fixed force while the energy is minimised, and the bound follows the multipliers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/mat3.hpp"

namespace stiction::quasi_newton {

/// Keeps a vertex at x where gap + dot(normal, x - origin) is not negative.
struct HalfSpace {
  std::uint32_t vertex = 0;
  std::uint32_t body = 0;
  Vec3 normal;
  Vec3 origin;  ///< Where the vertex would end the step if it stuck to the body's surface.
  double gap = 0;
  double friction = 0;
  Vec3 multiplier;       ///< N
  double bound = 0;      ///< N: on friction.
  double stiffness = 0;  ///< N/m
  Vec3 force;            ///< On the vertex, where it was last evaluated.

  /// The force before it is kept from pulling and from exceeding the bound.
  [[nodiscard]] Vec3 trial_force(const Vec3& x) const {
    return multiplier - (x - origin + normal * gap) * stiffness;
  }
  [[nodiscard]] double pressure() const { return dot(force, normal); }
  [[nodiscard]] Mat3 hessian(const Vec3& x) const;
};

/// Sets each force, and takes it from the gradient. Returns the energy.
double press(std::span<HalfSpace> contacts, std::span<const Vec3> positions,
             std::span<Vec3> gradient);

struct ContactErrors {
  double shift = 0;  ///< m: the most that a vertex sinks, hovers under load, or creeps.
  /// N^2/kg: sums over the vertices of a squared force over the mass.
  double friction = 0;  ///< How far friction is from Coulomb's law.
  double update = 0;    ///< How far an update of the multipliers would move the gradient.
};

[[nodiscard]] ContactErrors contact_errors(std::span<const HalfSpace> contacts,
                                           std::span<const Vec3> positions,
                                           std::span<const double> masses);

}  // namespace stiction::quasi_newton
