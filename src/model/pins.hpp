#pragma once

#include "model/build.hpp"
#include "model/item.hpp"

namespace stiction {

/// Fills the `pins` of a soft body or a cloth that has been placed in the world.
void pin_vertices(const Item& item, const Body& body, const World& world, SoftBody& soft);

}  // namespace stiction
