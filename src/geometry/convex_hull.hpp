#pragma once

#include <optional>
#include <span>

#include "geometry/shape.hpp"

namespace stiction {

/// Faces that are coplanar to 2e-7 of the hull's size are merged, so that points rounded to
/// single precision still give whole faces. Empty if the points, which must be finite, lie in a
/// plane.
[[nodiscard]] std::optional<ConvexHull> convex_hull(std::span<const Vec3> points);

}  // namespace stiction
