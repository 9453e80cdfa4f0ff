#include "collision/way_out.hpp"

#include <algorithm>

#include "collision/pieces.hpp"

namespace stiction {
namespace {

struct SurfaceFoot {
  Vec3 offset;   ///< From the surface to the point.
  Vec3 outward;  ///< The sum of the normals there, which tells inside from outside.
  double squared_distance = 0;

  void keep_nearer(const Vec3& other_offset, const Vec3& other_outward) {
    const double squared = norm_squared(other_offset);
    if (squared < squared_distance) *this = {other_offset, other_outward, squared};
  }
};

void approach_polygon(const PolygonMesh& mesh, const PolygonMesh::Polygon& polygon,
                      const Vec3& point, SurfaceFoot& foot) {
  const double height = polygon.height(point);
  if (height * height >= foot.squared_distance) return;
  bool over = true;
  for (std::uint32_t index = polygon.first; index < polygon.end(); ++index) {
    const PolygonMesh::Side& side = mesh.sides[index];
    const Vec3 offset = point - mesh.corners[index];
    if (dot(side.inward, offset) >= 0) continue;
    over = false;
    const std::uint32_t next = polygon.next(index);
    const Vec3 run = mesh.corners[next] - mesh.corners[index];
    const double share = std::clamp(dot(offset, run) / norm_squared(run), 0.0, 1.0);
    foot.keep_nearer(offset - run * share,
                     share > 0 && share < 1
                         ? polygon.normal + PolygonMesh::normal_beyond(side, polygon.normal)
                         : mesh.vertices[mesh.sides[share > 0 ? next : index].vertex].outward);
  }
  if (over) foot.keep_nearer(polygon.normal * height, polygon.normal);
}

}  // namespace

Vec3 way_out(const MovingShape& shape, const Vec3& point, double clearance, double reach) {
  Vec3 way;
  for (const PolygonMesh& mesh : shape.collider->pieces().meshes) {
    if (!mesh.solid) continue;
    const Vec3 own = inverse(shape.pose.rotation) * (point - shape.pose.position);
    SurfaceFoot foot{.squared_distance = reach * reach};
    mesh.tree.descend(
        [&](const Aabb& box) {
          return norm_squared(own - max(box.low, min(box.high, own))) < foot.squared_distance;
        },
        [&](std::uint32_t index) { approach_polygon(mesh, mesh.polygons[index], own, foot); });
    if (foot.outward == Vec3{}) continue;
    const double distance =
        std::copysign(std::sqrt(foot.squared_distance), dot(foot.offset, foot.outward));
    if (clearance - distance <= norm(way)) continue;
    // On the surface, rounding decides the offset's direction.
    const Vec3 normal =
        std::abs(distance) > 1e-6 * clearance ? foot.offset / distance : normalized(foot.outward);
    way = shape.pose.rotation * normal * (clearance - distance);
  }
  return way;
}

}  // namespace stiction
