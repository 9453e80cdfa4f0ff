// From triangles as modelling programs save them to a Surface. docs/meshes.md gives the rules.
#pragma once

#include <cstddef>

#include "geometry/shape.hpp"

namespace stiction {

enum class Holes {
  keep,  ///< An opening may be an outlet. Only cracks with no area are closed.
  cap,   ///< Small holes are taken for flaws in a solid.
};

struct RepairedMesh {
  Surface surface;  ///< With no triangles if none had an area.
  std::size_t repeated_triangles = 0;
  std::size_t turned_triangles = 0;  ///< Of a solid: those that faced inward.
  std::size_t capped_holes = 0;
  /// Where the mesh was open, whether or not it was then capped.
  std::vector<std::array<Vec3, 2>> open_edges;
};

/// The vertices must be finite, and the indices in range.
[[nodiscard]] RepairedMesh repair_mesh(TriangleMesh mesh, Holes holes);

}  // namespace stiction
