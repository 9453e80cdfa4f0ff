// A FeatureSurface as kernels see it.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/surface.hpp"
#include "exec/buffer.hpp"
#include "exec/search.hpp"

namespace stiction {

struct SurfaceView {
  Reads<SurfaceVertex> vertices;
  Reads<std::uint32_t> points;
  Reads<std::array<std::uint32_t, 2>> edges;
  Reads<std::array<std::uint32_t, 3>> triangles;
  Reads<SurfacePlane> planes;
  Reads<std::uint64_t> apart;
  Reads<std::uint64_t> ignored;

  /// {v, t0, t1, t2}, {a0, a1, b0, b1} or {v, origin, tip, tip}. So the first is always on the
  /// pair's first feature, and the last on its second.
  [[nodiscard]] STICTION_INLINE std::array<std::uint32_t, 4> corners(FeaturePair pair) const {
    if (pair.kind() == PairKind::vertex_face) {
      const std::array<std::uint32_t, 3>& face = triangles[pair.second()];
      return {pair.first(), face[0], face[1], face[2]};
    }
    if (pair.kind() == PairKind::edge_edge) {
      const std::array<std::uint32_t, 2>& a = edges[pair.first()];
      const std::array<std::uint32_t, 2>& b = edges[pair.second()];
      return {a[0], a[1], b[0], b[1]};
    }
    const SurfacePlane& plane = planes[pair.second()];
    return {pair.first(), plane.origin, plane.tip, plane.tip};
  }

  /// Whether the features with these corners may collide, if they share no vertex.
  [[nodiscard]] STICTION_INLINE bool may_meet(PairKind kind,
                                              const std::array<std::uint32_t, 4>& corners) const {
    const std::uint32_t a = vertices[corners[0]].body;
    const std::uint32_t b = vertices[corners[3]].body;
    const int on_first = kind == PairKind::edge_edge ? 2 : 1;
    bool held = true;
    for (int i = 0; i < 4; ++i) {
      if (ignores(corners[i], i < on_first ? b : a)) return false;
      held = held && vertices[corners[i]].held;
    }
    if (held) return false;
    return a == b ? !vertices[corners[0]].rigid : !lists(apart, a < b ? a : b, a < b ? b : a);
  }

 private:
  [[nodiscard]] STICTION_INLINE bool ignores(std::uint32_t vertex, std::uint32_t body) const {
    const std::uint32_t one = vertices[vertex].ignores;
    return one == body || (one == several_bodies && lists(ignored, vertex, body));
  }

  STICTION_INLINE static bool lists(Reads<std::uint64_t> sorted, std::uint32_t high,
                                    std::uint32_t low) {
    const std::uint64_t key = joined_key(high, low);
    const std::size_t begin =
        count_leading(sorted.size(), [&](std::size_t at) { return sorted[at] < key; });
    return begin < sorted.size() && sorted[begin] == key;
  }
};

/// The positions of a pair's corners.
template <class Positions>
STICTION_INLINE std::array<Vec3, 4> corner_positions(const Positions& positions,
                                                     const std::array<std::uint32_t, 4>& corners) {
  return {positions[corners[0]], positions[corners[1]], positions[corners[2]],
          positions[corners[3]]};
}

}  // namespace stiction
