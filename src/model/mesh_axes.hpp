// Between the coordinates of a mesh's file and those of its shape.
#pragma once

#include "math/vec3.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct MeshAxes {
  Vec3 scale{1, 1, 1};
  UpAxis up = UpAxis::z;

  [[nodiscard]] Vec3 from_file(const Vec3& point) const {
    const Vec3 p = scaled(point, scale);
    return up == UpAxis::y ? Vec3{p.x, -p.z, p.y} : p;
  }
  [[nodiscard]] Vec3 to_file(const Vec3& point) const {
    const Vec3 p = up == UpAxis::y ? Vec3{point.x, point.z, -point.y} : point;
    return {p.x / scale.x, p.y / scale.y, p.z / scale.z};
  }
};

[[nodiscard]] inline MeshAxes axes_of(const shapes::Mesh& mesh) {
  return {to_vec3(mesh.scale.value_or(Vector3{1, 1, 1})), mesh.up};
}

}  // namespace stiction
