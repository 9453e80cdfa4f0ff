#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "geometry/repair.hpp"
#include "model/item.hpp"
#include "model/meshing/tet_repair.hpp"

namespace stiction {

[[nodiscard]] constexpr bool needs_volume(BodyType type) {
  return type == BodyType::rigid || type == BodyType::soft;
}

/// Builds the keys under which equal shapes and meshes are found.
template <class Value>
void append_bytes(std::string& key, const Value& value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) {
    key.push_back(static_cast<char>(byte));
  }
}

/// Repairs each of a scene's meshes once, however many bodies use it, and warns of what it changed.
class MeshLibrary {
 public:
  explicit MeshLibrary(std::vector<std::string>& warnings) : warnings_(warnings) {}

  /// Of a mesh that has `tetrahedra`.
  const SolidMesh& solid(const Item& body, const shapes::Mesh& mesh);
  const RepairedMesh& repair(const Item& body, const shapes::Mesh& mesh, Holes holes);
  /// Holes are capped only for a body that needs a volume, which is refused if that gives none.
  const Surface& surface(const Item& body, const shapes::Mesh& mesh, BodyType type);

 private:
  void pass_on_notes(const shapes::Mesh& mesh);

  std::vector<std::string>& warnings_;
  std::map<std::string, RepairedMesh> repairs_;
  std::map<std::string, SolidMesh> solids_;
};

}  // namespace stiction
