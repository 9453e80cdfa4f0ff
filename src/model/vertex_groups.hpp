// The vertices of a cloth, as its mesh numbers and groups them.
#pragma once

#include <cstdint>
#include <vector>

#include "model/item.hpp"
#include "model/soft_body.hpp"

namespace stiction {

/// Fills `of_mesh`. The cloth has been repaired, and is still in its shape's own frame.
void trace_vertices(const Body& body, SoftBody& cloth);

[[nodiscard]] inline bool names_vertices(const Pin& pin) {
  return !pin.group.empty() || !pin.vertices.empty();
}

/// A flag for each of the body's own vertices.
[[nodiscard]] std::vector<bool> named_vertices(const Item& item, const Body& body, const Pin& pin,
                                               const SoftBody& soft);

}  // namespace stiction
