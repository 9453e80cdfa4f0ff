// Evenly divided rectangles and boxes, centred on the origin. Vertices run fastest along x.
#pragma once

#include "geometry/shape.hpp"
#include "geometry/tet_mesh.hpp"

namespace stiction {

/// In x and y, facing +z. Diagonals alternate, so that neither is the stiff one.
[[nodiscard]] TriangleMesh sheet_grid(const std::array<double, 2>& size,
                                      const std::array<std::uint32_t, 2>& cells);

/// Six tetrahedra a cell, mirrored from each cell to the next, so that a load does not twist it.
[[nodiscard]] TetMesh box_grid(const Vec3& size, const std::array<std::uint32_t, 3>& cells);

}  // namespace stiction
