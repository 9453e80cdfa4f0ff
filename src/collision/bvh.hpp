// A four-way tree of boxes. A node holds its children's boxes side by side, in single precision,
// so that one comparison tests all four.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/aabb.hpp"

namespace stiction {

using Float4 = float __attribute__((vector_size(16)));
using Mask4 = std::int32_t __attribute__((vector_size(16)));

/// Bit i is set where lane i of a comparison holds.
STICTION_INLINE unsigned lanes_set(Mask4 mask) {
#ifdef __SSE__
  return static_cast<unsigned>(__builtin_ia32_movmskps(std::bit_cast<Float4>(mask)));
#else
  const Mask4 bits = mask & Mask4{1, 2, 4, 8};
  return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

class Bvh {
 public:
  /// The boxes must be finite. Memory is kept from one build to the next.
  void build(std::span<const Aabb> boxes);

  /// Calls `visit(index)` for each box that overlaps `box`, in an order that the build fixes.
  template <class Visit>
  void query(const Aabb& box, Visit&& visit) const {
    const Rounded probe = rounded(box);
    walk(
        [&probe](const Node& node) {
          return (node.low.x <= probe.high.x) & (node.high.x >= probe.low.x) &
                 (node.low.y <= probe.high.y) & (node.high.y >= probe.low.y) &
                 (node.low.z <= probe.high.z) & (node.high.z >= probe.low.z);
        },
        [&](std::uint32_t index) {
          if (boxes_[index].overlaps(box)) {
            visit(index);
          }
        });
  }

  /// The children's boxes are relative to `origin()`.
  struct Node {
    Vec3Of<Float4> low;
    Vec3Of<Float4> high;
    std::array<std::uint32_t, 4> child{};  ///< A node, or for a leaf the index of a box.
    unsigned used = 0;                     ///< A bit for each child.
    unsigned leaves = 0;                   ///< A bit for each child that is a leaf.
  };

  /// Descends into the lanes that `enter(node)` returns, and visits the leaves among them.
  template <class Enter, class Visit>
  void walk(Enter&& enter, Visit&& visit) const {
    std::array<std::uint32_t, 3 * max_depth + 1> stack;  // NOLINT(*-member-init): a hot path
    stack[0] = 0;
    for (std::size_t top = nodes_.empty() ? 0 : 1; top > 0;) {
      const Node& node = nodes_[stack[--top]];
      const unsigned hits = lanes_set(enter(node)) & node.used;
      for (unsigned inner = hits & ~node.leaves; inner != 0; inner &= inner - 1) {
        stack[top++] = node.child[std::countr_zero(inner)];
      }
      for (unsigned leaves = hits & node.leaves; leaves != 0; leaves &= leaves - 1) {
        visit(node.child[std::countr_zero(leaves)]);
      }
    }
  }

  [[nodiscard]] const Vec3& origin() const { return origin_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

 private:
  static constexpr std::size_t max_depth = 48;

  struct Item {
    Vec3Of<float> center;
    std::uint32_t index = 0;
  };

  struct Rounded {
    Vec3Of<float> low;
    Vec3Of<float> high;
  };

  /// Rounding is monotonic, so boxes that overlap still do.
  [[nodiscard]] Rounded rounded(const Aabb& box) const {
    const auto narrow = [](const Vec3& v) {
      return Vec3Of<float>{static_cast<float>(v.x), static_cast<float>(v.y),
                           static_cast<float>(v.z)};
    };
    return {narrow(box.low - origin_), narrow(box.high - origin_)};
  }

  static std::size_t split(std::span<Item> items, bool evenly);
  Aabb build_node(std::span<Item> items, std::size_t depth);

  Vec3 origin_;
  std::vector<Node> nodes_;
  std::vector<Aabb> boxes_;
  std::vector<Item> items_;
};

}  // namespace stiction
