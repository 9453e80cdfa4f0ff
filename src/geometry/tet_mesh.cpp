#include "geometry/tet_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

namespace stiction {
namespace {

struct SortedFace {
  IndexTriangle sorted{};
  bool reversed = false;  ///< Sorting changed its winding.
  std::uint32_t tetrahedron = 0;
};

/// Calls visit(sides) for each face, with the sides of all the tetrahedra that share it.
template <class Visit>
void for_each_face(std::span<const IndexTetrahedron> tetrahedra, const Visit& visit) {
  std::vector<SortedFace> sides;
  sides.reserve(4 * tetrahedra.size());
  for (std::uint32_t t = 0; t < tetrahedra.size(); ++t) {
    const auto [a, b, c, d] = tetrahedra[t];
    for (IndexTriangle side : {IndexTriangle{a, c, b}, {a, b, d}, {a, d, c}, {b, c, d}}) {
      side = lowest_first(side);
      const bool reversed = side[1] > side[2];
      if (reversed) std::swap(side[1], side[2]);
      sides.push_back({side, reversed, t});
    }
  }
  std::sort(sides.begin(), sides.end(), [](const SortedFace& a, const SortedFace& b) {
    return std::tie(a.sorted, a.reversed, a.tetrahedron) <
           std::tie(b.sorted, b.reversed, b.tetrahedron);
  });
  for (std::size_t begin = 0, end = 0; begin < sides.size(); begin = end) {
    while (end < sides.size() && sides[end].sorted == sides[begin].sorted) ++end;
    visit(std::span<const SortedFace>(sides).subspan(begin, end - begin));
  }
}

using Side = std::array<int, 4>;  ///< Places among a cell's corners. A triangle ends in -1.

std::span<const Side> sides_of(std::size_t corner_count) {
  static constexpr auto pyramid = std::to_array<Side>(
      {{0, 1, 2, 3}, {0, 1, 4, -1}, {1, 2, 4, -1}, {2, 3, 4, -1}, {3, 0, 4, -1}});
  static constexpr auto prism =
      std::to_array<Side>({{0, 1, 2, -1}, {3, 4, 5, -1}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}});
  static constexpr auto hexahedron = std::to_array<Side>(
      {{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}});
  if (corner_count == 5) return pyramid;
  if (corner_count == 6) return prism;
  return hexahedron;
}

}  // namespace

double tet_quality(std::span<const Vec3> points, const IndexTetrahedron& tet) {
  double squares = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < i; ++j) squares += norm_squared(points[tet[i]] - points[tet[j]]);
  }
  const double cube = squares / 6 * std::sqrt(squares / 6);
  return cube > 0 ? 6 * std::numbers::sqrt2 * tet_volume(points, tet) / cube : 0;
}

double total_volume(std::span<const Vec3> points, std::span<const IndexTetrahedron> tetrahedra) {
  double volume = 0;
  for (const IndexTetrahedron& tet : tetrahedra) volume += tet_volume(points, tet);
  return volume;
}

void orient_tetrahedra(TetMesh& mesh) {
  for (IndexTetrahedron& tet : mesh.tetrahedra) {
    if (tet_volume(mesh.vertices, tet) < 0) std::swap(tet[2], tet[3]);
  }
}

void split_cell(std::span<const std::uint32_t> corners, std::vector<IndexTetrahedron>& tetrahedra) {
  if (corners.size() == 4) {
    tetrahedra.push_back({corners[0], corners[1], corners[2], corners[3]});
    return;
  }
  const std::uint32_t apex = *std::min_element(corners.begin(), corners.end());
  for (const Side& side : sides_of(corners.size())) {
    std::array<std::uint32_t, 4> storage{};
    const std::span face = std::span(storage).first(side[3] < 0 ? 3 : 4);
    for (std::size_t i = 0; i < face.size(); ++i) face[i] = corners[side[i]];
    std::rotate(face.begin(), std::min_element(face.begin(), face.end()), face.end());
    for (std::size_t i = 2; i < face.size() && face[0] != apex; ++i) {
      // A cell may repeat corners, to stand for a simpler one.
      if (face[0] == face[i - 1] || face[0] == face[i] || face[i - 1] == face[i]) continue;
      tetrahedra.push_back({apex, face[0], face[i - 1], face[i]});
    }
  }
}

FaceSurvey survey_faces(std::span<const IndexTetrahedron> tetrahedra) {
  FaceSurvey survey;
  for_each_face(tetrahedra, [&](std::span<const SortedFace> sides) {
    if (sides.size() == 1) {
      TetFace& face = survey.boundary.emplace_back(TetFace{sides[0].sorted, sides[0].tetrahedron});
      if (sides[0].reversed) std::swap(face.corners[1], face.corners[2]);
    }
    for (std::size_t i = 1; i < sides.size(); ++i) {
      (sides[i - 1].reversed == sides[i].reversed ? survey.folded : survey.neighbours)
          .push_back({sides[i - 1].tetrahedron, sides[i].tetrahedron});
    }
  });
  return survey;
}

std::vector<IndexTriangle> corners_of(std::span<const TetFace> faces) {
  std::vector<IndexTriangle> triangles;
  triangles.reserve(faces.size());
  for (const TetFace& face : faces) triangles.push_back(face.corners);
  return triangles;
}

std::size_t drop_unused_vertices(TetMesh& mesh) {
  return keep_used_vertices(mesh.vertices, mesh.tetrahedra);
}

}  // namespace stiction
