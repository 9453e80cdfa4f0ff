#pragma once

#include "model/build.hpp"
#include "model/item.hpp"

namespace stiction {

[[nodiscard]] inline Item body_item(const Scene& scene, std::size_t index) {
  return {scene.bodies[index].origin, "bodies", index, scene.bodies[index].name};
}

/// Fills the model's kinds, shapes and laws, and the state's bodies, with ids in scene order.
void build_bodies(const Scene& scene, World& world);

}  // namespace stiction
