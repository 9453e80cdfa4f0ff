#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/shape.hpp"

namespace stiction {

/// A convex hull that knows the faces and edges round each vertex.
class Polytope {
 public:
  /// One face at a vertex, with the vertex that follows in that face.
  struct Spoke {
    std::uint32_t face = 0;
    std::uint32_t next = 0;
  };

  explicit Polytope(ConvexHull hull);
  /// Bit k of a vertex's index is set where it is on the positive side of axis k.
  explicit Polytope(const Box& box);

  [[nodiscard]] std::span<const Vec3> vertices() const { return hull_.vertices; }
  [[nodiscard]] std::span<const ConvexHull::Face> faces() const { return hull_.faces; }
  [[nodiscard]] std::span<const std::uint32_t> corners(const ConvexHull::Face& face) const {
    return {hull_.corners.data() + face.first, face.count};
  }
  [[nodiscard]] std::span<const Spoke> spokes(std::uint32_t vertex) const {
    return {spokes_.data() + first_spoke_[vertex], spokes_.data() + first_spoke_[vertex + 1]};
  }

  /// The vertex that lies farthest along `direction`.
  [[nodiscard]] std::uint32_t farthest(const Vec3& direction) const;
  /// The least distance from a face to the vertex that is farthest behind it.
  [[nodiscard]] double width() const;

 private:
  ConvexHull hull_;
  std::vector<Spoke> spokes_;
  std::vector<std::uint32_t> first_spoke_;
};

/// The index of the point that lies farthest along `direction`.
inline std::uint32_t farthest_of(std::span<const Vec3> points, const Vec3& direction) {
  std::uint32_t best = 0;
  double best_height = -infinity;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const double height = dot(points[i], direction);
    best = height > best_height ? i : best;
    best_height = height > best_height ? height : best_height;
  }
  return best;
}

}  // namespace stiction
