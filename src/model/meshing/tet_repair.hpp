// From tetrahedra as files give them to ones that a solver can take. docs/meshes.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "exec/large_buffers.hpp"
#include "geometry/tet_mesh.hpp"
#include "model/item.hpp"
#include "model/mesh_axes.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct SolidMesh {
  TetMesh mesh;                         ///< Every volume is positive, and every vertex is used.
  std::vector<IndexTriangle> boundary;  ///< Outward.
};

/// Scales and repairs a mesh's `tetrahedra`, with a warning if that changed more than corner order.
[[nodiscard]] SolidMesh repair_tetrahedra(const Item& body, const shapes::Mesh& mesh,
                                          std::vector<std::string>& warnings);

/// What a message calls the mesh.
[[nodiscard]] inline std::string file_of(const shapes::Mesh& mesh) {
  return mesh.file.empty() ? "the mesh" : mesh.file;
}

/// Refuses a scale of zero, a vertex that is not finite, and a corner that is out of range.
template <class Cells>
[[nodiscard]] std::vector<Vec3> scaled_vertices(const Item& body, const shapes::Mesh& mesh,
                                                const std::vector<Vector3>& given,
                                                const Cells& cells) {
  const Vec3 scale = body.vector("scale", to_array(axes_of(mesh).scale));
  if (scale.x * scale.y * scale.z == 0) body.refuse("`scale` cannot be zero along any axis.");
  std::vector<Vec3> vertices;
  reserve_large(vertices, given.size());
  const std::string key = "a vertex of " + file_of(mesh);
  for (const Vector3& vertex : given) {
    vertices.push_back(body.vector(key, to_array(axes_of(mesh).from_file(to_vec3(vertex)))));
  }
  for (const auto& cell : cells) {
    for (const std::uint32_t corner : cell) {
      if (corner < vertices.size()) continue;
      body.refuse("{} has {} vertices, but {} uses index {}.", file_of(mesh), vertices.size(),
                  cell.size() == 3 ? "a face" : "an element", corner);
    }
  }
  return vertices;
}

}  // namespace stiction
