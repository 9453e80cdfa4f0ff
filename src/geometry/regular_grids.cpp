#include "geometry/regular_grids.hpp"

#include <algorithm>

namespace stiction {
namespace {

std::vector<Vec3> grid_points(const Vec3& size, const std::array<std::uint32_t, 3>& cells) {
  const auto along = [&](int axis, std::uint32_t i) {
    return cells[axis] == 0 ? 0 : size[axis] * (static_cast<double>(i) / cells[axis] - 0.5);
  };
  std::vector<Vec3> points;
  for (std::uint32_t k = 0; k <= cells[2]; ++k) {
    for (std::uint32_t j = 0; j <= cells[1]; ++j) {
      for (std::uint32_t i = 0; i <= cells[0]; ++i) {
        points.push_back({along(0, i), along(1, j), along(2, k)});
      }
    }
  }
  return points;
}

}  // namespace

TriangleMesh sheet_grid(const std::array<double, 2>& size,
                        const std::array<std::uint32_t, 2>& cells) {
  TriangleMesh mesh{grid_points({size[0], size[1], 0}, {cells[0], cells[1], 0}), {}};
  for (std::uint32_t j = 0; j < cells[1]; ++j) {
    for (std::uint32_t i = 0; i < cells[0]; ++i) {
      const std::uint32_t low = j * (cells[0] + 1) + i;
      const std::uint32_t high = low + cells[0] + 1;
      std::array<std::uint32_t, 4> quad{low, low + 1, high + 1, high};
      std::rotate(quad.begin(), quad.begin() + (i + j) % 2, quad.end());
      mesh.triangles.push_back({quad[0], quad[1], quad[2]});
      mesh.triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }
  return mesh;
}

TetMesh box_grid(const Vec3& size, const std::array<std::uint32_t, 3>& cells) {
  TetMesh mesh{grid_points(size, cells), {}};
  const auto vertex = [&](const std::array<std::uint32_t, 3>& at) {
    return (at[2] * (cells[1] + 1) + at[1]) * (cells[0] + 1) + at[0];
  };
  for (std::uint32_t n = 0; n < cells[0] * cells[1] * cells[2]; ++n) {
    const std::array<std::uint32_t, 3> cell{n % cells[0], n / cells[0] % cells[1],
                                            n / cells[0] / cells[1]};
    // Each order of the axes is a path from the cell's even corner to its odd one.
    std::array<std::size_t, 3> axes{0, 1, 2};
    do {
      std::array<std::uint32_t, 3> at = cell;
      for (std::uint32_t& index : at) index += index % 2;
      IndexTetrahedron& tet = mesh.tetrahedra.emplace_back(IndexTetrahedron{vertex(at)});
      for (std::size_t step = 0; step < 3; ++step) {
        at[axes[step]] = cell[axes[step]] | 1U;
        tet[step + 1] = vertex(at);
      }
    } while (std::next_permutation(axes.begin(), axes.end()));
  }
  orient_tetrahedra(mesh);
  return mesh;
}

}  // namespace stiction
