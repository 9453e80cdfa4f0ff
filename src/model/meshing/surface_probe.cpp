#include "model/meshing/surface_probe.hpp"

#include <algorithm>

namespace stiction {

SurfaceProbe::SurfaceProbe(std::span<const Vec3> vertices, std::span<const IndexTriangle> triangles)
    : vertices_(vertices),
      triangles_(triangles),
      bounds_(bounds_of(vertices)),
      tree_(tree_of_cells(vertices, triangles)) {}

std::vector<SurfaceCrossing> SurfaceProbe::crossings(const Vec3& from, const Vec3& to) const {
  const Vec3 along = to - from;
  // Swapping an edge's ends negates this exactly, so its two triangles never disagree.
  const auto passes_left = [&](std::uint32_t a, std::uint32_t b) {
    const double side = dot(along, cross(vertices_[a] - from, vertices_[b] - from));
    return side == 0 ? a < b : side > 0;
  };
  std::vector<SurfaceCrossing> found;
  tree_.query({min(from, to), max(from, to)}, [&](std::uint32_t index) {
    const IndexTriangle& t = triangles_[index];
    const bool left = passes_left(t[0], t[1]);
    if (passes_left(t[1], t[2]) != left || passes_left(t[2], t[0]) != left) return;
    const Vec3 normal = vector_area(vertices_, t);
    const double at = dot(normal, vertices_[t[0]] - from) / dot(normal, along);
    if (at >= 0 && at <= 1) found.push_back({at, left ? -1 : 1, index});
  });
  std::stable_sort(found.begin(), found.end(),
                   [](const SurfaceCrossing& a, const SurfaceCrossing& b) { return a.at < b.at; });
  return found;
}

bool SurfaceProbe::encloses(const Vec3& point) const {
  if (!bounds_.contains(point)) return false;
  const Vec3 below{point.x, point.y, bounds_.low.z - bounds_.size().z};
  int winding = 0;
  for (const SurfaceCrossing& crossing : crossings(below, point)) winding += crossing.inward;
  return winding > 0;
}

}  // namespace stiction
