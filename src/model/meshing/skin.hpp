// A surface that follows tetrahedra, for display.
#pragma once

#include "geometry/shape.hpp"
#include "geometry/tet_mesh.hpp"

namespace stiction {

/// A point as a weighted sum of a tetrahedron's corners. Weights are negative outside it.
struct SkinVertex {
  std::array<double, 4> weights{};
  std::uint32_t tetrahedron = 0;
};

struct Skin {
  std::vector<SkinVertex> vertices;
  std::vector<IndexTriangle> triangles;
};

/// Ties each vertex to the tetrahedron that holds it, or to a near one. Triangles that are long
/// beside the tetrahedra are split first, so that they can bend.
[[nodiscard]] Skin embed_skin(const TetMesh& mesh, TriangleMesh surface);

}  // namespace stiction
