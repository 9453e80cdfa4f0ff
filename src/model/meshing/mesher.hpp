// Tetrahedra for a solid that comes without them.
#pragma once

#include <optional>

#include "geometry/shape.hpp"
#include "model/item.hpp"
#include "model/meshing/skin.hpp"
#include "model/meshing/tet_repair.hpp"

namespace stiction {

/// A bound that turns a slip of the finger into a message before it exhausts the memory.
constexpr double most_elements = 1e7;

struct MeshedSolid {
  SolidMesh solid;
  Skin skin;
};

/// `resolution` is the number of cells along the longest side. The default gives a few thousand
/// tetrahedra, or more if the shape has thin parts. The shape must have a volume.
[[nodiscard]] MeshedSolid mesh_solid(const Item& body, const Shape& shape,
                                     std::optional<int> resolution,
                                     std::vector<std::string>& warnings);

}  // namespace stiction
