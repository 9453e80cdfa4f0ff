#include "geometry/flatten.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/solids.hpp"

namespace stiction {
namespace {

TEST(Flatten, ARoundedBlockGetsItsSixFacesBack) {
  Random random(1);
  const auto vector = [&](double size) {
    return Vec3{random.uniform(-size, size), random.uniform(-size, size),
                random.uniform(-size, size)};
  };
  for (int trial = 0; trial < 50; ++trial) {
    TriangleMesh mesh = fixtures::box_mesh({0.1, 0.2, 0.5});
    const Quat turn = from_rotation_vector(vector(2));
    for (Vec3& vertex : mesh.vertices) vertex = turn * vertex;
    EXPECT_FALSE(flatten_faces(mesh, 1e-4));

    for (Vec3& vertex : mesh.vertices) vertex += vector(1e-5);
    EXPECT_FALSE(flatten_faces(mesh, 1e-8));
    const std::vector<Vec3> flat = flatten_faces(mesh, 1e-4).value_or(mesh.vertices);
    EXPECT_EQ(convex_hull(flat).value_or(ConvexHull{}).faces.size(), 6U);
    for (std::size_t i = 0; i < flat.size(); ++i) EXPECT_LT(norm(flat[i] - mesh.vertices[i]), 4e-5);
  }
}

TEST(Flatten, AFoldThatIsMeantStays) {
  TriangleMesh mesh = fixtures::box_mesh({1, 1, 1});
  mesh.vertices[0].z += 0.01;
  EXPECT_FALSE(flatten_faces(mesh, 1));
}

}  // namespace
}  // namespace stiction
