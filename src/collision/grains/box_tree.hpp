// A binary tree of boxes that the host builds and kernels walk. Its nodes lie in the order of a
// depth-first walk, so a walk needs no stack.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exec/buffer.hpp"
#include "math/aabb.hpp"

namespace stiction::grains {

struct BoxNode {
  Aabb box;
  std::uint32_t item = 0;  ///< Of a leaf.
  std::uint32_t span = 1;  ///< This node and all those under it: 1 for a leaf.
};

/// Reorders the leaves, whose boxes may be infinite.
void append_tree(std::span<BoxNode> leaves, std::vector<BoxNode>& nodes);

template <class Visit>
STICTION_INLINE void for_each_overlap(Reads<BoxNode> tree, const Aabb& box, const Visit& visit) {
  for (std::size_t index = 0; index < tree.size();) {
    const BoxNode& node = tree[index];
    const bool overlaps = node.box.overlaps(box);
    if (overlaps && node.span == 1) visit(node.item);
    index += overlaps ? 1 : node.span;
  }
}

}  // namespace stiction::grains
