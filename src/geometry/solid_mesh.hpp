// Questions about closed meshes that face outward.
#pragma once

#include <span>
#include <vector>

#include "geometry/polygon.hpp"

namespace stiction {

/// For each vertex, a move that takes it about one unit behind all its triangles. Zero for a vertex
/// that is in none.
[[nodiscard]] std::vector<Vec3> inward_moves(std::span<const Vec3> vertices,
                                             std::span<const IndexTriangle> triangles);

/// The solid angle over 4 pi (Van Oosterom and Strackee): 1 inside, and 0 outside.
[[nodiscard]] double winding_number(std::span<const Vec3> vertices,
                                    std::span<const IndexTriangle> triangles, const Vec3& point);

}  // namespace stiction
