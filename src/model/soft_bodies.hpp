#pragma once

#include "model/build.hpp"
#include "model/item.hpp"
#include "model/shape_library.hpp"

namespace stiction {

/// Meshes a soft body or a cloth in its shape's frame, and sets its kind's mass and centre.
[[nodiscard]] SoftBody shape_soft_body(const Item& item, const Body& body, const Material& material,
                                       ShapeLibrary& shapes, BodyKind& kind, Model& model);

/// Once every body has its pose: moves a copy of `shaped[kind]` to each one that deforms, and pins
/// it.
void place_soft_bodies(const Scene& scene, const std::map<std::uint32_t, SoftBody>& shaped,
                       World& world);

}  // namespace stiction
