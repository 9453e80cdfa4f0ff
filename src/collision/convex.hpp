#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "collision/polytope.hpp"
#include "math/aabb.hpp"
#include "math/mat3.hpp"

namespace stiction {

/// A placed convex piece: a core, grown by `rounding`. A sphere's core is a point. A capsule's is
/// a segment, and with no rounding it stands for a mesh's edge.
struct Convex {
  enum class Kind : std::uint8_t { sphere, capsule, cylinder, box, hull, polygon };

  Kind kind = Kind::sphere;
  Vec3 center;
  Mat3 axes = Mat3::identity();  ///< Its rows are the piece's own axes.
  Vec3 half;                     ///< Of a box round the core, in its own axes.
  double rounding = 0;
  double reach = 0;                    ///< From the centre to the farthest point.
  const Polytope* polytope = nullptr;  ///< Of a box or a hull.
  std::span<const Vec3> corners;       ///< Of a polygon, already placed.

  [[nodiscard]] bool has_thin_core() const { return kind == Kind::sphere || kind == Kind::capsule; }

  [[nodiscard]] Vec3 place(const Vec3& own) const { return center + axes.transposed_times(own); }

  /// Of a box or a hull, along a direction in its own axes.
  [[nodiscard]] std::uint32_t farthest_vertex(const Vec3& own) const {
    return kind == Kind::box
               ? (own.x >= 0 ? 1U : 0U) + (own.y >= 0 ? 2U : 0U) + (own.z >= 0 ? 4U : 0U)
               : polytope->farthest(own);
  }

  /// The point of the core that lies farthest along `direction`.
  [[nodiscard]] Vec3 support(const Vec3& direction) const {
    if (has_thin_core()) {
      return center + axes.z * std::copysign(half.z, dot(axes.z, direction));
    }
    if (kind == Kind::polygon) {
      return corners[farthest_of(corners, direction)];
    }
    const Vec3 own = axes * direction;
    if (kind == Kind::cylinder) {
      const double radial = std::sqrt(own.x * own.x + own.y * own.y);
      const double scale = radial > 0 ? half.x / radial : 0;
      return place({own.x * scale, own.y * scale, std::copysign(half.z, own.z)});
    }
    return place(polytope->vertices()[farthest_vertex(own)]);
  }

  /// The least and greatest height of the whole piece along a unit direction.
  [[nodiscard]] double bottom(const Vec3& up) const { return dot(support(-up), up) - rounding; }
  [[nodiscard]] double top(const Vec3& up) const { return dot(support(up), up) + rounding; }

  /// A bound on `top` less the centre's height, in constant time.
  [[nodiscard]] double extent(const Vec3& up) const { return dot(abs(axes * up), half) + rounding; }

  [[nodiscard]] Aabb bounds() const {
    const Vec3 size = abs(axes.x) * half.x + abs(axes.y) * half.y + abs(axes.z) * half.z;
    return Aabb{center - size, center + size}.grown(rounding);
  }

  /// A bound on how far the surface advances when the piece turns about its centre.
  [[nodiscard]] double swing(const Vec3& turn) const {
    if (kind == Kind::sphere) {
      return 0;
    }
    const bool round = kind == Kind::capsule || kind == Kind::cylinder;
    return norm(round ? cross(turn, axes.z) : turn) * (reach - rounding);
  }

  [[nodiscard]] Convex shifted(const Vec3& by) const {
    Convex moved = *this;
    moved.center += by;
    return moved;
  }
};

/// It has no polytope yet.
[[nodiscard]] inline Convex box_round(const Aabb& box) {
  const Vec3 half = box.size() * 0.5;
  return {.kind = Convex::Kind::box, .center = box.center(), .half = half, .reach = norm(half)};
}

}  // namespace stiction
