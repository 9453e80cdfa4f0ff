// A contact's 3 x 3 block of J M^-1 J^T: the velocity at the contact for each unit of impulse.
#pragma once

#include <algorithm>
#include <cmath>

#include "dynamics/problem.hpp"
#include "dynamics/projections.hpp"
#include "dynamics/sweep/rule.hpp"

namespace stiction {

/// One body's part of the block, in world axes.
inline Mat3 delassus_block(const ProblemBody& body, const Vec3& arm) {
  if (!body.moves()) return {};
  const Mat3 inertia = to_mat3(body.inverse_inertia);
  const Mat3 half =
      transposed({cross(arm, inertia.x), cross(arm, inertia.y), cross(arm, inertia.z)});
  return Mat3::identity(body.inverse_mass) +
         Mat3{cross(arm, half.x), cross(arm, half.y), cross(arm, half.z)};
}

inline ContactMobility summarise(const Mat3& block, const Vec3& normal) {
  const Vec3 column = block * normal;
  const double along = dot(column, normal);
  const double coupling = norm_squared(column - normal * along);
  // The tangent block's eigenvalues follow from its trace and its sum of squares.
  const double sum = trace(block) - along;
  const double squares = norm_squared(block.x) + norm_squared(block.y) + norm_squared(block.z) -
                         along * along - 2 * coupling;
  const double larger_eigenvalue = (sum + std::sqrt(std::max(0.0, 2 * squares - sum * sum))) / 2;
  return {along, larger_eigenvalue, std::sqrt(coupling), trace(block)};
}

/// The inverse of the block within the tangent plane.
inline Mat3 tangent_inverse(const Mat3& block, const Vec3& normal) {
  const Vec3 t = perpendicular(normal);
  const Vec3 b = cross(normal, t);
  const double tt = dot(t, block * t);
  const double tb = dot(t, block * b);
  const double bb = dot(b, block * b);
  return (outer(t, t) * bb + outer(b, b) * tt - (outer(t, b) + outer(b, t)) * tb) *
         (1 / (tt * bb - tb * tb));
}

}  // namespace stiction
