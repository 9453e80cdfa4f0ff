// A mesh as the scene gives it, before any repair.
#pragma once

#include <string>
#include <vector>

#include "exec/large_buffers.hpp"
#include "model/item.hpp"
#include "model/mesh_axes.hpp"
#include "stiction/scene.hpp"

namespace stiction {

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
