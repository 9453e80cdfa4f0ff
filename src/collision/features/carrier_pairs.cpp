#include "collision/features/carrier_pairs.hpp"

#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

struct PairTally {
  std::uint64_t pairs = 0;
  std::uint64_t unfinished = 0;  ///< Leaves.

  STICTION_INLINE PairTally operator+(const PairTally& b) const {
    return {pairs + b.pairs, unfinished + b.unfinished};
  }
};

struct TallyPairs {
  static constexpr std::size_t grain = 8192;
  Reads<std::uint32_t> counts;
  std::uint64_t limit;

  STICTION_INLINE PairTally operator()(std::size_t leaf) const {
    return {counts[leaf], counts[leaf] < limit ? 0U : 1U};
  }
};

struct ListPairs {
  static constexpr std::size_t grain = 128;
  CarrierTreeView tree;
  Reads<LeafMemo> memos;
  Reads<std::uint32_t> starts;
  Writes<std::array<std::uint32_t, 2>> pairs;

  STICTION_INLINE void operator()(std::size_t index) const {
    const auto leaf = static_cast<std::uint32_t>(index);
    const LeafMemo& memo = memos[leaf];
    std::uint32_t at = starts[leaf];
    if (memo.count <= LeafMemo::capacity) {
      for (std::uint32_t i = 0; i < memo.count; ++i) write(leaf, memo.meetings[i], at);
    } else {
      LeafSearch search(tree, leaf);
      for (std::uint32_t i = 0; i < memo.count; ++i) write(leaf, search.next(), at);
    }
  }

  STICTION_INLINE void write(std::uint32_t leaf, const LeafMeeting& meeting,
                             std::uint32_t& at) const {
    const auto other = static_cast<std::uint32_t>(meeting.other);
    for (std::uint64_t lanes = meeting.lanes; lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t bit = lowest_bit(lanes);
      pairs[at++] = {leaf * BoxNode::width + bit / 8, other * BoxNode::width + bit % 8};
    }
  }
};

}  // namespace

CarrierPairs::CarrierPairs(Executor& executor)
    : executor_(executor),
      count_on_host_(STICTION_FOR_TARGET(chosen_simd_target(), count_pairs)),
      memos_(executor),
      counts_(executor),
      pairs_(executor) {}

std::optional<std::uint64_t> CarrierPairs::count(const CarrierTreeView& tree,
                                                 std::uint64_t budget) {
  memos_.resize(tree.moving_leaves);
  counts_.resize(tree.moving_leaves);
  // A round does at most four times the work of the one before, which was within the budget.
  for (std::uint64_t before = 0, limit = 4 * (budget / tree.moving_leaves + 1);; limit *= 4) {
    launch(executor_, tree.moving_leaves, CountPairs{tree, before, limit, memos_, counts_},
           count_on_host_);
    const PairTally tally =
        reduce(executor_, tree.moving_leaves, PairTally{}, TallyPairs{counts_, limit}, Sum{});
    if (tally.pairs > budget) return std::nullopt;
    if (tally.unfinished == 0) return tally.pairs;
    before = limit;
  }
}

Reads<std::array<std::uint32_t, 2>> CarrierPairs::list(const CarrierTreeView& tree) {
  pairs_.resize(exclusive_scan(executor_, counts_));
  launch(executor_, tree.moving_leaves, ListPairs{tree, memos_, counts_, pairs_});
  return pairs_;
}

}  // namespace stiction
