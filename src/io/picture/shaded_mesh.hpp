#pragma once

#include <vector>

#include "geometry/shape.hpp"
#include "io/recording/deformed.hpp"
#include "math/aabb.hpp"

namespace stiction::picture {

/// A mesh whose vertices are split along its creases, so that each has one normal.
struct ShadedMesh : TriangleMesh {
  std::vector<Vec3> normals;
  std::vector<std::uint32_t> sources;  ///< For each vertex, the one that it is a copy of.
  std::vector<float> values;           ///< Empty, or for each vertex what it is coloured by.
  Aabb bounds;
  double reach = 0;  ///< Of the farthest vertex from the origin.
};

[[nodiscard]] ShadedMesh shaded(const TriangleMesh& mesh);

/// A deformed body's surface about `center`, with values if the colouring varies over it.
[[nodiscard]] ShadedMesh shaded(const RecordedShape& shape, const DeformedBody& body,
                                const Vec3& center, Colouring colouring);

}  // namespace stiction::picture
