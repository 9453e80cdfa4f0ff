#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/bvh.hpp"
#include "collision/convex.hpp"
#include "geometry/shape.hpp"

namespace stiction {

/// A surface as small convex polygons, each of which knows how the surface goes on past its sides.
struct PolygonMesh {
  static constexpr std::uint32_t most_corners = 8;

  /// As seen from the front. A rim has no neighbour, or several.
  enum class Fold : std::uint8_t { flat, ridge, valley, rim };

  /// From one corner of a polygon to the next.
  struct Side {
    Vec3 inward;       ///< Unit, at right angles to the side and in the polygon.
    Vec3 wing;         ///< The same in the neighbour. At a rim it is `inward`.
    double width = 0;  ///< m: how far the neighbour can be trusted to reach.
    std::uint32_t vertex = 0;
    Fold fold = Fold::rim;
    bool sharp = false;      ///< Something can touch it without touching a face beside it.
    bool owns_edge = false;  ///< One side of each sharp edge has this.
    bool owns_tip = false;   ///< One side that starts at each tip has this.
  };

  struct Polygon {
    Vec3 normal;
    double offset = 0;
    Vec3 center;
    double radius = 0;
    double spread = 0;  ///< Of a solid: the largest angle from the normal to one that an edge or a
                        ///< tip which it owns can have.
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] double height(const Vec3& point) const { return dot(normal, point) - offset; }
    [[nodiscard]] std::uint32_t end() const { return first + count; }
    [[nodiscard]] std::uint32_t next(std::uint32_t side) const {
      return side + 1 < end() ? side + 1 : first;
    }
  };

  struct Vertex {
    Vec3 outward;  ///< Not of unit length. On a sheet it points away from the spokes.
    std::uint32_t first_spoke = 0;
    std::uint32_t spoke_count = 0;
    std::uint32_t sharp_edges = 0;
    bool tip = false;  ///< It can touch a flat face alone.
  };

  /// Takes the surface to the parent's frame of `pose`.
  PolygonMesh(const Surface& surface, const Pose& pose);

  [[nodiscard]] std::span<const Vec3> corners_of(const Polygon& polygon) const {
    return {corners.data() + polygon.first, polygon.count};
  }

  /// The unit directions of the edges that leave a vertex.
  [[nodiscard]] std::span<const Vec3> spokes_of(std::uint32_t vertex) const {
    return {spokes.data() + vertices[vertex].first_spoke, vertices[vertex].spoke_count};
  }

  /// The spoke that rises most along `up`. The vertex is a peak if even that one does not rise.
  [[nodiscard]] const Vec3& steepest_spoke(std::uint32_t vertex, const Vec3& up) const {
    return spokes_of(vertex)[farthest_of(spokes_of(vertex), up)];
  }

  /// The normal of the neighbour across a side, turned as `normal` is.
  [[nodiscard]] static Vec3 normal_beyond(const Side& side, const Vec3& normal) {
    return side.inward * dot(normal, side.wing) - normal * dot(side.inward, side.wing);
  }

  /// A direction, not of unit length, from which a sharp edge can be touched.
  [[nodiscard]] Vec3 outward(const Polygon& polygon, const Side& side) const {
    const Vec3 away = -(side.inward + side.wing);
    return solid ? away + polygon.normal + normal_beyond(side, polygon.normal) : away;
  }

  bool solid = false;
  bool closed = true;
  std::vector<Polygon> polygons;
  std::vector<Vec3> corners;  ///< Anticlockwise about each polygon's normal.
  std::vector<Side> sides;    ///< One for each corner.
  std::vector<Vertex> vertices;
  std::vector<Vec3> spokes;
  std::vector<Vec3> tips;
  Aabb bounds;
  Bvh tree;  ///< Over the polygons.
};

}  // namespace stiction
