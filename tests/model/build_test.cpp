#include "model/build.hpp"

#include <functional>

#include "geometry/solids.hpp"
#include "model/population.hpp"

namespace stiction {
namespace {

using namespace fixtures;

/// Three rigid bodies, of which the first is hinged to the world.
Scene small_scene() {
  Scene scene;
  scene.materials["wood"] = {.density = 500, .friction = 0.4, .restitution = 0.3};
  scene.bodies = {{.name = "brick", .shape = shapes::Box{{1, 2, 3}}, .material = "wood"},
                  {.name = "link", .shape = shapes::Sphere{0.1}, .position = {5, 0, 0}}};
  scene.bodies[1].copies = Lattice{{2, 1, 1}, {1, 0, 0}};
  scene.joints = {{.name = "pin", .type = JointType::hinge, .bodies = {"brick", "world"}}};
  scene.joints[0].anchor = scene.joints[0].axis = Vector3{0, 0, 1};
  return scene;
}

World world_of(const shapes::Any& shape, BodyType type = BodyType::rigid) {
  return build_world({.bodies = {{.name = "part", .type = type, .shape = shape}}});
}

TEST(Build, BodyFrameIsAtTheCentreOfMass) {
  Scene scene{.bodies = {{.shape = as_scene_mesh(box_mesh({1, 2, 3}, {1, 0, 0})), .mass = 12}}};
  scene.bodies[0].position = {0, 0, 5};
  scene.bodies[0].rotation = {1, 0, 0, 1};  // A quarter turn about z, not yet of unit length.
  const World world = build_world(scene);
  const BodyKind& kind = world.model.kinds[0];
  EXPECT_EQ(kind.name, "body0");
  EXPECT_LT(norm(world.state.poses[0].position - Vec3{0, 1, 5}), 1e-14);
  EXPECT_LT(norm(exact_bounds(world.model.shapes[0], {}).center()), 1e-14);
  EXPECT_LT(distance(kind.inertia, Mat3::diagonal({13, 10, 5})), 1e-13);
  EXPECT_LT(distance(kind.inertia * kind.inverse_inertia, Mat3::identity()), 1e-14);
  EXPECT_FALSE(kind.isotropic);
}

TEST(Build, SphereStaysExactlyCentred) {
  const World world = world_of(shapes::Sphere{0.03});
  EXPECT_TRUE(world.model.kinds[0].isotropic);
  EXPECT_EQ(world.model.colliders[0].sphere_radius(), 0.03);
}

TEST(Build, CubeWithASquareHole) {
  shapes::Compound walls;
  for (const double side : {-0.045, 0.045}) {
    walls.parts.push_back({shapes::Box{{0.01, 0.1, 0.1}}, {side, 0, 0}});
    walls.parts.push_back({shapes::Box{{0.08, 0.01, 0.1}}, {0, side, 0}});
  }
  for (const World& world :
       {world_of(walls), world_of(as_scene_mesh(tessellate(world_of(walls).model.shapes[0])))}) {
    EXPECT_NEAR(world.model.kinds[0].mass, 0.36, 1e-14);
    EXPECT_LT(distance(world.model.kinds[0].inertia, Mat3::diagonal({7.92e-4, 7.92e-4, 9.84e-4})),
              1e-16);
  }
}

TEST(Build, MirroredMeshIsTheMirroredSolid) {
  shapes::Mesh mesh = as_scene_mesh(box_mesh({1, 1, 1}, {2, 0, 0}));
  mesh.scale = Vector3{-1, 1, 1};
  const World world = world_of(mesh);
  EXPECT_NEAR(world.model.kinds[0].mass, 1000, 1e-10);
  EXPECT_NEAR(world.state.poses[0].position.x, -2, 1e-14);
  EXPECT_TRUE(world.model.warnings.empty());
}

TEST(Build, MillimetresAreSuspected) {
  shapes::Mesh mesh = as_scene_mesh(box_mesh({140, 5, 5}));
  EXPECT_EQ(world_of(mesh).model.warnings,
            std::vector<std::string>{"\"part\" is 140 m long and weighs 3,500 t. If part.obj is in "
                                     "millimetres, add `scale: 0.001`."});
  for (const double scale : {0.001, 1.0}) {
    mesh.scale = Vector3{scale, scale, scale};
    EXPECT_TRUE(world_of(mesh).model.warnings.empty());
  }
}

TEST(Build, OpenMeshIsASheetOrRefused) {
  TriangleMesh cup = box_mesh({1, 1, 1});
  cup.triangles.resize(10);
  shapes::Mesh mesh = as_scene_mesh(cup);
  EXPECT_EQ(world_of(mesh, BodyType::fixed).model.kinds[0].mass, 0);
  EXPECT_TRUE(refuses([&] { return world_of(mesh); }, "4 open edges: (0.5, "));
  mesh.convex = true;
  EXPECT_NEAR(world_of(mesh).model.kinds[0].mass, 1000, 1e-10);

  shapes::Mesh drum = as_scene_mesh(box_mesh({1, 1, 1}));
  drum.hollow = true;
  const World world = world_of(drum, BodyType::kinematic);
  EXPECT_FALSE(std::get<Surface>(world.model.shapes[0].parts[0].geometry).solid);
}

TEST(Build, BodiesShareAShapeAndItsRepair) {
  TriangleMesh flawed = box_mesh({1, 1, 1});
  flawed.triangles.pop_back();
  const World world =
      build_world({.bodies = std::vector<Body>(3, {.shape = as_scene_mesh(flawed)})});
  EXPECT_EQ(world.model.colliders.size(), 1U);
  ASSERT_EQ(world.model.warnings.size(), 1U);
  EXPECT_TRUE(world.model.warnings[0].starts_with("repaired part.obj: capped 1 hole"));
}

TEST(Build, MaterialsMeetByTheMeanUnlessPaired) {
  Scene scene = small_scene();
  scene.materials["ice"] = {.friction = 0.1, .restitution = 0.8};
  scene.bodies[1].material = "ice";
  const auto law = [&](int a, int b) {
    const Model model = build_world(scene).model;
    return model.laws[model.law_index(model.kinds[a], model.kinds[b])];
  };
  EXPECT_DOUBLE_EQ(law(0, 1).friction, 0.2);
  EXPECT_EQ(law(1, 0).restitution, 0.3);
  scene.pairs = {{.materials = {"wood", "ice"}, .friction = 0.9}};
  EXPECT_EQ(law(1, 0).friction, 0.9);
  EXPECT_FALSE(law(0, 1).needs_ellipsoid());
  EXPECT_EQ(law(0, 0).friction, 0.4);
}

TEST(Build, JointFramesCoincideAtTheAnchorWithZAlongTheAxis) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Scene scene = small_scene();
    for (Body& body : scene.bodies) body.rotation = to_array(random_pose(random).rotation);
    const Vec3 axis = trial == 0 ? Vec3{0, 0, -2} : random_vector(random);
    scene.joints[0].bodies[1] = "link[1]";
    scene.joints[0].axis = to_array(axis);
    const World world = build_world(scene);
    const JointModel& joint = world.model.joints[0];
    ASSERT_EQ(joint.b.body, 2U);
    const Pose a = world.state.poses[0] * joint.a.frame;
    const Pose b = world.state.poses[2] * joint.b.frame;
    EXPECT_LT(norm(a.position - Vec3{0, 0, 1}) + norm(b.position - a.position), 1e-13);
    EXPECT_LT(norm(a.rotation * Vec3{0, 0, 1} - normalized(axis)), 1e-14);
    EXPECT_LT(norm((a.rotation * inverse(b.rotation)).v), 1e-14);
  }
}

TEST(Build, LoneAnchorOfADistanceJointIsOnTheWorld) {
  Scene scene = small_scene();
  scene.joints = {
      {.type = JointType::distance, .bodies = {"brick", "world"}, .anchor = {{0, 3, 4}}}};
  const JointModel joint = build_world(scene).model.joints[0];
  EXPECT_EQ(joint.length, 5);
  EXPECT_EQ(joint.a.frame.position, Vec3{});
  EXPECT_EQ(joint.b.frame.position, (Vec3{0, 3, 4}));
}

TEST(Build, MistakesAreRefusedByName) {
  const std::vector<std::pair<std::string, std::function<void(Scene&)>>> mistakes{
      {"`time_step` must be above zero", [](Scene& s) { s.time_step = 0; }},
      {"`gravity` must be a finite", [](Scene& s) { s.gravity[1] = std::nan(""); }},
      {"`bodies` is empty", [](Scene& s) { s.bodies.clear(); }},
      {"`method: cone` or `method: prox`", [](Scene& s) { s.solver.sweep = SweepOrder::jacobi; }},
      {"Set `method: prox`",
       [](Scene& s) { s.solver = {Method::cone, 1, 1, true, {}, {}, {}, {}, RFactor::local}; }},
      {"Use `method: prox`",
       [](Scene& s) { s.solver.method = Method::cone, s.materials["wood"].spinning_friction = 1; }},
      {"no body has one", [](Scene& s) { s.materials["wood"].friction_across = 1; }},
      {"`friction_axis` does nothing",
       [](Scene& s) {
         s.bodies[0].friction_axis = {1, 0, 0};
       }},
      {"`restitution` must be from 0 to 1", [](Scene& s) { s.materials["wood"].restitution = 2; }},
      {"Did you mean \"wood\"?", [](Scene& s) { s.bodies[0].material = "wod"; }},
      {"paired twice",
       [](Scene& s) {
         s.pairs.assign(2, {{"wood", "wood"}});
       }},
      {"f:1:2: bodies[0] \"brick\": `size`",
       [](Scene& s) {
         s.bodies[0].origin = "f:1:2", s.bodies[0].shape = shapes::Box{{1, 1, 0}};
       }},
      {"Add `type: fixed`", [](Scene& s) { s.bodies[0].shape = shapes::Plane{}; }},
      {"is flat",
       [](Scene& s) {
         s.bodies[0].shape = shapes::Hull{{{0, 0, 0}, {1, 0, 0}}};
       }},
      {"has no triangles", [](Scene& s) { s.bodies[0].shape = shapes::Mesh{}; }},
      {"uses index 7",
       [](Scene& s) {
         s.bodies[0].shape = as_scene_mesh({{{}}, {{0, 0, 7}}});
       }},
      {"has no `mass`",
       [](Scene& s) {
         s.bodies[1] = {.type = BodyType::fixed, .shape = shapes::Plane{}, .mass = 1};
       }},
      {"needs `type: kinematic`", [](Scene& s) { s.bodies[0].motion = Motion{}; }},
      {"needs `type: fixed`",
       [](Scene& s) {
         s.bodies[0].surface_velocity = {1, 0, 0};
       }},
      {"cannot have `copies`", [](Scene& s) { s.bodies[1].type = BodyType::kinematic; }},
      {"has the same name", [](Scene& s) { s.bodies[1].name = "brick"; }},
      {"take such names", [](Scene& s) { s.bodies[0].name = "link[0]"; }},
      {"`copies` makes 1e+30",
       [](Scene& s) {
         s.bodies[1].copies = Lattice{{10'000'000'000, 10'000'000'000, 10'000'000'000}, {1, 1, 1}};
       }},
      {"`pitch` along y",
       [](Scene& s) {
         s.bodies[1].copies = Lattice{{1, 2, 1}};
       }},
      {"not a sphere",
       [](Scene& s) {
         s.bodies[0].copies = CopyList{{{}}, {1}};
       }},
      {"Did you mean \"brick\"?", [](Scene& s) { s.joints[0].bodies[0] = "brik"; }},
      {"link[0] to link[1]", [](Scene& s) { s.joints[0].bodies[0] = "link[2]"; }},
      {"must be rigid", [](Scene& s) { s.bodies[0].type = BodyType::fixed; }},
      {"needs an `axis`", [](Scene& s) { s.joints[0].axis.reset(); }},
      {"`limits` is only for",
       [](Scene& s) {
         s.joints[0] = {.type = JointType::weld, .bodies = {"brick", "world"}, .limits = {{0, 1}}};
       }},
      {"needs a `stiffness`", [](Scene& s) { s.joints[0].motor = Motor{.position = 1}; }},
      {"`min` must be below `max`",
       [](Scene& s) {
         s.sinks = {{"bin", {0, 0, 0}, {1, 1, -1}}};
       }},
  };
  EXPECT_TRUE(build_world(small_scene()).model.warnings.empty());
  for (const auto& [words, spoil] : mistakes) {
    Scene scene = small_scene();
    spoil(scene);
    EXPECT_TRUE(refuses([&] { return build_world(scene); }, words));
  }
}

}  // namespace
}  // namespace stiction
