// Validated geometry. A shape is a flat list of parts, each placed in the shape's frame.
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "math/aabb.hpp"
#include "math/pose.hpp"

namespace stiction {

/// Everything behind the plane through the origin is solid.
struct Plane {
  Vec3 normal{0, 0, 1};
};

struct Sphere {
  double radius = 0;
};

struct Box {
  Vec3 half_size;
};

/// About z. `half_length` reaches the centre of a cap.
struct Capsule {
  double radius = 0;
  double half_length = 0;
};

/// About z.
struct Cylinder {
  double radius = 0;
  double half_length = 0;
};

/// A convex polyhedron whose coplanar triangles are merged into polygons.
struct ConvexHull {
  struct Face {
    Vec3 normal;        ///< Unit, outward.
    double offset = 0;  ///< dot(normal, a point of the face).
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  std::vector<Vec3> vertices;
  std::vector<Face> faces;
  std::vector<std::uint32_t> corners;  ///< Each face's vertices, anticlockwise seen from outside.
};

struct TriangleMesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// A welded mesh with no repeated or collapsed triangle, wound consistently where that is possible.
struct Surface {
  TriangleMesh mesh;
  /// It bounds a solid and faces outward. Otherwise it is a sheet, and both sides collide.
  bool solid = false;
};

struct Part {
  std::variant<Sphere, Plane, Box, Capsule, Cylinder, ConvexHull, Surface> geometry;
  Pose pose;
};

struct Shape {
  std::vector<Part> parts;
};

/// The tightest box around the placed shape. It is infinite if the shape holds a plane.
[[nodiscard]] Aabb exact_bounds(const Shape& shape, const Pose& pose);

}  // namespace stiction
