#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/aabb.hpp"

namespace stiction {

using IndexTriangle = std::array<std::uint32_t, 3>;

/// The same triangle, wound the same way, from its lowest corner.
[[nodiscard]] inline IndexTriangle lowest_first(IndexTriangle corners) {
  std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
  return corners;
}

[[nodiscard]] inline bool repeats_a_corner(const IndexTriangle& t) {
  return t[0] == t[1] || t[1] == t[2] || t[2] == t[0];
}

[[nodiscard]] Aabb bounds_of(std::span<const Vec3> points);

/// The normal of the polygon with these corners, times its area.
[[nodiscard]] Vec3 vector_area(std::span<const Vec3> points,
                               std::span<const std::uint32_t> corners);

[[nodiscard]] inline Vec3 centroid_of(std::span<const Vec3> points,
                                      std::span<const std::uint32_t> corners) {
  Vec3 sum;
  for (const std::uint32_t corner : corners) sum += points[corner];
  return sum / static_cast<double>(corners.size());
}

/// Drops the vertices that no cell uses, and returns how many. The others keep their order.
template <class Vertex, class Cells>
std::size_t keep_used_vertices(std::vector<Vertex>& vertices, Cells& cells) {
  std::vector<std::uint32_t> places(vertices.size());
  for (const auto& cell : cells) {
    for (const std::uint32_t corner : cell) places[corner] = 1;
  }
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == 0) continue;
    vertices[kept] = vertices[i];
    places[i] = kept++;
  }
  for (auto& cell : cells) {
    for (std::uint32_t& corner : cell) corner = places[corner];
  }
  vertices.resize(kept);
  return places.size() - kept;
}

/// Appends two triangles fewer than there are corners, wound as the polygon is. A convex polygon
/// becomes a fan from its first corner. A concave one is covered exactly, even if it touches
/// itself, as an outline that is bridged to a hole does.
void triangulate_polygon(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
                         std::vector<IndexTriangle>& triangles);

}  // namespace stiction
