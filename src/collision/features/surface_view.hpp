// A FeatureSurface as kernels see it.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/surface.hpp"
#include "exec/buffer.hpp"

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
};

/// The positions of a pair's corners.
template <class Positions>
STICTION_INLINE std::array<Vec3, 4> corner_positions(const Positions& positions,
                                                     const std::array<std::uint32_t, 4>& corners) {
  return {positions[corners[0]], positions[corners[1]], positions[corners[2]],
          positions[corners[3]]};
}

}  // namespace stiction
