// The block matrix of a mesh of tetrahedra, for the programs that time its product.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "geometry/regular_grids.hpp"
#include "linalg/block_matrix.hpp"

namespace stiction {

inline std::vector<linalg::Edge> edges_of(const TetMesh& mesh) {
  std::vector<linalg::Edge> edges;
  for (const IndexTetrahedron& corners : mesh.tetrahedra) {
    for (std::size_t a = 1; a < 4; ++a) {
      for (std::size_t b = 0; b < a; ++b) edges.push_back({corners[a], corners[b]});
    }
  }
  return edges;
}

/// A cube whose matrix takes 630 MB.
inline TetMesh large_cube() { return box_grid({1, 1, 1}, {98, 98, 98}); }

struct MeshProduct {
  explicit MeshProduct(const TetMesh& mesh) {
    const linalg::BlockPattern pattern(static_cast<std::uint32_t>(mesh.vertices.size()),
                                       edges_of(mesh));
    blocks = pattern.columns.size();
    matrix.set_pattern(pattern);
    std::fill_n(matrix.blocks().data(), blocks, Mat3::identity(-1));
    matrix.balance_diagonal();
  }

  /// Each stored byte that the product needs counts once, and its scratch vectors do not count.
  [[nodiscard]] std::size_t bytes() const {
    constexpr std::size_t index = sizeof(std::uint32_t);
    return blocks * (sizeof(Mat3) + index) +
           matrix.rows() * (sizeof(Mat3) + 2 * index + 2 * sizeof(Vec3));
  }

  Executor executor;
  linalg::BlockMatrix matrix{executor};
  std::size_t blocks = 0;
};

}  // namespace stiction
