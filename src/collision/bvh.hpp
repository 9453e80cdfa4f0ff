// A four-way tree of boxes. A node holds its children's boxes side by side, in single precision,
// so that one comparison tests all four.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/aabb.hpp"
#include "math/pack.hpp"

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

STICTION_INLINE Float4 magnitudes(Float4 values) {
  return std::bit_cast<Float4>(std::bit_cast<Mask4>(values) & 0x7fffffff);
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

  /// The same for a box that moves by `travel`. It may also visit boxes that are only just missed.
  template <class Visit>
  void query(const Aabb& box, const Vec3& travel, Visit&& visit) const {
    walk(sweep_of(box, travel), visit);
  }

  /// The space between two parallel planes.
  struct Slab {
    Vec3 normal;  ///< Unit.
    double middle = 0;
    double half_width = 0;
  };

  /// The same for something inside the box that also starts inside every slab.
  template <std::size_t Count, class Visit>
  void query(const Aabb& box, const Vec3& travel, const std::array<Slab, Count>& slabs,
             Visit&& visit) const {
    const Sweep sweep = sweep_of(box, travel);
    // The slabs take longer to set up than a small tree takes to search.
    if (nodes_.empty() || (lanes_set(sweep(nodes_[0])) & nodes_[0].used) == 0) return;
    std::array<SlabTest, Count> tests;
    for (std::size_t i = 0; i < Count; ++i) {
      tests[i] = slab_test_of(slabs[i], travel);
    }
    walk(
        [&](const Node& node) {
          Mask4 hits = sweep(node);
          for (const SlabTest& test : tests) {
            hits &= test(node);
          }
          return hits;
        },
        visit);
  }

  /// Whether a moving box's query would find anything, or else a cluster of boxes no larger than
  /// `box`.
  [[nodiscard]] bool nears(const Aabb& box, const Vec3& travel) const;

  /// Visits the boxes of every cluster that passes `test(box)`, as do the clusters that hold it.
  template <class Test, class Visit>
  void descend(Test&& test, Visit&& visit) const {
    walk(
        [&](const Node& node) {
          Mask4 passed = Mask4{} - 1;
          for (unsigned inner = node.used & ~node.leaves; inner != 0; inner &= inner - 1) {
            const int lane = std::countr_zero(inner);
            passed[lane] = test(box_of(node, lane)) ? -1 : 0;
          }
          return passed;
        },
        visit);
  }

 private:
  static constexpr std::size_t max_depth = 48;

  /// The children's boxes are relative to `origin_`.
  struct Node {
    Vec3Of<Float4> low;
    Vec3Of<Float4> high;
    std::array<std::uint32_t, 4> child{};  ///< A node, or for a leaf the index of a box.
    unsigned used = 0;                     ///< A bit for each child.
    unsigned leaves = 0;                   ///< A bit for each child that is a leaf.
  };

  struct Rounded {
    Vec3Of<float> low;
    Vec3Of<float> high;
  };

  /// Tests whether the times at which a moving box overlaps a child along each axis have any in
  /// common.
  struct Sweep {
    Rounded box;
    Vec3Of<float> slowness;

    STICTION_INLINE Mask4 operator()(const Node& node) const {
      Float4 enter{};
      Float4 leave = enter + 1;
      const auto narrow = [&](Float4 p, Float4 q) {
        const Float4 early = p < q ? p : q;
        const Float4 late = p > q ? p : q;
        enter = enter > early ? enter : early;
        leave = leave < late ? leave : late;
      };
      narrow((node.low.x - box.high.x) * slowness.x, (node.high.x - box.low.x) * slowness.x);
      narrow((node.low.y - box.high.y) * slowness.y, (node.high.y - box.low.y) * slowness.y);
      narrow((node.low.z - box.high.z) * slowness.z, (node.high.z - box.low.z) * slowness.z);
      return enter <= leave;
    }
  };

  [[nodiscard]] Sweep sweep_of(const Aabb& box, const Vec3& travel) const {
    const double rounding = rounding_ + 1e-6 * largest(abs(travel));
    const Float4 way{static_cast<float>(travel.x), static_cast<float>(travel.y),
                     static_cast<float>(travel.z), 1};
    const auto least = splat<Float4>(1e-3 * rounding);
    const Float4 slowness = 1 / (magnitudes(way) > least ? way : least);
    return {rounded(box.grown(rounding)), {slowness[0], slowness[1], slowness[2]}};
  }

  struct SlabTest {
    Vec3Of<Float4> up;
    Vec3Of<Float4> spread;
    float twice_middle = 0;
    float width = 0;

    STICTION_INLINE Mask4 operator()(const Node& node) const {
      const Float4 offset = dot(up, node.low + node.high) - twice_middle;
      const Float4 reach = dot(spread, node.high - node.low) + width;
      return (offset <= reach) & (-offset <= reach);
    }
  };

  [[nodiscard]] SlabTest slab_test_of(const Slab& slab, const Vec3& travel) const {
    const Vec3Of<Float4> up{splat<Float4>(slab.normal.x), splat<Float4>(slab.normal.y),
                            splat<Float4>(slab.normal.z)};
    const double rise = dot(slab.normal, travel);
    return {
        up,
        {magnitudes(up.x), magnitudes(up.y), magnitudes(up.z)},
        static_cast<float>(2 * (slab.middle - dot(slab.normal, origin_)) + rise),
        static_cast<float>((2 * slab.half_width + std::abs(rise)) * (1 + 1e-6) + 8 * rounding_)};
  }

  [[nodiscard]] Aabb box_of(const Node& node, int lane) const {
    return Aabb{origin_ + Vec3{node.low.x[lane], node.low.y[lane], node.low.z[lane]},
                origin_ + Vec3{node.high.x[lane], node.high.y[lane], node.high.z[lane]}}
        .grown(rounding_);
  }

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

  struct Item {
    Vec3Of<float> center;
    std::uint32_t index = 0;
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
  double rounding_ = 1;  ///< More than single precision can move any face of a box.
  std::vector<Node> nodes_;
  std::vector<Aabb> boxes_;
  std::vector<Item> items_;
};

}  // namespace stiction
