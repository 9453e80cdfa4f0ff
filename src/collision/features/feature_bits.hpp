// Two carriers a and b have fifteen pairs of features, and a set of them is a set of bits: 3 i + j
// for edge i of a and edge j of b, 9 + i for corner i of a and b's face, and 12 + j the other way.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/carriers.hpp"
#include "collision/features/moving_box.hpp"

namespace stiction::feature_bits {

constexpr std::uint32_t edge_pairs = 0x1ff;

STICTION_INLINE FeaturePair pair_at(const Carrier& a, const Carrier& b, std::uint32_t bit) {
  if (bit >= 12) return FeaturePair::of(PairKind::vertex_face, b.corners[bit - 12], a.face);
  if (bit >= 9) return FeaturePair::of(PairKind::vertex_face, a.corners[bit - 9], b.face);
  const std::uint32_t p = a.edges[bit / 3];
  const std::uint32_t q = b.edges[bit % 3];
  return FeaturePair::of(PairKind::edge_edge, p < q ? p : q, p < q ? q : p);
}

/// As SurfaceView::corners, except that two edges, and the ends of each, may come in either order.
template <PairKind Kind>
STICTION_INLINE std::array<std::uint32_t, 4> corners_at(const Carrier& a, const Carrier& b,
                                                        std::uint32_t bit) {
  if constexpr (Kind == PairKind::edge_edge) {
    const std::uint32_t i = bit / 3;
    const std::uint32_t j = bit % 3;
    return {a.corners[i], a.corners[(i + 1) % 3], b.corners[j], b.corners[(j + 1) % 3]};
  } else {
    const std::array<std::uint32_t, 3>& face = (bit < 12 ? b : a).corners;
    return {(bit < 12 ? a : b).corners[bit % 3], face[0], face[1], face[2]};
  }
}

/// Three bytes, one for each corner of b: the sides that part its box from that of a corner of a,
/// and whether they are different vertices. What holds for two features is the AND over their
/// corners, so all fifteen pairs are tested with a few instructions and no branch.
struct CornerRow {
  static constexpr std::uint32_t distinct = 8;
  std::uint32_t bytes = 0;

  STICTION_INLINE CornerRow operator&(CornerRow b) const { return {bytes & b.bytes}; }
  /// Each byte gives way to the next corner's.
  [[nodiscard]] STICTION_INLINE CornerRow turned() const {
    return {bytes >> 8U | (bytes & 0xffU) << 16U};
  }
  /// A bit for each byte that is distinct and not parted.
  [[nodiscard]] STICTION_INLINE std::uint32_t near() const {
    const std::uint32_t unparted = ~((bytes & 0x777777U) + 0x7f7f7fU) >> 4U;
    return (bytes & unparted & distinct * 0x010101U) * 0x020408U >> 20U & 7U;
  }
};

/// The pairs that share no vertex, and whose boxes meet. For corner i of a and corner j of b,
/// short_of(i, j) is that of their boxes, and differ(i, j) tells whether they are two vertices.
template <class Short, class Differ>
STICTION_INLINE std::uint32_t meeting_pairs(const Short& short_of, const Differ& differ) {
  const auto byte = [&](int i, int j) __attribute__((always_inline)) {
    return MovingBox::parting_sides(short_of(i, j)) | (differ(i, j) ? CornerRow::distinct : 0);
  };
  const auto row = [&](int i) __attribute__((always_inline)) {
    return CornerRow{byte(i, 0) | byte(i, 1) << 8U | byte(i, 2) << 16U};
  };
  const CornerRow p = row(0);
  const CornerRow q = row(1);
  const CornerRow r = row(2);
  const CornerRow p_edges = p & p.turned();
  const CornerRow q_edges = q & q.turned();
  const CornerRow r_edges = r & r.turned();
  const auto face = [](CornerRow edges) __attribute__((always_inline)) {
    return edges.bytes & edges.bytes >> 8U & 0xffU;
  };
  const CornerRow faces{face(p_edges) | face(q_edges) << 8U | face(r_edges) << 16U};
  return (p_edges & q_edges).near() | (q_edges & r_edges).near() << 3U |
         (r_edges & p_edges).near() << 6U | faces.near() << 9U | (p & q & r).near() << 12U;
}

STICTION_INLINE bool is_sphere(const Carrier& a) {
  return a.corners[0] == a.corners[1] && a.corners[0] == a.corners[2];
}

/// The pairs whose features both carry.
STICTION_INLINE std::uint32_t carried_pairs(const Carrier& a, const Carrier& b) {
  const std::uint32_t rows = (a.sides & 1U) | (a.sides & 2U) << 2U | (a.sides & 4U) << 4U;
  const std::uint32_t of_a = b.face == no_feature ? 0 : a.points;
  const std::uint32_t of_b = a.face == no_feature ? 0 : b.points;
  if (is_sphere(a) && is_sphere(b) && of_a != 0 && of_b != 0) {
    return a.corners[0] < b.corners[0] ? of_a << 9U : of_b << 12U;
  }
  return rows * b.sides | of_a << 9U | of_b << 12U;
}

}  // namespace stiction::feature_bits
