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

/// The quotient, or the nearer of 0 and 1. A NaN gives 0.
STICTION_INLINE double clamped(double above, double below) {
  return smaller(larger(above / below, 0.0), 1.0);
}

/// From the edge along `v` at the origin to the edge along `u` at `w`.
STICTION_INLINE Vec3 between_edges(const Vec3& w, const Vec3& u, const Vec3& v) {
  const double uu = dot(u, u);
  const double uv = dot(u, v);
  const double vv = dot(v, v);
  const double uw = dot(u, w);
  const double vw = dot(v, w);
  const double t = clamped(clamped(uv * vw - vv * uw, uu * vv - uv * uv) * uv + vw, vv);
  return w + u * clamped(t * uv - uw, uu) - v * t;
}

/// To `w` from the border of the triangle with corners at the origin, `u` and `v`.
STICTION_INLINE Vec3 from_border(const Vec3& w, const Vec3& u, const Vec3& v) {
  const auto from_edge = [](const Vec3& point, const Vec3& edge) __attribute__((always_inline)) {
    return point - edge * clamped(dot(point, edge), dot(edge, edge));
  };
  const std::array<Vec3, 3> lines{from_edge(w, u), from_edge(w, v), from_edge(w - u, v - u)};
  const double first = norm_squared(lines[0]);
  const double second = norm_squared(lines[1]);
  const auto last = static_cast<int>(norm_squared(lines[2]) < smaller(first, second));
  return lines[2 * last + (1 - last) * static_cast<int>(second < first)];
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
    const std::uint32_t met = carried_pairs(a, b) & meeting_pairs(tree.vertex_boxes, a, b);
    std::uint32_t chosen = 0;
    for (std::uint32_t bits = met & 0x1ffU; bits != 0; bits &= bits - 1) {
      const std::uint32_t bit = lowest_bit(bits);
      const std::uint32_t i = bit / 3;
      const std::uint32_t j = bit % 3;
      const std::array corners{a.corners[i], a.corners[(i + 1) % 3], b.corners[j],
                               b.corners[(j + 1) % 3]};
      if (may_near<PairKind::edge_edge>(corners)) chosen |= 1U << bit;
    }
    for (std::uint32_t bits = met & ~0x1ffU; bits != 0; bits &= bits - 1) {
      const std::uint32_t bit = lowest_bit(bits);
      const std::uint32_t vertex = (bit < 12 ? a : b).corners[bit % 3];
      const std::array<std::uint32_t, 3>& face = (bit < 12 ? b : a).corners;
      if (may_near<PairKind::vertex_face>({vertex, face[0], face[1], face[2]})) chosen |= 1U << bit;
    }
    choices[index] = chosen;
    counts[index] = count_bits(chosen);
  }

  /// Tries the line between the closest points at half time. Any line is safe to try, so this one
  /// is found roughly.
  template <PairKind Kind>
  [[nodiscard]] STICTION_INLINE bool may_near(const std::array<std::uint32_t, 4>& corners) const {
    const std::array<Vec3, 4> start = corner_positions(from, corners);
    const std::array<Vec3, 4> end = corner_positions(to, corners);
    const double reach =
        margin + clearance(surface.vertices[corners[0]], surface.vertices[corners[3]]);
    const auto parts = [&](const Vec3& way) __attribute__((always_inline)) {
      const double least =
          smaller(separation_along(Kind, way, start), separation_along(Kind, way, end));
      return least * std::abs(least) > reach * reach * norm_squared(way);
    };
    const auto middle = [&](int i, int j) __attribute__((always_inline)) {
      return start[i] - start[j] + (end[i] - end[j]);
    };
    if constexpr (Kind == PairKind::edge_edge) {
      if (parts(between_edges(middle(0, 2), middle(1, 0), middle(3, 2)))) return false;
    } else {
      const Vec3 w = middle(0, 1);
      const Vec3 u = middle(2, 1);
      const Vec3 v = middle(3, 1);
      const Vec3 normal = cross(u, v);
      if (parts(from_border(w, u, v)) || parts(normal * std::copysign(1.0, dot(normal, w))))
        return false;
    }
    return surface.may_meet(Kind, corners);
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
