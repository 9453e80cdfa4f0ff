#pragma once

#include <optional>

#include "geometry/shape.hpp"
#include "math/mat3.hpp"

namespace stiction {

/// At a density of one.
struct MassProperties {
  double volume = 0;
  Vec3 center;
  Mat3 inertia;  ///< About `center`.
};

/// From the second moment, the integral of x xᵀ.
[[nodiscard]] inline Mat3 inertia_of(const Mat3& moment) {
  return Mat3::identity(trace(moment)) - moment;
}

/// Exact, in the shape's frame. Parts add up, so where two overlap the overlap counts twice.
/// Empty if a part is a plane or a sheet.
[[nodiscard]] std::optional<MassProperties> mass_properties(const Shape& shape);

/// Of the solid behind a closed, outward mesh.
[[nodiscard]] MassProperties mass_properties(const TriangleMesh& mesh);

}  // namespace stiction
