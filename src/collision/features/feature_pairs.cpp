#include "collision/features/feature_pairs.hpp"

#include "collision/features/pair_path.hpp"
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

STICTION_INLINE CornerRow corner_row(Reads<MovingBox> boxes, std::uint32_t vertex,
                                     const Carrier& b) {
  const auto byte = [&](std::uint32_t other) __attribute__((always_inline)) {
    return boxes[vertex].parting_sides(boxes[other]) |
           static_cast<std::uint32_t>(vertex != other) * CornerRow::distinct;
  };
  return {byte(b.corners[0]) | byte(b.corners[1]) << 8U | byte(b.corners[2]) << 16U};
}

/// The pairs that share no vertex, and whose boxes meet.
STICTION_INLINE std::uint32_t meeting_pairs(Reads<MovingBox> boxes, const Carrier& a,
                                            const Carrier& b) {
  const CornerRow p = corner_row(boxes, a.corners[0], b);
  const CornerRow q = corner_row(boxes, a.corners[1], b);
  const CornerRow r = corner_row(boxes, a.corners[2], b);
  const CornerRow p_edges = p & p.turned();
  const CornerRow q_edges = q & q.turned();
  const CornerRow r_edges = r & r.turned();
  const auto face = [](CornerRow edges) { return edges.bytes & edges.bytes >> 8U & 0xffU; };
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
    const std::uint32_t met = carried_pairs(a, b) & meeting_pairs(tree.vertex_boxes, a, b);
    for (std::uint32_t bits = met; bits != 0; bits &= bits - 1) {
      const std::uint32_t bit = lowest_bit(bits);
      const FeaturePair pair = pair_at(a, b, bit);
      if (!may_near(pair.kind(), surface.corners(pair))) continue;
      chosen |= 1U << bit;
      ++count;
    }
    choices[index] = chosen;
    counts[index] = count;
  }

  [[nodiscard]] STICTION_INLINE bool may_near(PairKind kind,
                                              const std::array<std::uint32_t, 4>& corners) const {
    const std::array<Vec3, 4> start = corner_positions(from, corners);
    const std::array<Vec3, 4> end = corner_positions(to, corners);
    const double reach =
        clearance(surface.vertices[corners[0]], surface.vertices[corners[3]]) + margin;
    const auto parted_along = [&](const Vec3& direction) __attribute__((always_inline)) {
      const double least =
          smaller(separation_along(kind, direction, start), separation_along(kind, direction, end));
      return least > 0 && least * least > reach * reach * norm_squared(direction);
    };
    // The line between the centres parts most neighbours in a mesh.
    const Vec3 far = end[0] - end[2] + (end[0] - end[3]);
    const Vec3 second = end[1] - end[0];
    if (parted_along(kind == PairKind::edge_edge ? far + second : far - second)) return false;
    const Proximity closest = proximity(kind, end);
    const bool near = closest.distance <= reach;
    if ((!near && parted_along(closest.normal)) || !surface.may_meet(kind, corners)) return false;
    return near || PairPath(kind, start, end).time_above(reach, 1.1 * reach, 0, 2) < 1;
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
