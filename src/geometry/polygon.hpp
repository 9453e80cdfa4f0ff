#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/aabb.hpp"

namespace stiction {

using IndexTriangle = std::array<std::uint32_t, 3>;

[[nodiscard]] Aabb bounds_of(std::span<const Vec3> points);

/// The normal of the polygon with these corners, times its area.
[[nodiscard]] Vec3 vector_area(std::span<const Vec3> points,
                               std::span<const std::uint32_t> corners);

/// Appends two triangles fewer than there are corners, wound as the polygon is. A convex polygon
/// becomes a fan from its first corner. A concave one is covered exactly, even if it touches
/// itself, as an outline that is bridged to a hole does.
void triangulate_polygon(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
                         std::vector<IndexTriangle>& triangles);

}  // namespace stiction
