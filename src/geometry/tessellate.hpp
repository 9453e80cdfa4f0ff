#pragma once

#include "geometry/shape.hpp"

namespace stiction {

/// Outward triangles in the shape's frame, with vertices on the true surface. A circle gets
/// `segments` edges, rounded up to a multiple of four. A plane gives no triangles.
[[nodiscard]] TriangleMesh tessellate(const Shape& shape, int segments = 32);

/// The same for one part, placed by its pose.
[[nodiscard]] TriangleMesh tessellate(const Part& part, int segments = 32);

}  // namespace stiction
