// Lays elements out for SIMD lanes and for threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "elasticity/element_list.hpp"

namespace stiction {

/// Nearby elements that one thread takes at a time, as an ElementTask reads them.
struct ElementBatch {
  std::size_t blocks = 0;
  std::vector<std::uint32_t> elements;  ///< Of the list, lane after lane.
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint32_t> corners;  ///< Into `vertices`.
  std::vector<double> values;

  /// Where the element at `slot` of `elements` lies, counted block after block.
  [[nodiscard]] std::size_t place_of(std::size_t slot) const {
    return slot % blocks * element_lanes + slot / blocks;
  }
};

[[nodiscard]] std::vector<ElementBatch> batch_elements(const ElementList& list,
                                                       std::span<const Vec3> rest);

}  // namespace stiction
