#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace stiction::linalg {

/// Says that blocks (a, b) and (b, a) of a matrix may be nonzero. Repeats are allowed; a != b.
struct Edge {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  auto operator<=>(const Edge&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Lists the nodes in an order of elimination that creates little fill. For up to 1,024 nodes it
/// needs no memory but `scratch`.
void order_for_low_fill(std::uint32_t nodes, std::span<const Edge> edges,
                        std::vector<std::uint32_t>& order, std::vector<std::uint64_t>& scratch);

}  // namespace stiction::linalg
