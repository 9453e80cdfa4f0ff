// A linear BVH: the carriers in the order of a Hilbert curve, grouped eight at a time, level upon
// level. Its shape follows from the count alone, so there are no links to build or to chase.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "collision/features/moving_box.hpp"
#include "collision/features/surface_view.hpp"

namespace stiction {

/// A bit for each of a leaf's carriers that has a vertex, and that has an edge.
struct LeafLoad {
  std::uint8_t points = 0;
  std::uint8_t sides = 0;
};

struct CarrierTreeView {
  Reads<Carrier> carriers;  ///< Leaf i holds those from 8 i on.
  Reads<LeafLoad> loads;
  Reads<MovingBox> vertex_boxes;
  Reads<BoxNode> nodes;                          ///< The leaves come first.
  std::array<std::uint32_t, 13> level_starts{};  ///< Into `nodes`.
  std::uint32_t levels = 0;                      ///< At least two.
  std::uint32_t moving_leaves = 0;               ///< The leaves after these are all held.
};

class CarrierTree {
 public:
  explicit CarrierTree(Executor& executor);

  void set_surface(const FeatureSurface& surface);
  [[nodiscard]] bool any_moves() const { return moving_ > 0; }

  /// Any order gives the same pairs, but a stale one finds them slowly.
  void order(const SurfaceView& surface, Reads<Vec3> positions);
  /// m: of a carrier that moves, when they were last put in order.
  [[nodiscard]] double typical_size() const { return typical_size_; }

  /// The boxes of features that come within their clearance and `margin` then meet. With a margin,
  /// so do all that would meet with none on another path that stays within that margin of this one.
  void fit(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to, double margin);
  [[nodiscard]] CarrierTreeView view() const;

  struct Origins {
    Vec3 start;
    Vec3 end;
    STICTION_INLINE Origins operator+(const Origins& b) const {
      return {start + b.start, end + b.end};
    }
  };

 private:
  Executor& executor_;
  std::vector<Carrier> listed_;
  Buffer<Carrier> unordered_;
  Buffer<Carrier> carriers_;
  Buffer<LeafLoad> loads_;
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint32_t> order_;
  Buffer<Origins> origins_;
  Buffer<MovingBox> vertex_boxes_;
  Buffer<BoxNode> nodes_;
  std::array<std::uint32_t, 13> level_starts_{};
  std::uint32_t levels_ = 0;
  std::uint32_t moving_ = 0;
  double largest_offset_ = 0;  ///< Of a vertex that moves. No pair's is larger.
  double typical_size_ = 0;
};

}  // namespace stiction
