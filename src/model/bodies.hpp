#pragma once

#include "model/build.hpp"

namespace stiction {

/// Fills the model's kinds, shapes and laws, and the state's bodies, with ids in scene order.
void build_bodies(const Scene& scene, World& world);

}  // namespace stiction
