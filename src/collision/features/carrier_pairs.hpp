// The pairs of carriers whose boxes meet and whose loads could, found a leaf at a time, and never
// more than a budget.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "collision/features/leaf_search.hpp"

namespace stiction {

class CarrierPairs {
 public:
  explicit CarrierPairs(Executor& executor);

  /// Empty if there are more than `budget`, which it learns in time proportional to that. The count
  /// does not depend on the tree's order.
  std::optional<std::uint64_t> count(const CarrierTreeView& tree, std::uint64_t budget);
  /// Those that were last counted, as indices into the tree's carriers.
  Reads<std::array<std::uint32_t, 2>> list(const CarrierTreeView& tree);

 private:
  Executor& executor_;
  void (*count_on_host_)(const CountPairs& kernel, std::size_t begin, std::size_t end);
  Buffer<LeafMemo> memos_;
  Buffer<std::uint32_t> counts_;
  Buffer<std::array<std::uint32_t, 2>> pairs_;
};

}  // namespace stiction
