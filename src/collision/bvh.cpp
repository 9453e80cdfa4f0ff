#include "collision/bvh.hpp"

#include <algorithm>

#include "exec/memory.hpp"

namespace stiction {

void Bvh::build(std::span<const Aabb> boxes) {
  boxes_.clear();
  nodes_.clear();
  items_.clear();
  reserve_with_room(boxes_, boxes.size());
  reserve_with_room(nodes_, boxes.size() / 2);  // A node has three children on average.
  reserve_with_room(items_, boxes.size());
  boxes_.assign(boxes.begin(), boxes.end());
  if (boxes.empty()) {
    return;
  }
  Aabb centers;
  for (const Aabb& box : boxes) {
    centers.include(box.center());
  }
  origin_ = centers.center();
  for (std::uint32_t index = 0; index < boxes.size(); ++index) {
    const Vec3 center = boxes[index].center();
    items_.push_back({rounded({center, center}).low, index});
  }
  const Aabb whole = build_node(items_, 0);
  rounding_ = 4e-7 * largest(whole.size()) + 1e-30;
}

bool Bvh::nears(const Aabb& box, const Vec3& travel) const {
  const Sweep sweep = sweep_of(box, travel);
  const Vec3 size = box.size();
  const auto girth = static_cast<float>(size.x + size.y + size.z) / 2;
  bool found = false;
  walk(
      [&](const Node& node) {
        const Mask4 hits = found ? Mask4{} : sweep(node);
        const Vec3Of<Float4> sizes = node.high - node.low;
        found =
            found || (lanes_set(hits & (sizes.x + sizes.y + sizes.z <= girth)) & node.used) != 0;
        return found ? Mask4{} : hits;
      },
      [&](std::uint32_t /*index*/) { found = true; });
  return found;
}

// Orders the items into two runs and returns the first one's length.
std::size_t Bvh::split(std::span<Item> items, bool evenly) {
  Aabb centers;
  for (const Item& item : items) {
    centers.include(Vec3{item.center.x, item.center.y, item.center.z});
  }
  const int axis = largest_axis(centers.size());
  std::size_t count = 0;
  if (!evenly) {
    const double middle = centers.center()[axis];
    for (Item& item : items) {  // A partition with no branch to mispredict.
      const bool below = item.center[axis] < middle;
      std::swap(item, items[count]);
      count += below ? 1 : 0;
    }
  }
  if (count == 0 || count == items.size()) {
    count = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count), items.end(),
                     [axis](const Item& a, const Item& b) {
                       return a.center[axis] != b.center[axis] ? a.center[axis] < b.center[axis]
                                                               : a.index < b.index;
                     });
  }
  return count;
}

Aabb Bvh::build_node(std::span<Item> items, std::size_t depth) {
  std::array<std::span<Item>, 4> runs{items};
  const std::size_t count = std::min(runs.size(), items.size());
  for (std::size_t made = 1; made < count; ++made) {
    std::span<Item>& longest = *std::max_element(
        runs.begin(), runs.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
    // Sixteen levels of even splits finish any tree, which bounds the depth.
    const std::size_t first = items.size() <= runs.size()
                                  ? 1
                                  : split(longest, depth + 17 >= max_depth || longest.size() <= 16);
    runs[made] = longest.subspan(first);
    longest = longest.first(first);
  }

  const std::size_t at = nodes_.size();
  nodes_.emplace_back();
  Node node;
  Aabb whole;
  for (unsigned lane = 0; lane < count; ++lane) {
    const bool leaf = runs[lane].size() == 1;
    node.child[lane] = leaf ? runs[lane][0].index : static_cast<std::uint32_t>(nodes_.size());
    node.used |= 1U << lane;
    node.leaves |= (leaf ? 1U : 0U) << lane;
    const Aabb box = leaf ? boxes_[node.child[lane]] : build_node(runs[lane], depth + 1);
    const Rounded narrow = rounded(box);
    for (int axis = 0; axis < 3; ++axis) {
      node.low[axis][lane] = narrow.low[axis];
      node.high[axis][lane] = narrow.high[axis];
    }
    whole.include(box);
  }
  nodes_[at] = node;
  return whole;
}

}  // namespace stiction
