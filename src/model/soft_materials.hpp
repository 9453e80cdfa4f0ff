#pragma once

#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Refuses elastic constants that no material can have, or that its model does not take.
void check_elasticity(const Item& item, const Material& material);

[[nodiscard]] bool has_elasticity(const Material& material);

/// Fills in the defaults for a soft body or a cloth, and refuses a material that does not suit it.
[[nodiscard]] Material complete_material(const Item& body, BodyType type, Material material);

}  // namespace stiction
