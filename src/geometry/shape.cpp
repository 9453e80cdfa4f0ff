#include "geometry/shape.hpp"

#include <cmath>

namespace stiction {
namespace {

struct PartBounds {
  Pose pose;

  Aabb operator()(const Plane& /*plane*/) const {
    return {{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
  }
  Aabb operator()(const Sphere& sphere) const { return around({}).grown(sphere.radius); }
  Aabb operator()(const Box& box) const {
    const Mat3 axes = to_mat3(pose.rotation);
    return around(Mat3{abs(axes.x), abs(axes.y), abs(axes.z)} * box.half_size);
  }
  Aabb operator()(const Capsule& capsule) const {
    return around(abs(axis()) * capsule.half_length).grown(capsule.radius);
  }
  Aabb operator()(const Cylinder& cylinder) const {
    const Vec3 a = axis();
    const Vec3 rim{std::hypot(a.y, a.z), std::hypot(a.z, a.x), std::hypot(a.x, a.y)};
    return around(abs(a) * cylinder.half_length + rim * cylinder.radius);
  }
  Aabb operator()(const ConvexHull& hull) const { return of(hull.vertices); }
  Aabb operator()(const Surface& surface) const { return of(surface.mesh.vertices); }

  [[nodiscard]] Vec3 axis() const { return pose.rotation * Vec3{0, 0, 1}; }
  [[nodiscard]] Aabb around(const Vec3& half) const {
    return {pose.position - half, pose.position + half};
  }
  [[nodiscard]] Aabb of(const std::vector<Vec3>& points) const {
    Aabb box;
    for (const Vec3& point : points) box.include(pose * point);
    return box;
  }
};

}  // namespace

Aabb exact_bounds(const Shape& shape, const Pose& pose) {
  Aabb box;
  for (const Part& part : shape.parts) {
    box.include(std::visit(PartBounds{pose * part.pose}, part.geometry));
  }
  return box;
}

}  // namespace stiction
