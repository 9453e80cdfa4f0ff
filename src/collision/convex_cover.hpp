#pragma once

#include <vector>

#include "collision/polygon_mesh.hpp"
#include "geometry/shape.hpp"

namespace stiction {

/// A few convex pieces that lie inside a closed solid and hold its whole surface. They are as large
/// as they can be, so they overlap. Empty if it finds no such few.
[[nodiscard]] std::vector<ConvexHull> convex_cover(const PolygonMesh& mesh);

}  // namespace stiction
