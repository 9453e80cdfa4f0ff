// The spheres among a shape's pieces.
#pragma once

#include <algorithm>
#include <cmath>

#include "collision/pieces.hpp"

namespace stiction {

/// One sphere, or several as in a clump.
inline bool is_made_of_spheres(const Collider& collider) {
  const Collider::Pieces& pieces = collider.pieces();
  return pieces.meshes.empty() && pieces.planes.empty() &&
         std::all_of(pieces.convex.begin(), pieces.convex.end(),
                     [](const Convex& piece) { return piece.kind == Convex::Kind::sphere; });
}

/// Of a shape that is made of spheres: the one whose surface is nearest to `point`, which is in
/// the shape's frame.
inline const Convex& sphere_at(const Collider& collider, const Vec3& point) {
  const auto distance = [&](const Convex& piece) {
    return std::abs(norm(point - piece.center) - piece.rounding);
  };
  const std::vector<Convex>& spheres = collider.pieces().convex;
  return *std::min_element(spheres.begin(), spheres.end(), [&](const Convex& a, const Convex& b) {
    return distance(a) < distance(b);
  });
}

}  // namespace stiction
