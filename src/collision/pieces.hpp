#pragma once

#include <deque>
#include <vector>

#include "collision/bvh.hpp"
#include "collision/collider.hpp"
#include "collision/convex.hpp"
#include "collision/polygon_mesh.hpp"

namespace stiction {

struct HalfSpace {
  Vec3 normal;
  double offset = 0;
};

/// All in the shape's frame.
struct Collider::Pieces {
  std::vector<Convex> convex;
  std::vector<PolygonMesh> meshes;
  std::vector<HalfSpace> planes;
  std::deque<Polytope> polytopes;  ///< Those that the convex pieces point to.
  Bvh tree;                        ///< Over the convex pieces.
  Aabb bounds;                     ///< Of all but the planes.
  bool plain_box = false;          ///< The shape is one box, about the origin and along the axes.
};

}  // namespace stiction
