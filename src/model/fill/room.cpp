#include "model/fill/room.hpp"

#include <cmath>
#include <numbers>

#include "collision/ray.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/tessellate.hpp"

namespace stiction::fill {
namespace {

constexpr int circle_segments = 96;
constexpr int level_rays = 8;

const Surface* sheet_of(const Part& part) {
  const auto* surface = std::get_if<Surface>(&part.geometry);
  return surface != nullptr && !surface->solid ? surface : nullptr;
}

TriangleMesh outside_of(const Part& part) {
  const Surface* sheet = sheet_of(part);
  if (sheet == nullptr) return tessellate(part, circle_segments);
  return tessellate(Part{convex_hull(sheet->mesh.vertices).value_or(ConvexHull{}), part.pose});
}

Shape walls_of(const Part& part, const TriangleMesh& outside) {
  Shape walls{{Part{Surface{outside, false}, {}}}};
  if (sheet_of(part) != nullptr) walls.parts.push_back(part);
  return walls;
}

}  // namespace

bool is_room(const Part& part) {
  if (const Surface* sheet = sheet_of(part)) return convex_hull(sheet->mesh.vertices).has_value();
  return !std::holds_alternative<Plane>(part.geometry);
}

Room::Room(const Part& part, const Quat& upright)
    : outside_(outside_of(part)),
      probe_(outside_.vertices, outside_.triangles),
      walls_(walls_of(part, outside_)),
      upright_(upright) {
  if (sheet_of(part) != nullptr) vessel_.emplace(Shape{{part}});
}

bool Room::holds(const Vec3& point) const {
  if (!probe_.encloses(point)) return false;
  for (int turn = 0; vessel_ && turn < level_rays; ++turn) {
    const double angle = 2 * std::numbers::pi * turn / level_rays;
    RayProbe ray{.origin = point,
                 .direction = upright_ * Vec3{std::cos(angle), std::sin(angle), 0}};
    if (!cast_ray(*vessel_, {}, 1, ray)) return false;
  }
  return true;
}

}  // namespace stiction::fill
