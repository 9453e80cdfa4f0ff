#include "collision/features/feature_pairs.hpp"

#include "collision/features/pair_sweep.hpp"
#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

// Two carriers a and b have fifteen pairs of features, and a set of them is a set of bits: 3 i + j
// for edge i of a and edge j of b, 9 + i for corner i of a and b's face, and 12 + j the other way.

STICTION_INLINE FeaturePair pair_at(const Carrier& a, const Carrier& b, std::uint32_t bit) {
  if (bit >= 12) return FeaturePair::of(PairKind::vertex_face, b.corners[bit - 12], a.face);
  if (bit >= 9) return FeaturePair::of(PairKind::vertex_face, a.corners[bit - 9], b.face);
  const std::uint32_t p = a.edges[bit / 3];
  const std::uint32_t q = b.edges[bit % 3];
  return FeaturePair::of(PairKind::edge_edge, p < q ? p : q, p < q ? q : p);
}

STICTION_INLINE std::uint32_t bit_if(bool truth, std::uint32_t bit) {
  return static_cast<std::uint32_t>(truth) << bit;
}

STICTION_INLINE std::uint32_t carried_edges(const Carrier& a) {
  return bit_if(a.edges[0] != no_feature, 0) | bit_if(a.edges[1] != no_feature, 1) |
         bit_if(a.edges[2] != no_feature, 2);
}

/// Of a's corners, those that b has too.
STICTION_INLINE std::uint32_t shared_corners(const Carrier& a, const Carrier& b) {
  const auto shared = [&](std::uint32_t i) {
    return bit_if(a.corners[i] == b.corners[0], i) | bit_if(a.corners[i] == b.corners[1], i) |
           bit_if(a.corners[i] == b.corners[2], i);
  };
  return shared(0) | shared(1) | shared(2);
}

/// The pairs of edges that share no vertex.
STICTION_INLINE std::uint32_t unjoined_edges(const Carrier& a, const Carrier& b) {
  // Corner i ends the edges i and i - 1.
  const auto of_b = [&](std::uint32_t vertex) {
    return static_cast<std::uint32_t>(vertex == b.corners[0]) * 5U |
           static_cast<std::uint32_t>(vertex == b.corners[1]) * 3U |
           static_cast<std::uint32_t>(vertex == b.corners[2]) * 6U;
  };
  return ~(of_b(a.corners[0]) * 0101U | of_b(a.corners[1]) * 0011U | of_b(a.corners[2]) * 0110U);
}

STICTION_INLINE bool is_sphere(const Carrier& a) {
  return a.corners[0] == a.corners[1] && a.corners[0] == a.corners[2];
}

/// The pairs that both carry, and that share no vertex.
STICTION_INLINE std::uint32_t carried_pairs(const Carrier& a, const Carrier& b) {
  const std::uint32_t own = carried_edges(a);
  const std::uint32_t rows = (own & 1U) | (own & 2U) << 2U | (own & 4U) << 4U;
  const std::uint32_t edges = rows * carried_edges(b) & unjoined_edges(a, b);
  const std::uint32_t of_a = b.face == no_feature ? 0 : a.points & ~shared_corners(a, b);
  const std::uint32_t of_b = a.face == no_feature ? 0 : b.points & ~shared_corners(b, a);
  if (is_sphere(a) && is_sphere(b) && of_a != 0 && of_b != 0) {
    return a.corners[0] < b.corners[0] ? of_a << 9U : of_b << 12U;
  }
  return edges | of_a << 9U | of_b << 12U;
}

struct ChoosePairs {
  static constexpr std::size_t grain = 512;
  SurfaceView surface;
  CarrierTreeView tree;
  Reads<std::array<std::uint32_t, 2>> carrier_pairs;
  Reads<Vec3> from;
  Reads<Vec3> to;
  double margin;
  Writes<std::uint32_t> choices;
  Writes<std::uint32_t> counts;

  STICTION_INLINE void operator()(std::size_t index) const {
    const Carrier& a = tree.carriers[carrier_pairs[index][0]];
    const Carrier& b = tree.carriers[carrier_pairs[index][1]];
    std::uint32_t chosen = 0;
    std::uint32_t count = 0;
    for (std::uint32_t bits = carried_pairs(a, b); bits != 0; bits &= bits - 1) {
      const std::uint32_t bit = lowest_bit(bits);
      const FeaturePair pair = pair_at(a, b, bit);
      const std::array<std::uint32_t, 4> corners = surface.corners(pair);
      if (!boxes_meet(pair.kind(), corners) || !may_near(pair.kind(), corners)) continue;
      chosen |= 1U << bit;
      ++count;
    }
    choices[index] = chosen;
    counts[index] = count;
  }

  [[nodiscard]] STICTION_INLINE bool boxes_meet(PairKind kind,
                                                const std::array<std::uint32_t, 4>& at) const {
    const Reads<MovingBox>& boxes = tree.vertex_boxes;
    const bool edges = kind == PairKind::edge_edge;
    return (boxes[at[0]] | boxes[at[edges ? 1 : 0]])
        .meets(boxes[at[edges ? 2 : 1]] | boxes[at[2]] | boxes[at[3]]);
  }

  [[nodiscard]] STICTION_INLINE bool may_near(PairKind kind,
                                              const std::array<std::uint32_t, 4>& corners) const {
    const std::array<Vec3, 4> start = corner_positions(from, corners);
    const std::array<Vec3, 4> end = corner_positions(to, corners);
    const double reach = clearance(surface.vertices[corners[0]], surface.vertices[corners[3]]) +
                         margin + 2 * roundings_in_reach * distance_rounding(start, end);
    const auto parted_along = [&](const Vec3& direction) {
      const double least =
          lesser(separation_along(kind, direction, start), separation_along(kind, direction, end));
      return least > 0 && least * least > reach * reach * norm_squared(direction);
    };
    // The line between the centres parts most neighbours in a mesh.
    const Vec3 far = end[0] - end[2] + (end[0] - end[3]);
    const Vec3 second = end[1] - end[0];
    if (parted_along(kind == PairKind::edge_edge ? far + second : far - second)) return false;
    if (!surface.may_meet(kind, corners)) return false;
    const Proximity closest = proximity(kind, end);
    if (closest.distance <= reach) return true;
    return !parted_along(closest.normal) &&
           PairPath(kind, start, end).time_above(reach, 1.1 * reach, 0, 4) < 1;
  }
};

struct ListKeys {
  static constexpr std::size_t grain = 8192;
  Reads<Carrier> carriers;
  Reads<std::array<std::uint32_t, 2>> carrier_pairs;
  Reads<std::uint32_t> choices;
  Reads<std::uint32_t> starts;
  Writes<std::uint64_t> keys;

  STICTION_INLINE void operator()(std::size_t index) const {
    const std::array<std::uint32_t, 2>& pair = carrier_pairs[index];
    std::uint32_t at = starts[index];
    for (std::uint32_t bits = choices[index]; bits != 0; bits &= bits - 1) {
      keys[at++] = pair_at(carriers[pair[0]], carriers[pair[1]], lowest_bit(bits)).key;
    }
  }
};

}  // namespace

FeaturePairs::FeaturePairs(Executor& executor)
    : executor_(executor), choices_(executor), starts_(executor), keys_(executor) {}

void FeaturePairs::find(const SurfaceView& surface, const CarrierTreeView& tree,
                        Reads<std::array<std::uint32_t, 2>> carrier_pairs, Reads<Vec3> from,
                        Reads<Vec3> to, double margin) {
  choices_.resize(carrier_pairs.size());
  starts_.resize(carrier_pairs.size());
  launch(executor_, carrier_pairs.size(),
         ChoosePairs{surface, tree, carrier_pairs, from, to, margin, choices_, starts_});
  keys_.resize(exclusive_scan(executor_, starts_));
  if (keys_.empty()) return;
  launch(executor_, carrier_pairs.size(),
         ListKeys{tree.carriers, carrier_pairs, choices_, starts_, keys_});
  sort_by_key(executor_, keys_, {});
}

}  // namespace stiction
