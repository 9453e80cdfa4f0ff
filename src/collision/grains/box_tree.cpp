#include "collision/grains/box_tree.hpp"

#include <algorithm>

namespace stiction::grains {
namespace {

Vec3 finite_center(const Aabb& box) {
  constexpr Vec3 far{1e150, 1e150, 1e150};
  return Aabb{max(box.low, -far), min(box.high, far)}.center();
}

}  // namespace

void append_tree(std::span<BoxNode> leaves, std::vector<BoxNode>& nodes) {
  if (leaves.size() <= 1) {
    nodes.insert(nodes.end(), leaves.begin(), leaves.end());
    return;
  }
  BoxNode node{.span = static_cast<std::uint32_t>(2 * leaves.size() - 1)};
  Aabb centers;
  for (const BoxNode& leaf : leaves) {
    node.box.include(leaf.box);
    centers.include(finite_center(leaf.box));
  }
  nodes.push_back(node);
  const int axis = largest_axis(centers.size());
  const std::size_t half = leaves.size() / 2;
  std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                   [axis](const BoxNode& a, const BoxNode& b) {
                     const double lead = finite_center(a.box)[axis] - finite_center(b.box)[axis];
                     return lead != 0 ? lead < 0 : a.item < b.item;
                   });
  append_tree(leaves.first(half), nodes);
  append_tree(leaves.subspan(half), nodes);
}

}  // namespace stiction::grains
