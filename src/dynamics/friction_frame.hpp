#pragma once

#include "dynamics/problem.hpp"
#include "dynamics/projections.hpp"

namespace stiction {

/// The directions and coefficients of sliding friction at one contact.
struct FrictionFrame {
  Vec3 axis;  ///< A unit tangent.
  double along = 0;
  double across = 0;
};

/// The first body's friction axis counts if it has one, else the second's.
inline FrictionFrame friction_frame(const Problem& problem, const ContactPair& pair,
                                    const Vec3& normal) {
  const ContactLaw& law = problem.laws[pair.law];
  Vec3 axis;
  if (!problem.friction_axes.empty()) {
    axis = problem.friction_axes[problem.friction_axes[pair.a] == Vec3{} ? pair.b : pair.a];
  }
  if (axis == Vec3{}) return {perpendicular(normal), law.friction, law.friction};
  const Vec3 tangent = tangential(axis, normal);
  // Seen end on, every direction runs across the axis.
  if (norm_squared(tangent) < 1e-12) {
    return {perpendicular(normal), law.friction_across, law.friction_across};
  }
  return {normalized(tangent), law.friction, law.friction_across};
}

}  // namespace stiction
