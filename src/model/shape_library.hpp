#pragma once

#include <map>
#include <optional>
#include <string>

#include "geometry/mass.hpp"
#include "model/item.hpp"
#include "model/mesh_library.hpp"
#include "model/model.hpp"

namespace stiction {

/// Fills a model's shapes and colliders. Equal shapes share one entry.
class ShapeLibrary {
 public:
  struct Entry {
    std::uint32_t index = 0;
    std::optional<MassProperties> mass;  ///< In the shape's own frame.
  };

  explicit ShapeLibrary(Model& model) : model_(model), meshes_(model.warnings) {}

  /// A rigid body's shape is refused unless it is solid, so it always has a mass. A solid is
  /// stored about `center`, or else about its centroid.
  Entry add(const Item& body, const shapes::Any& shape, BodyType type,
            const std::optional<Vec3>& center = {});

  /// For bodies that deform, whose geometry is their own: a shape that is not added, a mesh's
  /// tetrahedra, and an entry with no parts.
  [[nodiscard]] Shape make(const Item& body, const shapes::Any& shape, BodyType type);
  const SolidMesh& solid(const Item& body, const shapes::Mesh& mesh) {
    return meshes_.solid(body, mesh);
  }
  std::uint32_t add_empty();

 private:
  class Flattener;

  Model& model_;
  std::map<std::string, Entry> entries_;
  MeshLibrary meshes_;
};

}  // namespace stiction
