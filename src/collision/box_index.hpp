// Tells which of some bodies' boxes overlap, and does little work while they hardly move.
//
// A tree holds each box with room to spare, and the pairs that overlap there are kept too. A box
// that has left its room is tested against the tree by itself, until too many have. What is found
// never depends on what was kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/bvh.hpp"
#include "collision/proxy.hpp"
#include "exec/workspaces.hpp"

namespace stiction {

class BoxIndex {
 public:
  static constexpr std::size_t chunk_size = 256;

  /// `members` index the proxies, in ascending order. Their boxes must be finite.
  void update(std::span<const Proxy> proxies, std::span<const std::uint32_t> members);

  /// Appends the overlapping pairs of members, of which at least one moves. Over all chunks of the
  /// members, each comes once.
  void find_pairs(std::size_t chunk, std::vector<BodyPair>& pairs) const;

  /// The same for the pairs of a body that is no member.
  void find_pairs_of(std::uint32_t body, const Proxy& proxy, std::vector<BodyPair>& pairs) const;

 private:
  struct Member {
    Aabb box;
    std::uint32_t body = 0;
    bool moves = false;
    bool loose = true;  ///< The tree does not hold it.

    [[nodiscard]] bool meets(const Aabb& other, bool other_moves) const {
      return (moves || other_moves) && box.overlaps(other);
    }
  };

  void rebuild();
  void find_in_tree(const Member& seeker, std::vector<BodyPair>& pairs) const;

  std::vector<Member> members_;
  std::vector<std::uint32_t> loose_;  ///< Into `members_`.
  std::vector<double> strides_;       ///< m: how far each box went in the last update.
  std::vector<Aabb> rooms_;
  Bvh tree_;
  bool has_tree_ = false;
  Workspaces<std::vector<BodyPair>> near_;  ///< For each chunk: members whose rooms overlap.
};

}  // namespace stiction
