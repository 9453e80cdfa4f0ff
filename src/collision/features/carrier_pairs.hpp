// The pairs of carriers whose boxes meet and whose loads could, found a leaf at a time, and never
// more than a budget.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "collision/features/carrier_tree.hpp"

namespace stiction {

class CarrierPairs {
 public:
  explicit CarrierPairs(Executor& executor);

  /// Empty if there are more than `budget`, which it learns in time proportional to that. The count
  /// does not depend on the tree's order.
  std::optional<std::uint64_t> count(const CarrierTreeView& tree, std::uint64_t budget);
  /// Those that were last counted, as indices into the tree's carriers.
  Reads<std::array<std::uint32_t, 2>> list(const CarrierTreeView& tree);

  struct LeafMeeting {
    std::uint64_t lanes = 0;  ///< Bit 8 i + j is for lane i of this leaf and lane j of the other.
    std::uint64_t other = 0;
  };

  /// Most leaves meet so few others that one search is enough both to count and to list.
  struct LeafMemo {
    static constexpr std::uint32_t capacity = 24;
    std::array<LeafMeeting, capacity> meetings;
    std::uint64_t count = 0;  ///< May exceed the capacity.
  };

 private:
  Executor& executor_;
  Buffer<LeafMemo> memos_;
  Buffer<std::uint32_t> counts_;
  Buffer<std::array<std::uint32_t, 2>> pairs_;
};

}  // namespace stiction
