// From tetrahedra as files give them to ones that a solver can take. docs/meshes.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "geometry/tet_mesh.hpp"
#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct SolidMesh {
  TetMesh mesh;                         ///< Every volume is positive, and every vertex is used.
  std::vector<IndexTriangle> boundary;  ///< Outward.
};

/// Scales and repairs a mesh's `tetrahedra`, with a warning if that changed more than corner order.
[[nodiscard]] SolidMesh repair_tetrahedra(const Item& body, const shapes::Mesh& mesh,
                                          std::vector<std::string>& warnings);

}  // namespace stiction
