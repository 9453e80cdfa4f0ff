#include <algorithm>
#include <numbers>
#include <numeric>

#include "geometry/convex_hull.hpp"
#include "geometry/mass.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/solids.hpp"

namespace stiction {
namespace {

using namespace fixtures;

Shape placed_primitive(int which, Random& random) {
  const Vec3 size = random_vector(random, 0.2, 1);
  const std::array<Part, 4> parts{Part{Sphere{size.x}}, Part{Box{size}},
                                  Part{Capsule{size.x, size.y}}, Part{Cylinder{size.x, size.y}}};
  return {{{parts.at(which).geometry, random_pose(random)}}};
}

TEST(Mass, TessellationsConvergeToTheClosedFormsAtSecondOrder) {
  Random random(1);
  for (const int which : {0, 2, 3}) {
    const Shape shape = placed_primitive(which, random);
    const MassProperties exact = mass_properties(shape).value();
    const MassProperties coarse = mass_properties(tessellate(shape, 32));
    const MassProperties fine = mass_properties(tessellate(shape, 64));
    EXPECT_NEAR((exact.volume - coarse.volume) / (exact.volume - fine.volume), 4, 0.05);
    EXPECT_NEAR(distance(exact.inertia, coarse.inertia) / distance(exact.inertia, fine.inertia), 4,
                0.05);
    EXPECT_LT(norm(exact.center - fine.center), 1e-12);
    EXPECT_TRUE(unmatched_sides(tessellate(shape).triangles).empty());
  }
}

TEST(Mass, CompoundOfBoxesEqualsItsMesh) {
  Random random(2);
  Shape shape;
  for (int i = 0; i < 5; ++i) shape.parts.push_back(placed_primitive(1, random).parts[0]);
  const MassProperties parts = mass_properties(shape).value();
  const MassProperties mesh = mass_properties(tessellate(shape));
  EXPECT_NEAR(parts.volume, mesh.volume, 1e-12);
  EXPECT_LT(norm(parts.center - mesh.center), 1e-13);
  EXPECT_LT(distance(parts.inertia, mesh.inertia), 1e-12);
}

TEST(Mass, MeshFarFromItsOriginKeepsItsDigits) {
  const MassProperties far = mass_properties(box_mesh({0.01, 0.01, 0.01}, {1e4, -1e4, 1e4}));
  EXPECT_NEAR(far.volume / 1e-6, 1, 1e-8);
  EXPECT_NEAR(far.inertia.x.x / (1e-10 / 6), 1, 1e-8);
}

TEST(Mass, PlanesAndSheetsHaveNone) {
  EXPECT_FALSE(mass_properties(Shape{{{Sphere{1}}, {Plane{}}}}));
  EXPECT_FALSE(mass_properties(Shape{{{Surface{box_mesh({1, 1, 1}), false}}}}));
}

TEST(Bounds, MatchAFineTessellation) {
  Random random(3);
  for (int trial = 0; trial < 12; ++trial) {
    const Shape shape = placed_primitive(trial % 4, random);
    const Pose pose = random_pose(random);
    const Aabb exact = exact_bounds(shape, pose);
    const Aabb sampled = exact_bounds({{{Surface{tessellate(shape, 128)}}}}, pose);
    EXPECT_TRUE(exact.grown(1e-12).contains(sampled.low));
    EXPECT_TRUE(exact.grown(1e-12).contains(sampled.high));
    EXPECT_LT(largest(exact.size() - sampled.size()), 2e-3);
  }
  EXPECT_EQ(exact_bounds({{{Plane{}}}}, {}).high.x, infinity);
}

TEST(Hull, TurnedBoxInSinglePrecisionHasSixFacesAtAnyScale) {
  Random random(4);
  for (int trial = 0; trial < 60; ++trial) {
    const double scale = std::pow(10, trial % 9 - 4);
    const Quat turn = random_pose(random).rotation;
    std::vector<Vec3> points;
    for (int i = 0; i < 27; ++i) {  // Corners, and points on edges and faces and inside.
      const std::array<int, 3> cell{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
      const Vec3 p = turn * Vec3{cell[0] * scale, cell[1] * 0.8 * scale, cell[2] * 0.6 * scale};
      points.push_back({static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)});
    }
    const ConvexHull hull = convex_hull(points).value();
    EXPECT_EQ(hull.faces.size(), 6U);
    EXPECT_EQ(hull.vertices.size(), 8U);
    EXPECT_NEAR(mass_properties(Shape{{{hull}}})->volume / std::pow(scale, 3), 3.84, 1e-5);
  }
}

TEST(Hull, HoldsEveryPointAndIsClosed) {
  Random random(5);
  for (std::size_t count = 4; count < 300; count += 17) {
    std::vector<Vec3> points(count);
    for (Vec3& point : points) point = random_vector(random);
    const ConvexHull hull = convex_hull(points).value();
    double outside = -infinity;
    for (const ConvexHull::Face& face : hull.faces) {
      for (const Vec3& p : points) outside = std::max(outside, dot(face.normal, p) - face.offset);
      const auto corners = std::span(hull.corners).subspan(face.first, face.count);
      EXPECT_GT(dot(vector_area(hull.vertices, corners), face.normal), 0);
    }
    EXPECT_NEAR(outside, 0, 1e-6);
    EXPECT_EQ(hull.vertices.size() + hull.faces.size(), hull.corners.size() / 2 + 2);
    EXPECT_TRUE(unmatched_sides(tessellate(Part{hull}).triangles).empty());
  }
}

TEST(Hull, FlatPointsHaveNone) {
  EXPECT_FALSE(convex_hull(std::vector<Vec3>{{0, 0, 0}, {1, 0, 1}, {0, 1, 0}, {1, 1, 1}}));
  EXPECT_FALSE(convex_hull(std::vector<Vec3>(5, Vec3{1, 2, 3})));
  EXPECT_TRUE(convex_hull(box_mesh({1, 1, 1e-6}).vertices));
}

/// The triangles' areas add up to the polygon's only if none lies outside it.
double covered_area(const std::vector<Vec3>& points, const std::vector<std::uint32_t>& corners) {
  std::vector<IndexTriangle> triangles;
  triangulate_polygon(points, corners, triangles);
  EXPECT_EQ(triangles.size(), corners.size() - 2);
  double area = 0;
  for (const IndexTriangle& triangle : triangles) area += norm(vector_area(points, triangle));
  return area;
}

TEST(Polygon, RandomStarsAreCoveredExactly) {
  Random random(6);
  for (std::uint32_t count = 4; count < 120; ++count) {
    const Pose pose = random_pose(random);
    std::vector<Vec3> points;
    for (std::uint32_t i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      points.push_back(pose * (Vec3{std::cos(angle), std::sin(angle), 0} * random.uniform(0.1, 1)));
    }
    std::vector<std::uint32_t> corners(count);
    std::iota(corners.begin(), corners.end(), 0U);
    EXPECT_NEAR(covered_area(points, corners), norm(vector_area(points, corners)), 1e-12);
  }
}

TEST(Polygon, OutlineBridgedToAHoleIsCoveredFromEveryStart) {
  const std::vector<Vec3> points{{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0},  {1, 1, 0},
                                 {2, 1, 0}, {2, 2, 0}, {1, 2, 0}, {1.5, 0, 0}};
  std::vector<std::uint32_t> corners{0, 8, 1, 2, 3, 0, 4, 7, 6, 5, 4};
  for (std::size_t start = 0; start < corners.size(); ++start) {
    EXPECT_NEAR(covered_area(points, corners), 8, 1e-12) << start;
    std::rotate(corners.begin(), corners.begin() + 1, corners.end());
  }
}

}  // namespace
}  // namespace stiction
