// Parts of a soft body or a cloth that are stiffer or softer than the rest.
#pragma once

#include <span>
#include <vector>

#include "model/item.hpp"
#include "model/soft_body.hpp"

namespace stiction {

/// Each element's Young's modulus over the material's, or nothing if there is no region. The body's
/// vertices must still be in its shape's frame.
[[nodiscard]] std::vector<double> relative_moduli(const Item& item, std::span<const Region> regions,
                                                  const SoftBody& soft);

}  // namespace stiction
