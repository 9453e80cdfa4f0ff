#pragma once

#include <vector>

#include "geometry/shape.hpp"
#include "math/aabb.hpp"

namespace stiction::picture {

/// A mesh whose vertices are split along its creases, so that each has one normal.
struct ShadedMesh : TriangleMesh {
  std::vector<Vec3> normals;
  Aabb bounds;
  double reach = 0;  ///< Of the farthest vertex from the origin.
};

[[nodiscard]] ShadedMesh shaded(const TriangleMesh& mesh);

}  // namespace stiction::picture
