// Every body's surface as vertices, edges and triangles, for methods that move vertices on straight
// lines. A sphere is one vertex with a radius, and a capsule one edge; each is also a triangle with
// repeated corners, so that two kinds of pair cover all finite shapes.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "math/vec3.hpp"

namespace stiction {

constexpr std::uint32_t no_body = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t several_bodies = no_body - 1;

/// All the vertices of one edge or triangle have the same body, `radius`, `core` and `offset`.
struct SurfaceVertex {
  std::uint32_t body = 0;  ///< An index into the state.
  /// A feature with this vertex makes no pair with that body: the vertex is bonded to it, or they
  /// started crossed. For `several_bodies`, see FeatureSurface::ignored.
  std::uint32_t ignores = no_body;
  double radius = 0;   ///< m: of a sphere or a capsule, or half a cloth's thickness.
  double core = 0;     ///< m: the part of the radius that nothing ever enters.
  double offset = 0;   ///< m: the least room that a solver aims to leave outside the core.
  bool held = false;   ///< No force moves it.
  bool rigid = false;  ///< Its body does not deform.
  /// m: the most clearance from its own body, where the mesh is finer than the body is thick.
  double own_clearance = std::numeric_limits<double>::infinity();
};

/// A half-space, by a vertex on it and one that lies along its normal. Those two make no pair.
struct SurfacePlane {
  std::uint32_t origin = 0;
  std::uint32_t tip = 0;
};

STICTION_INLINE constexpr std::uint64_t joined_key(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32U | low;
}

struct FeatureSurface {
  /// The vertices of soft bodies and cloth come first, all of them, in the state's order.
  std::vector<SurfaceVertex> vertices;
  /// Sorted: the vertices that make pairs, which inner ones and a plane's do not.
  std::vector<std::uint32_t> points;
  std::vector<std::array<std::uint32_t, 2>> edges;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<SurfacePlane> planes;
  std::vector<std::uint64_t> apart;  ///< Sorted: a << 32 | b, for bodies a < b that never collide.
  /// Sorted: vertex << 32 | body, for the vertices that ignore several bodies.
  std::vector<std::uint64_t> ignored;
};

enum class PairKind : std::uint8_t { vertex_face, edge_edge, vertex_plane };

/// A vertex and a triangle, two edges with `first` below `second`, or a vertex and a plane.
struct FeaturePair {
  std::uint64_t key = 0;

  STICTION_INLINE static constexpr FeaturePair of(PairKind kind, std::uint32_t first,
                                                  std::uint32_t second) {
    return {static_cast<std::uint64_t>(kind) << 62U | std::uint64_t{first} << 31U | second};
  }
  [[nodiscard]] STICTION_INLINE constexpr PairKind kind() const {
    return static_cast<PairKind>(key >> 62U);
  }
  [[nodiscard]] STICTION_INLINE constexpr std::uint32_t first() const {
    return key >> 31U & 0x7fffffffU;
  }
  [[nodiscard]] STICTION_INLINE constexpr std::uint32_t second() const { return key & 0x7fffffffU; }
};

/// m: the distance that a solver aims to keep between two features. A cloth's thickness is room
/// enough, but the radius of a sphere or a capsule is solid.
STICTION_INLINE constexpr double clearance(const SurfaceVertex& a, const SurfaceVertex& b) {
  const double least = (a.rigid ? a.radius : 0) + (b.rigid ? b.radius : 0) +
                       (a.offset < b.offset ? a.offset : b.offset);
  const double usual = a.radius + b.radius > least ? a.radius + b.radius : least;
  const double own = a.own_clearance < b.own_clearance ? a.own_clearance : b.own_clearance;
  return a.body == b.body && own < usual ? own : usual;
}

}  // namespace stiction
