#pragma once

#include <map>
#include <optional>
#include <string>

#include "geometry/mass.hpp"
#include "geometry/repair.hpp"
#include "model/item.hpp"
#include "model/model.hpp"

namespace stiction {

/// Fills a model's shapes and colliders. Equal shapes share one entry, and each mesh is repaired
/// once.
class ShapeLibrary {
 public:
  struct Entry {
    std::uint32_t index = 0;
    std::optional<MassProperties> mass;  ///< In the shape's own frame.
  };

  explicit ShapeLibrary(Model& model) : model_(model) {}

  /// A rigid body's shape is refused unless it is solid, so it always has a mass.
  Entry add(const Item& body, const shapes::Any& shape, BodyType type);

 private:
  class Flattener;

  const RepairedMesh& repair(const Item& body, const shapes::Mesh& mesh, Holes holes);
  const Surface& surface(const Item& body, const shapes::Mesh& mesh, BodyType type);

  Model& model_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, RepairedMesh> repairs_;
};

}  // namespace stiction
