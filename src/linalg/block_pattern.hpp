// Where the blocks of a symmetric sparse matrix lie, in an order that is kind to the cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "linalg/ordering.hpp"

namespace stiction::linalg {

/// The blocks below the diagonal, by compressed rows. Each node has a row, and those of neighbours
/// are close together however the nodes are numbered.
struct BlockPattern {
  BlockPattern(std::uint32_t node_count, std::span<const Edge> edges);

  struct Slot {
    std::uint32_t block = 0;
    bool transposed = false;
  };
  /// Where block (a, b) is kept. The nodes are those of an edge.
  [[nodiscard]] Slot slot(std::uint32_t a, std::uint32_t b) const;

  std::vector<std::uint32_t> row_of_node;
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> columns;  ///< Ascending in each row.
};

}  // namespace stiction::linalg
