// The vertices that a pin picks by their distance from the body that it follows.
#pragma once

#include <vector>

#include "model/build.hpp"
#include "model/item.hpp"

namespace stiction {

/// A flag for each of the soft body's own vertices, for a pin that has `within`.
[[nodiscard]] std::vector<bool> near_vertices(const Item& item, const Pin& pin,
                                              std::optional<std::uint32_t> leader,
                                              const World& world, const SoftBody& soft);

}  // namespace stiction
