// Grains as kernels: against closed forms, against the CPU's stepper, and between back ends.
#include <gtest/gtest.h>

#include <memory>
#include <numbers>

#include "base/random.hpp"
#include "collision/features/proximity.hpp"
#include "model/build.hpp"
#include "simulation/device_scenes.hpp"
#include "simulation/grain_stepper.hpp"
#include "simulation/internals.hpp"

namespace stiction::scenes {
namespace {

using Grains = OnBackend;
STICTION_ON_EVERY_BACKEND(Grains);

constexpr std::array<Method, 2> grain_methods{Method::automatic, Method::cone};

Body fixed(shapes::Any shape, const Vector3& position = {}) {
  Body result = body("obstacle", std::move(shape), position);
  result.type = BodyType::fixed;
  return result;
}

/// A sheet over the square from -1 to 1.
template <class Height>
shapes::Mesh terrain(std::uint32_t cells, const Height& height) {
  auto mesh = std::make_shared<Triangles>();
  for (std::uint32_t i = 0; i <= cells; ++i) {
    for (std::uint32_t j = 0; j <= cells; ++j) {
      const double x = 2.0 * i / cells - 1;
      const double y = 2.0 * j / cells - 1;
      mesh->vertices.push_back({x, y, height(x, y)});
      if (i == cells || j == cells) continue;
      const std::uint32_t a = i * (cells + 1) + j;
      mesh->faces.push_back({a, a + cells + 1, a + cells + 2});
      mesh->faces.push_back({a, a + cells + 2, a + 1});
    }
  }
  return {mesh};
}

/// Grains that an emitter pours on a shaking, rough floor, and a sink takes at its side.
Scene grain_medley() {
  Body floor = fixed(terrain(6, [](double x, double y) { return 0.3 * x * x - 0.4 * y; }));
  floor.type = BodyType::kinematic;
  floor.motion = Motion{{}, Oscillation{{0, 0, 0.01}, {0.02, 0, 0}, 5}};
  Body grains = ball("grain", 0.03, {0, 0, 0.15});
  grains.copies = Emitter{{0.3, 0.3, 0.1}, 400, 90};
  Scene scene = scene_of({grains, floor});
  scene.materials["stuff"].restitution = 0.3;
  scene.materials["stuff"].rolling_friction = 0.002;
  scene.sinks.push_back({"drain", {-1, 0.2, -1}, {1, 1, 1}});
  scene.solver.max_iterations = 12;
  return scene;
}

TEST_P(Grains, RollOrSlipDownASlope) {
  constexpr double slope = 0.5;
  for (const Method method : grain_methods) {
    for (const double friction : {0.5, 0.1}) {
      Scene scene = scene_of({ball("ball", 0.1, {0, 0, 0.1}), ground()}, method);
      scene.gravity = tilted(slope);
      scene.materials["stuff"].friction = friction;
      Simulation simulation = on_device(scene, GetParam());
      EXPECT_TRUE(advance(simulation, 20).converged);
      const double acceleration = friction > 2.0 / 7 * std::tan(slope)
                                      ? g * std::sin(slope) * 5 / 7
                                      : g * (std::sin(slope) - friction * std::cos(slope));
      EXPECT_NEAR(velocity(simulation, "ball").x, acceleration * 0.2, 1e-5);
      EXPECT_NEAR(simulation.body("ground").contact_force[2],
                  -simulation.body("ball").mass * g * std::cos(slope), 1e-3);
    }
  }
}

TEST_P(Grains, RollingFrictionBrakesAndThenHolds) {
  for (const Method method : grain_methods) {
    Body rolling = ball("ball", 0.1, {0, 0, 0.1});
    rolling.velocity = {0.2, 0, 0};
    rolling.angular_velocity = {0, 2, 0};
    Scene scene = scene_of({ground(), rolling}, method);
    scene.materials["stuff"].rolling_friction = 0.01;
    Simulation simulation = on_device(scene, GetParam());
    advance(simulation, 10);
    EXPECT_NEAR(velocity(simulation, "ball").x, 0.2 - 0.1 * g * (0.01 / 0.1) * 5 / 7, 1e-5);
    advance(simulation, 25);
    EXPECT_LT(norm(velocity(simulation, "ball")), 1e-6);
  }
}

TEST_P(Grains, BounceByNewtonsLaw) {
  Body small = ball("small", 0.1, {});
  small.velocity = {3, 0, 0};
  Scene scene = scene_of({small, ball("large", 0.2, {0.35, 0, 0})});
  scene.gravity = {};
  scene.materials["stuff"].restitution = 0.8;
  Simulation simulation = on_device(scene, GetParam());
  advance(simulation, 5);
  EXPECT_NEAR(velocity(simulation, "large").x, 3 * 1.8 / 9, 1e-5);
  EXPECT_NEAR(velocity(simulation, "small").x, 3 * (1 - 8 * 0.8) / 9, 1e-5);
}

TEST_P(Grains, MeetEveryShapeAsOnTheCpu) {
  Body roller = fixed(shapes::Cylinder{0.3, 1});
  roller.type = BodyType::kinematic;
  roller.rotation = to_array(from_rotation_vector({std::numbers::pi / 2, 0, 0}));
  roller.angular_velocity = {0, -2, 0};
  Body belt = fixed(shapes::Box{{1, 1, 0.6}});
  belt.surface_velocity = {0.5, 0.2, 0};
  Body boulders = fixed(shapes::Sphere{0.1});
  boulders.copies = CopyList{{{0, 0, 0}, {0.4, 0, 0}}, {0.3, 0.25}};
  const std::vector<Body> obstacles{
      roller,
      belt,
      boulders,
      fixed(shapes::Plane{{0.3, 0.1, 1}}, {0, 0, 0.3}),
      fixed(shapes::Box{{0.1, 0.02, 0.6}}),
      fixed(shapes::Capsule{0.1, 0.4}),
      fixed(shapes::Cylinder{0.05, 0.6}),
      fixed(shapes::Hull{{{0, 0, 0.3}, {0.3, 0, 0}, {-0.2, 0.3, 0}, {-0.2, -0.3, 0}}}),
      fixed(shapes::Compound{
          {{shapes::Box{{0.4, 1, 0.2}}, {0, 0, 0.2}}, {shapes::Box{{0.2, 1, 1}}, {0.25, 0, 0}}}}),
      fixed(terrain(4, [](double x, double y) { return 0.3 - 0.5 * std::abs(x) + 0.2 * y; })),
      fixed(terrain(4, [](double x, double y) { return 0.25 + 0.5 * std::abs(x) + 0.2 * y; }))};
  for (std::size_t index = 0; index < obstacles.size(); ++index) {
    Body dropped = ball("ball", 0.05, {0.07, 0.02, 0.4});
    dropped.velocity = {0.1, 0, -0.5};
    const Scene scene = scene_of({obstacles[index], dropped}, Method::automatic, 0.005);
    const Simulation cpu = after(scene, 0.3);
    Simulation device = on_device(scene, GetParam());
    EXPECT_LT(advance(device, 60).max_penetration, 1e-4) << index;
    EXPECT_GT(position(device, "ball").z, -0.18) << index << " falls freely";
    EXPECT_LT(norm(position(device, "ball") - position(cpu, "ball")), 1e-3) << index;
    EXPECT_LT(norm(spin(device, "ball") - spin(cpu, "ball")), 0.1) << index;
  }
}

TEST_P(Grains, RollOverSeamsWithoutABump) {
  const shapes::Box tile{{0.2, 1, 0.2}};
  for (const Body& floor :
       {fixed(terrain(9, [](double /*x*/, double /*y*/) { return 0.0; })),
        fixed(shapes::Compound{
            {{tile, {-0.2, 0, -0.1}}, {tile, {0, 0, -0.1}}, {tile, {0.2, 0, -0.1}}}})}) {
    Body rolling = ball("ball", 0.05, {-0.25, -0.1, 0.05 - 5e-7});
    rolling.velocity = {1.3, 0.4, 0};
    rolling.angular_velocity = {-8, 26, 0};
    Simulation simulation = on_device(scene_of({floor, rolling}), GetParam());
    for (int step = 0; step < 38; ++step) {
      simulation.step();
      ASSERT_LT(norm(velocity(simulation, "ball") - Vec3{1.3, 0.4, 0}), 1e-6) << step;
    }
  }
}

TEST_P(Grains, AStruckGrainStopsAtASheetInTheSameStep) {
  Body bullet = ball("bullet", 0.02, {0, 0, 0.5});
  bullet.velocity = {0, 0, -300};
  Scene scene = scene_of({bullet, ball("target", 0.02, {0, 0, 0.2}),
                          fixed(terrain(3, [](double /*x*/, double /*y*/) { return 0.0; }))});
  Simulation simulation = on_device(scene, GetParam());
  simulation.step();
  EXPECT_NEAR(position(simulation, "target").z, 0.02, 1e-5);
  EXPECT_NEAR(position(simulation, "bullet").z, 0.06, 1e-5);
}

/// A closed, spiky solid, or the same turned into a vessel.
shapes::Mesh crag(Random& random, bool hollow) {
  constexpr std::uint32_t around = 9;
  constexpr std::uint32_t rings = 5;
  auto mesh = std::make_shared<Triangles>();
  mesh->vertices = {{0, 0, 0.5}, {0, 0, -0.5}};
  for (std::uint32_t at = 0; at < rings * around; ++at) {
    const std::uint32_t ring = at / around;
    const double tilt = std::numbers::pi * (ring + 1) / (rings + 1);
    const double turn = 2 * std::numbers::pi * at / around;
    const Vec3 way{std::sin(tilt) * std::cos(turn), std::sin(tilt) * std::sin(turn),
                   std::cos(tilt)};
    mesh->vertices.push_back(to_array(way * random.uniform(0.35, 0.65)));
    const std::uint32_t a = 2 + at;
    const std::uint32_t b = 2 + ring * around + (at + 1) % around;
    if (ring == 0) mesh->faces.push_back({0, a, b});
    mesh->faces.push_back({a, ring + 1 < rings ? a + around : 1, b});
    if (ring + 1 < rings) mesh->faces.push_back({b, a + around, b + around});
  }
  return {.triangles = mesh, .hollow = hollow};
}

TEST(GrainMeshes, RandomShotsNeverEndInARoughMesh) {
  constexpr double radius = 0.04;
  for (std::uint64_t seed = 520; seed < 580; ++seed) {
    Random random(seed);
    const auto draw = [&] {
      return normalized(Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
    };
    const bool inside = seed % 2 == 0;
    const shapes::Mesh mesh = crag(random, inside);
    const Vec3 way = draw();
    Body shot = ball("shot", radius, to_array(way * (inside ? 0.1 : 0.75)));
    shot.velocity = to_array((draw() * 0.5 - way) * std::exp(random.uniform(0, 4.5)));
    Scene scene = scene_of({fixed(mesh), shot});
    scene.gravity = to_array(way * -g);
    scene.materials["stuff"].friction = random.uniform(0, 0.6);
    Simulation simulation = on_device(scene, Backend::threads);
    double closest = infinity;
    for (int step = 0; step < 50; ++step) {
      simulation.step();
      const Vec3 center = position(simulation, "shot");
      ASSERT_TRUE(inside ? norm(center) < 0.65 : norm(center) > 0.3) << seed;
      for (const auto& face : mesh.triangles->faces) {
        const auto corner = [&](int index) {
          return to_vec3(mesh.triangles->vertices[face[index]]);
        };
        closest = std::min(
            closest,
            proximity(PairKind::vertex_face, {center, corner(0), corner(1), corner(2)}).distance);
      }
    }
    EXPECT_GT(closest, radius * 0.995) << seed;
  }
}

TEST_P(Grains, FindTheOverlapsThatTheCpuFindsAmongMixedSizes) {
  Random random(7);
  CopyList cloud;
  for (int grain = 0; grain < 1500; ++grain) {
    cloud.positions.push_back(
        {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
    cloud.radii.push_back(0.004 / std::pow(random.uniform(0.001, 1), 0.7) + 0.02);
  }
  Body grains = ball("grain", 1, {1e4, -3, 0});
  grains.copies = cloud;
  const Scene scene = scene_of({grains});
  const std::vector<std::string> expected = Simulation(scene, {1}).warnings();
  const std::vector<std::string> found = on_device(scene, GetParam()).warnings();
  ASSERT_GE(expected.size(), 6U);
  ASSERT_GE(found.size(), 6U);
  EXPECT_TRUE(std::equal(expected.end() - 6, expected.end(), found.end() - 6)) << found.back();
}

TEST_P(Grains, APileRestsAsOnTheCpuAndThePenBearsItsWeight) {
  const Scene scene = pile(4, 4);
  Simulation device = on_device(scene, GetParam());
  EXPECT_LT(advance(device, 25).max_penetration, 1e-3);
  const Simulation cpu = after(scene, 0.25);
  EXPECT_NEAR(device.energy(), cpu.energy(), 0.01 * cpu.energy());

  const auto momentum = [&] {
    double sum = 0;
    for (std::size_t index = 5; index < device.body_count(); ++index) {
      sum += device.body(index).mass * device.body(index).velocity[2];
    }
    return sum;
  };
  const double before = momentum();
  device.step();
  double borne = 0;
  for (std::size_t wall = 0; wall < 5; ++wall) borne -= device.body(wall).contact_force[2];
  const double weight = 64 * device.body(5).mass * g;
  EXPECT_NEAR(borne - (momentum() - before) / 0.01, weight, 1e-9 * weight);
}

TEST_P(Grains, AGrainWithHundredsOfNeighboursSharesItsMomentum) {
  CopyList coat;
  for (int index = 0; index < 200; ++index) {
    const double z = 1 - (index + 0.5) / 100;
    const double turn = index * 2.399963229728653;
    const double across = std::sqrt(1 - z * z);
    coat.positions.push_back(
        to_array(Vec3{across * std::cos(turn), across * std::sin(turn), z} * 1.1));
  }
  Body grains = ball("grain", 0.1, {});
  grains.copies = coat;
  Body boulder = ball("boulder", 1, {});
  boulder.velocity = {0, 0, 1};
  Scene scene = scene_of({boulder, grains});
  scene.gravity = {};
  scene.materials["stuff"].friction = 0;
  scene.solver.tolerance = 1e-8;
  Simulation simulation = on_device(scene, GetParam());
  EXPECT_TRUE(simulation.step().converged);
  // Each grain ahead leaves along its normal at the boulder's speed in that direction.
  double added_mass = 0;
  for (const Vector3& place : coat.positions) {
    if (place[2] > 0) added_mass += 1e-3 * place[2] * place[2] / 1.21;
  }
  EXPECT_NEAR(velocity(simulation, "boulder").z, 1 / (1 + added_mass), 1e-6);
}

TEST_P(Grains, EmittersSinksAndControlsActAsOnTheCpu) {
  Body grains = ball("grain", 0.02, {0, 0, 1});
  grains.copies = Emitter{{0.2, 0.2, 0.05}, 900};
  Body ghost = ball("ghost", 0.3, {0, 0, 0.9});
  ghost.collide = false;
  Scene scene = scene_of({ghost, grains, ball("pushed", 0.1, {5, 0, 5})});
  scene.sinks.push_back({"drain", {-1, -1, 0.85}, {1, 1, 0.9}});
  Simulation cpu(scene, {1});
  Simulation device = on_device(scene, GetParam());
  for (Simulation* simulation : {&cpu, &device}) {
    advance(*simulation, 5);
    simulation->set_load("pushed", {3, 0, 0}, {0, 0, 1});
    advance(*simulation, 5);
    simulation->set_gravity({0, 0, -20});
    advance(*simulation, 8);
  }
  EXPECT_GT(device.sinks()[0].count, 10U);
  EXPECT_EQ(device.sinks()[0].count, cpu.sinks()[0].count);
  EXPECT_DOUBLE_EQ(device.sinks()[0].mass, cpu.sinks()[0].mass);
  ASSERT_EQ(device.body_count(), cpu.body_count());
  for (std::size_t index = 0; index < cpu.body_count(); ++index) {
    const BodyState expected = cpu.body(index);
    ASSERT_EQ(device.body(index).name, expected.name);
    ASSERT_LT(norm(to_vec3(device.body(index).center_of_mass) - to_vec3(expected.center_of_mass)),
              1e-6);
  }
  EXPECT_NEAR(device.energy(), cpu.energy(), 1e-6 * cpu.energy());
}

// A GPU's sine may differ in its last bit, which only a grain's orientation feels.
TEST_P(Grains, HaveTheSameBitsOnEveryBackEndAndAfterARestore) {
  Simulation reference = on_device(grain_medley(), Backend::threads);
  Simulation simulation = on_device(grain_medley(), GetParam(), 3);
  for (int step = 0; step < 45; ++step) {
    reference.step();
    if (step % 2 == 0) simulation.restore_state(simulation.save_state());
    simulation.step();
  }
  StateData state = SimulationInternals::state(simulation);
  const StateData& expected = SimulationInternals::state(reference);
  EXPECT_GT(state.contacts.size(), 40U);
  EXPECT_GT(state.sinks[0].count, 0U);
  ASSERT_EQ(state.body_count(), expected.body_count());
  for (std::size_t index = 0; GetParam() == Backend::cuda && index < state.body_count(); ++index) {
    EXPECT_LT(norm(state.poses[index].rotation.v - expected.poses[index].rotation.v), 1e-12);
    state.poses[index].rotation = expected.poses[index].rotation;
  }
  EXPECT_EQ(hash_state(state), hash_state(expected));
}

TEST_P(Grains, StayOnTheDeviceUntilFetched) {
  Scene scene = pile(16, 2);
  scene.solver.max_iterations = 4;
  World world = build_world(scene);
  GrainStepper stepper(world.model, GetParam());
  stepper.adopt(world.state);
  const Traffic before = stepper.traffic();
  StateData next;
  for (int step = 0; step < 6; ++step, std::swap(world.state, next))
    stepper.step(world.state, next);
  EXPECT_TRUE(stepper.resident_energy().has_value());
  EXPECT_EQ(stepper.traffic().uploaded, before.uploaded);
  EXPECT_LT(stepper.traffic().downloaded - before.downloaded, 6 * 2048U);
  stepper.fetch(world.state);
  EXPECT_GT(world.state.contacts.size(), 200U);
}

TEST_P(Grains, AStepThatBlowsUpNamesTheGrainAndChangesNothing) {
  World world =
      build_world(scene_of({ground(), ball("a", 0.1, {0, 0, 0.1}), ball("b", 0.1, {1, 0, 1})}));
  world.state.set_loads = {{2, {{1e140, 0, 0}, {}}}};
  const std::uint64_t hash = hash_state(world.state);
  GrainStepper stepper(world.model, GetParam());
  stepper.adopt(world.state);
  try {
    StateData next;
    stepper.step(world.state, next);
    ADD_FAILURE() << "no error";
  } catch (const Error& error) {
    EXPECT_TRUE(std::string(error.what()).starts_with(R"(body "b" blew up)")) << error.what();
  }
  stepper.fetch(world.state);
  EXPECT_EQ(hash_state(world.state), hash);
}

TEST(GrainLimits, ASceneThatTheDeviceCannotRunIsRefusedWithTheReason) {
  const auto refusal = [](const Scene& scene) -> std::string {
    try {
      on_device(scene, Backend::strict);
    } catch (const Error& error) {
      return error.what();
    }
    return "none";
  };
  const Scene sound = scene_of({ground(), ball("ball", 0.1, {0, 0, 1})});
  EXPECT_EQ(refusal(sound), "none");
  const auto expect = [&](const char* reason, const auto& change) {
    Scene scene = sound;
    change(scene);
    EXPECT_NE(refusal(scene).find(reason), std::string::npos) << refusal(scene);
  };
  expect(R"("crate")", [](Scene& s) { s.bodies.push_back(box("crate", {1, 1, 1}, {3, 0, 1})); });
  expect("joint", [](Scene& s) { s.joints = {joint(JointType::ball, "ball", "ground", {})}; });
  expect("spinning", [](Scene& s) { s.materials["stuff"].spinning_friction = 0.01; });
  expect("`prox`", [](Scene& s) { s.solver.method = Method::prox; });
}

}  // namespace
}  // namespace stiction::scenes
