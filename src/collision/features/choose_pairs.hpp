// The kernel that picks, for each pair of carriers, the pairs of features that may come near.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/carrier_tree.hpp"
#include "collision/features/feature_bits.hpp"
#include "collision/features/parting_line.hpp"
#include "exec/simd.hpp"

namespace stiction {

struct ChoosePairs {
  static constexpr std::size_t grain = 512;
  SurfaceView surface;
  CarrierTreeView tree;
  Reads<std::array<std::uint32_t, 2>> carrier_pairs;
  Reads<Vec3> from;
  Reads<Vec3> to;
  double margin;
  Writes<std::uint32_t> choices;  ///< As feature_bits.hpp sets them out.
  Writes<std::uint32_t> counts;

  STICTION_INLINE void operator()(std::size_t index) const {
    const Carrier& a = tree.carriers[carrier_pairs[index][0]];
    const Carrier& b = tree.carriers[carrier_pairs[index][1]];
    const std::uint32_t met =
        feature_bits::carried_pairs(a, b) &
        feature_bits::meeting_pairs(
            [&](int i, int j) {
              return tree.vertex_boxes[a.corners[i]].short_of(tree.vertex_boxes[b.corners[j]]);
            },
            [&](int i, int j) { return a.corners[i] != b.corners[j]; });
    choices[index] = near<PairKind::edge_edge>(a, b, met & feature_bits::edge_pairs) |
                     near<PairKind::vertex_face>(a, b, met & ~feature_bits::edge_pairs);
    counts[index] = count_bits(choices[index]);
  }

  [[nodiscard]] STICTION_INLINE double reach(const std::array<std::uint32_t, 4>& corners) const {
    return margin + clearance(surface.vertices[corners[0]], surface.vertices[corners[3]]);
  }

 private:
  template <PairKind Kind>
  [[nodiscard]] STICTION_INLINE std::uint32_t near(const Carrier& a, const Carrier& b,
                                                   std::uint32_t bits) const {
    std::uint32_t chosen = 0;
    for (; bits != 0; bits &= bits - 1) {
      const std::uint32_t bit = lowest_bit(bits);
      const std::array<std::uint32_t, 4> corners = feature_bits::corners_at<Kind>(a, b, bit);
      const bool parted = parting_line::parts<Kind>(corner_positions(from, corners),
                                                    corner_positions(to, corners), reach(corners));
      if (!parted && surface.may_meet(Kind, corners)) chosen |= 1U << bit;
    }
    return chosen;
  }
};

STICTION_DECLARE_FOR_EACH_TARGET(void choose_pairs(const ChoosePairs& kernel, std::size_t begin,
                                                   std::size_t end))

}  // namespace stiction
