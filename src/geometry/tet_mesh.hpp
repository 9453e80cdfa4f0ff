#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/polygon.hpp"

namespace stiction {

using IndexTetrahedron = std::array<std::uint32_t, 4>;

struct TetMesh {
  std::vector<Vec3> vertices;
  std::vector<IndexTetrahedron> tetrahedra;
};

/// Positive if the first three corners run anticlockwise, seen from the fourth.
[[nodiscard]] inline double tet_volume(std::span<const Vec3> points, const IndexTetrahedron& tet) {
  const Vec3& origin = points[tet[0]];
  return dot(cross(points[tet[1]] - origin, points[tet[2]] - origin), points[tet[3]] - origin) / 6;
}

/// Its signed volume over that of a regular one with the same RMS edge: 1 at best, and 0 if flat.
[[nodiscard]] double tet_quality(std::span<const Vec3> points, const IndexTetrahedron& tet);

[[nodiscard]] inline Vec3 weighted_point(const std::array<double, 4>& weights,
                                         const IndexTetrahedron& corners,
                                         std::span<const Vec3> points) {
  Vec3 sum;
  for (std::size_t i = 0; i < 4; ++i) sum += points[corners[i]] * weights[i];
  return sum;
}

/// One side of one tetrahedron. It faces outward if the volume is positive.
struct TetFace {
  IndexTriangle corners{};
  std::uint32_t tetrahedron = 0;
};

struct FaceSurvey {
  std::vector<TetFace> boundary;  ///< The sides that no other tetrahedron shares.
  std::vector<std::array<std::uint32_t, 2>> neighbours;  ///< Tetrahedra either side of a face.
  std::vector<std::array<std::uint32_t, 2>> folded;      ///< Those on the same side, which overlap.
};

/// The volumes must be positive.
[[nodiscard]] FaceSurvey survey_faces(std::span<const IndexTetrahedron> tetrahedra);

[[nodiscard]] std::vector<IndexTriangle> corners_of(std::span<const TetFace> faces);

[[nodiscard]] double total_volume(std::span<const Vec3> points,
                                  std::span<const IndexTetrahedron> tetrahedra);

/// Swaps corners so that no volume is negative.
void orient_tetrahedra(TetMesh& mesh);

/// Appends the tetrahedra, in either orientation, of a cell with 4, 5 (a pyramid, apex last), 6 (a
/// prism) or 8 corners. Each quadrilateral is split from its lowest index, so neighbours match.
void split_cell(std::span<const std::uint32_t> corners, std::vector<IndexTetrahedron>& tetrahedra);

/// Returns how many went. The others keep their order.
std::size_t drop_unused_vertices(TetMesh& mesh);

}  // namespace stiction
