#pragma once

#include "model/build.hpp"

namespace stiction {

/// Adds the scene's joints to a world that has its bodies.
void build_joints(const Scene& scene, World& world);

}  // namespace stiction
