#include <functional>
#include <numbers>
#include <numeric>

#include "geometry/mass.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/regular_grids.hpp"
#include "geometry/solids.hpp"
#include "model/build.hpp"

namespace stiction {
namespace {

using namespace fixtures;

Scene soft_scene(const shapes::Any& shape) {
  Scene scene;
  scene.materials["gel"] = {.young = 1e5};
  scene.bodies = {{.name = "blob", .type = BodyType::soft, .shape = shape, .material = "gel"}};
  return scene;
}

Scene cloth_scene() {
  Scene scene = soft_scene(shapes::Grid{{2, 1}, {4, 3}});
  scene.bodies[0].type = BodyType::cloth;
  scene.bodies[0].thickness = 0.01;
  return scene;
}

Scene scene_of(const TetMesh& mesh) {
  Tetrahedra given{{}, mesh.tetrahedra};
  for (const Vec3& vertex : mesh.vertices) given.vertices.push_back(to_array(vertex));
  return soft_scene(
      shapes::Mesh{.file = "part.msh", .tetrahedra = std::make_shared<Tetrahedra>(given)});
}

double area_of(const SoftBody& soft) {
  double area = 0;
  for (const IndexTriangle& face : soft.triangles) area += norm(vector_area(soft.rest, face));
  return area;
}

/// The elements fit together, and fill just what their boundary encloses.
double checked_volume(const SoftBody& soft, double least_quality) {
  for (const IndexTetrahedron& tet : soft.tetrahedra) {
    EXPECT_GT(tet_quality(soft.rest, tet), least_quality);
  }
  EXPECT_TRUE(survey_faces(soft.tetrahedra).folded.empty());
  EXPECT_TRUE(unmatched_sides(soft.triangles).empty());
  const double volume = total_volume(soft.rest, soft.tetrahedra);
  EXPECT_NEAR(mass_properties(TriangleMesh{soft.rest, soft.triangles}).volume / volume, 1, 1e-10);
  return volume;
}

bool warns(const World& world, const std::string& words) {
  return std::any_of(
      world.model.warnings.begin(), world.model.warnings.end(),
      [&](const std::string& text) { return text.find(words) != std::string::npos; });
}

TEST(Mesher, BoxIsExact) {
  Scene scene = soft_scene(shapes::Box{{1, 0.6, 0.4}});
  scene.bodies[0].resolution = 5;
  const SoftBody soft = build_world(scene).model.soft_bodies[0];
  EXPECT_EQ(soft.tetrahedra.size(), 6U * 5 * 3 * 2);
  EXPECT_NEAR(checked_volume(soft, 0.6), 0.24, 1e-14);
  EXPECT_NEAR(area_of(soft), 2 * (0.6 + 0.4 + 0.24), 1e-13);
}

TEST(Mesher, SphereHasItsVolumeAndNoInnerFaces) {
  for (const double radius : {1e-4, 0.3, 50.0}) {
    const SoftBody soft = build_world(soft_scene(shapes::Sphere{radius})).model.soft_bodies[0];
    const double area = 4 * std::numbers::pi * radius * radius;
    EXPECT_NEAR(checked_volume(soft, 0.2) / (area * radius / 3), 1, 1e-3);
    EXPECT_NEAR(area_of(soft) / area, 1, 0.03);
    EXPECT_LE(bounds_of(soft.rest).high.z, radius * (1 + 1e-3));
  }
}

TEST(Mesher, RandomHullsKeepVolumeAndTheirSkinLiesWhereItWas) {
  Random random(5);
  for (int trial = 0; trial < 8; ++trial) {
    shapes::Hull hull;
    for (int i = 0; i < 12; ++i) hull.points.push_back(to_array(random_vector(random)));
    const World rigid = build_world({.bodies = {{.shape = hull}}});
    const double volume = rigid.model.kinds[0].mass / 1000;
    const SoftBody soft = build_world(soft_scene(hull)).model.soft_bodies[0];
    EXPECT_NEAR(checked_volume(soft, 0.15) / volume, 1, 0.01);
    // Under a linear map, the skin's volume changes by the determinant.
    std::vector<Vec3> moved;
    for (const Vec3& p : soft.rest) moved.push_back({2 * p.x + p.y, p.y, 1.5 * p.z + 7});
    TriangleMesh skin{{}, soft.skin.triangles};
    for (const SkinVertex& vertex : soft.skin.vertices) {
      skin.vertices.push_back(
          weighted_point(vertex.weights, soft.tetrahedra[vertex.tetrahedron], moved));
    }
    EXPECT_TRUE(unmatched_sides(skin.triangles).empty());
    EXPECT_NEAR(mass_properties(skin).volume / volume, 3, 1e-9);
  }
}

TEST(Mesher, OverlapCountsOnceAndACavityStaysEmpty) {
  const shapes::Box cube{{1, 1, 1}};
  const Scene overlapped = soft_scene(shapes::Compound{{{cube}, {cube, {0.5, 0, 0}}}});
  EXPECT_NEAR(checked_volume(build_world(overlapped).model.soft_bodies[0], 0.15), 1.5, 0.02);
  const Scene hollow = soft_scene(as_scene_mesh(joined(box_mesh({2, 2, 2}), box_mesh({1, 1, 1}))));
  EXPECT_NEAR(checked_volume(build_world(hollow).model.soft_bodies[0], 0.15), 7, 0.1);
}

TEST(Tetrahedra, CornerOrderAndClutterChangeNothing) {
  TetMesh mesh = box_grid({1, 2, 3}, {2, 2, 2});
  Random random(1);
  for (IndexTetrahedron& tet : mesh.tetrahedra) {
    std::swap(tet[0], tet.at(static_cast<std::size_t>(random.uniform(0, 4))));
  }
  EXPECT_TRUE(build_world(scene_of(mesh)).model.warnings.empty());
  mesh.vertices.push_back(mesh.vertices[mesh.tetrahedra[0][0]]);
  mesh.tetrahedra[0][0] = 27;
  mesh.vertices.push_back({9, 9, 9});
  mesh.tetrahedra.push_back({0, 1, 3, 4});
  mesh.tetrahedra.push_back(mesh.tetrahedra[5]);
  const World world = build_world(scene_of(mesh));
  EXPECT_NEAR(checked_volume(world.model.soft_bodies[0], 0.1), 6, 1e-13);
  EXPECT_NEAR(area_of(world.model.soft_bodies[0]), 22, 1e-13);
  EXPECT_TRUE(warns(world,
                    "dropped 1 unused vertex; joined 1 repeated vertex; dropped 1 flat element "
                    "(number 48); dropped 1 repeated element (number 49)"));
}

TEST(Tetrahedra, MismatchedFacesAreClosedOrRefused) {
  // Two pyramids on one square, which each splits its own way.
  TetMesh mesh{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 0.5, 0.5}, {0.5, 0.5, -0.5}},
               {{0, 1, 2, 4}, {0, 2, 3, 4}, {1, 2, 3, 5}, {1, 3, 0, 5}}};
  const World world = build_world(scene_of(mesh));
  EXPECT_TRUE(warns(world, "closed 1 mismatched inner face"));
  EXPECT_EQ(world.model.soft_bodies[0].triangles.size(), 8U);

  mesh.vertices.push_back({0.5, 0, 0});
  mesh.tetrahedra = {{0, 1, 2, 4}, {0, 6, 2, 5}, {6, 1, 2, 5}};
  EXPECT_TRUE(refuses([&] { return build_world(scene_of(mesh)); }, "faces that do not match"));
  mesh.vertices[5].z = 0.2;
  mesh.tetrahedra = {{0, 1, 2, 4}, {0, 1, 2, 5}};
  EXPECT_TRUE(refuses([&] { return build_world(scene_of(mesh)); }, "0 and 1 of part.msh overlap"));
}

TEST(SoftBody, CopiesStartWithTheirMassMomentumAndPins) {
  Scene scene = cloth_scene();
  Body& body = scene.bodies[0];
  body.position = {0, 0, 3};
  body.rotation = {1, 0, 0, 1};  // Its long side now lies along y.
  body.velocity = {1, 0, 0};
  body.angular_velocity = {0, 0, 2};
  body.copies = Lattice{{1, 1, 2}, {0, 0, 1}};
  const World world = build_world(scene);
  ASSERT_EQ(world.model.soft_bodies.size(), 2U);
  EXPECT_EQ(world.model.solver.method, Method::augmented_lagrangian);
  const SoftBody& second = world.model.soft_bodies[1];
  const auto weighted = [&](const std::vector<Vec3>& all) {
    return std::inner_product(second.masses.begin(), second.masses.end(), second.own(all).begin(),
                              Vec3{});
  };
  EXPECT_LT(norm(weighted(world.state.vertex_positions) - Vec3{0, 0, 4} * 20), 1e-12);
  EXPECT_LT(norm(weighted(world.state.vertex_velocities) - Vec3{1, 0, 0} * 20), 1e-12);

  body.pins = {{.min = {-9, 1, -9}, .max = {9, 9, 9}, .velocity = {0, 0, 5}}};
  const World pinned = build_world(scene);
  const PinModel& pin = pinned.model.soft_bodies[0].pins[0];
  EXPECT_EQ(pin.vertices.size(), 4U);
  EXPECT_LT(norm(pin.centroid - Vec3{0, 1, 3}), 1e-14);
  EXPECT_EQ(pinned.state.vertex_velocities[pin.vertices[0]], (Vec3{0, 0, 5}));
}

TEST(SoftBody, MistakesAreNamed) {
  const Pin all{.min = {-9, -9, -9}, .max = {9, 9, 9}};
  const std::vector<std::pair<std::function<void(Scene&, Body&, Material&)>, std::string>> mistakes{
      {[](Scene& s, Body&, Material&) { s.solver.method = Method::cone; },
       "method: augmented_lagrangian"},
      {[](Scene& s, Body&, Material&) {
         s.solver.method = Method::quasi_newton;
         s.bodies.push_back({.shape = shapes::Sphere{1}});
       },
       "cannot move a rigid body"},
      {[](Scene& s, Body&, Material&) {
         s.solver = {.method = Method::quasi_newton, .iterations = 0};
       },
       "`iterations` must be"},
      {[](Scene&, Body& b, Material&) { b.thickness.reset(); }, "`thickness`"},
      {[](Scene&, Body& b, Material&) { b.resolution = 4; }, "`resolution` needs"},
      {[](Scene&, Body& b, Material&) {
         b.shape = shapes::Grid{{1, 1}, {100'000, 100'000}};
       },
       "`cells`"},
      {[](Scene&, Body& b, Material&) {
         b.copies = Lattice{{100, 100, 100}, {9, 9, 9}};
       },
       "fewer `copies`"},
      {[](Scene&, Body& b, Material&) {
         b.pins = {{{5, 5, 5}, {6, 6, 6}}};
       },
       "holds no vertex"},
      {[&](Scene&, Body& b, Material&) {
         (b.pins = {all, all})[1].velocity[0] = 1;
       },
       "two ways"},
      {[&](Scene&, Body& b, Material&) { (b.pins = {all})[0].body = "hand"; }, "unknown body"},
      {[](Scene&, Body&, Material& m) { m.young.reset(); }, "`young"},
      {[](Scene&, Body&, Material& m) { m.poisson = 0.5; }, "`poisson` must be"},
      {[](Scene&, Body&, Material& m) { m.model = MaterialModel::stvk; }, "is for solids"},
      {[](Scene&, Body&, Material& m) { m.stiffening = 1; }, "`model: polynomial`"},
      {[](Scene&, Body&, Material& m) { m.model = MaterialModel::spline; }, "`curve`"}};
  for (const auto& [spoil, words] : mistakes) {
    Scene scene = cloth_scene();
    spoil(scene, scene.bodies[0], scene.materials["gel"]);
    EXPECT_TRUE(refuses([&] { return build_world(scene); }, words));
  }
  EXPECT_TRUE(refuses(
      [] {
        return build_world(soft_scene(shapes::Cylinder{1, 0.002}));
      },
      "too thin"));
  for (const shapes::Any& shape : {shapes::Any(shapes::Sphere{1}), {shapes::Box{{1, 1, 1}}}}) {
    Scene scene = soft_scene(shape);
    scene.bodies[0].resolution = 2'000'000'000;
    EXPECT_TRUE(refuses([&] { return build_world(scene); }, "Lower it"));
  }
}

}  // namespace
}  // namespace stiction
