#pragma once

#include <span>
#include <vector>

#include "collision/bvh.hpp"
#include "geometry/polygon.hpp"

namespace stiction {

struct SurfaceCrossing {
  double at = 0;   ///< The share of the segment that lies before it.
  int inward = 0;  ///< 1 where the segment passes from front to back, and -1 the other way.
  std::uint32_t triangle = 0;
};

/// Finds where segments pass through triangles. It refers to them, and does not copy them.
class SurfaceProbe {
 public:
  SurfaceProbe(std::span<const Vec3> vertices, std::span<const IndexTriangle> triangles);

  /// In order along the segment. One through an edge crosses just one of its two triangles.
  [[nodiscard]] std::vector<SurfaceCrossing> crossings(const Vec3& from, const Vec3& to) const;

  /// For a closed, outward surface, whose pieces may overlap.
  [[nodiscard]] bool encloses(const Vec3& point) const;

  [[nodiscard]] const Aabb& bounds() const { return bounds_; }

 private:
  std::span<const Vec3> vertices_;
  std::span<const IndexTriangle> triangles_;
  Aabb bounds_;
  Bvh tree_;
};

/// A tree over the boxes of triangles or tetrahedra.
template <class Cells>
[[nodiscard]] Bvh tree_of_cells(std::span<const Vec3> vertices, const Cells& cells) {
  std::vector<Aabb> boxes(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const std::uint32_t corner : cells[i]) boxes[i].include(vertices[corner]);
  }
  Bvh tree;
  tree.build(boxes);
  return tree;
}

}  // namespace stiction
