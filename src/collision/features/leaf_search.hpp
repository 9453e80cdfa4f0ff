// The walk of one leaf through the carriers' tree, and the kernel that counts what it meets.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/carrier_tree.hpp"
#include "exec/simd.hpp"

namespace stiction {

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

/// Steps through the leaves that one leaf meets: itself, and those after it.
class LeafSearch {
 public:
  STICTION_INLINE LeafSearch(const CarrierTreeView& tree, std::uint32_t leaf)
      : tree_(tree), leaf_(leaf), level_(tree.levels - 1) {
    enter();
  }

  /// Has no lanes at the end.
  STICTION_INLINE LeafMeeting next() {
    while (level_ < tree_.levels) {
      std::uint32_t& lanes = pending_[level_];
      if (lanes == 0) {
        ++level_;
        node_ /= BoxNode::width;
        continue;
      }
      const std::uint32_t child = node_ * BoxNode::width + lowest_bit(lanes);
      lanes &= lanes - 1;
      if (level_ > 1) {
        --level_;
        node_ = child;
        enter();
      } else if (const std::uint64_t met = lanes_meeting(child); met != 0) {
        return {met, child};
      }
    }
    return {};
  }

 private:
  [[nodiscard]] STICTION_INLINE const BoxNode& parent_of(std::uint32_t leaf) const {
    return tree_.nodes[tree_.level_starts[1] + leaf / BoxNode::width];
  }

  STICTION_INLINE void enter() {
    const std::uint32_t own = leaf_ >> 3 * (level_ - 1);
    const std::uint32_t later =
        own / BoxNode::width == node_ ? 0xffU << own % BoxNode::width : 0xffU;
    const BoxNode& node = tree_.nodes[tree_.level_starts[level_] + node_];
    pending_[level_] = later & node.lanes_meeting(parent_of(leaf_), leaf_ % BoxNode::width);
  }

  [[nodiscard]] STICTION_INLINE std::uint64_t lanes_meeting(std::uint32_t other) const {
    const BoxNode& own = tree_.nodes[leaf_];
    std::uint64_t met = 0;
    for (std::uint32_t lanes = own.lanes_meeting(parent_of(other), other % BoxNode::width);
         lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t lane = lowest_bit(lanes);
      met |= std::uint64_t{tree_.nodes[other].lanes_meeting(own, lane)} << 8 * lane;
    }
    constexpr std::uint64_t above_diagonal = 0x0080c0e0f0f8fcfeU;
    return loaded(other) & (other == leaf_ ? met & above_diagonal : met);
  }

  /// The pairs of lanes in which one has a vertex, or both have an edge.
  [[nodiscard]] STICTION_INLINE std::uint64_t loaded(std::uint32_t other) const {
    constexpr std::uint64_t each_row = 0x0101010101010101U;
    const auto rows = [](std::uint64_t bits) {
      return ((bits * each_row & 0x8040201008040201U) + 0x7f * each_row) >> 7U & each_row;
    };
    const LeafLoad a = tree_.loads[leaf_];
    const LeafLoad b = tree_.loads[other];
    return rows(a.points) * 0xffU | each_row * b.points | rows(a.sides) * b.sides;
  }

  const CarrierTreeView& tree_;
  std::uint32_t leaf_;
  std::uint32_t level_;
  std::uint32_t node_ = 0;
  std::array<std::uint32_t, 13> pending_{};  ///< For each level, the lanes still to enter.
};

/// Each leaf stops at `limit`. Those that ended below the limit before keep their count.
struct CountPairs {
  static constexpr std::size_t grain = 64;
  CarrierTreeView tree;
  std::uint64_t limit_before;
  std::uint64_t limit;
  Writes<LeafMemo> memos;
  Writes<std::uint32_t> counts;

  STICTION_INLINE void operator()(std::size_t leaf) const {
    if (limit_before > 0 && counts[leaf] < limit_before) return;
    LeafSearch search(tree, static_cast<std::uint32_t>(leaf));
    std::uint32_t count = 0;
    std::uint32_t meetings = 0;
    for (; count < limit; ++meetings) {
      const LeafMeeting meeting = search.next();
      if (meeting.lanes == 0) break;
      if (meetings < LeafMemo::capacity) memos[leaf].meetings[meetings] = meeting;
      count += count_bits(meeting.lanes);
    }
    memos[leaf].count = meetings;
    counts[leaf] = count;
  }
};

STICTION_DECLARE_FOR_EACH_TARGET(void count_pairs(const CountPairs& kernel, std::size_t begin,
                                                  std::size_t end))

}  // namespace stiction
