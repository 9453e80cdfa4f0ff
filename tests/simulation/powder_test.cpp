// Flowing grains, cohesion and periodic sides.
#include <gtest/gtest.h>

#include <numbers>

#include "base/random.hpp"
#include "io/scene/archive.hpp"
#include "simulation/device_scenes.hpp"
#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

constexpr double work = 40;  // J/m^2

double pull_off(double radius) { return 2 * std::numbers::pi * work * radius; }

Scene sticky(std::vector<Body> bodies, Method method = Method::automatic) {
  Scene scene = scene_of(std::move(bodies), method);
  scene.materials["stuff"].cohesion = work;
  return scene;
}

Scene repeating(std::vector<Body> bodies, Method method = Method::automatic) {
  Scene scene = scene_of(std::move(bodies), method);
  scene.periodic.sides = {{{{0, 1}}, {{0, 1}}, std::nullopt}};
  return scene;
}

Body fixed_in_place(Body body) {
  body.type = BodyType::fixed;
  return body;
}

void expect_refusal(const Scene& scene, const char* reason, bool gpu = false) {
  try {
    const Simulation simulation = gpu ? on_device(scene, Backend::strict) : Simulation(scene, {1});
    ADD_FAILURE() << "no refusal with " << reason;
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(reason), std::string::npos) << error.what();
  }
}

TEST(Flow, ADeepBedLandsWithOverlapsUnderOnePercentAndComesToRest) {
  Body grains = ball("grain", 0.03, {0.03, 0.03, 0.3});
  grains.copies = Lattice{{4, 4, 50}, {0.066, 0.066, 0.066}, 0.0029, false, 1};
  Scene scene = scene_of({ground(), grains});
  scene.periodic.sides = {{{{0, 0.264}}, {{0, 0.264}}, std::nullopt}};
  Simulation simulation(scene, {1});
  EXPECT_LT(advance(simulation, 250).max_penetration, 0.01 * 0.06);
  EXPECT_LT(simulation.step().max_penetration, 0.002 * 0.06);
  const double weight = 800 * simulation.body(1).mass * g;
  EXPECT_NEAR(simulation.body("ground").contact_force[2], -weight, 0.02 * weight);
}

TEST(Cohesion, AClumpHoldsByTheSphereThatTouches) {
  shapes::Compound clump{{{shapes::Sphere{0.1}, {0, 0, 0.14}}, {shapes::Sphere{0.05}, {}}}, true};
  for (const double share : {0.99, 1.01}) {
    Body pulled = body("clump", clump, {0, 0, 0.05});
    pulled.force = {0, 0, share * pull_off(0.05)};
    Scene scene = sticky({ground(), pulled});
    scene.gravity = {};
    EXPECT_EQ(velocity(after(scene, 0.2), "clump").z > 1e-4, share > 1);
  }
}

TEST(Cohesion, ASphereHoldsUpToThePullOffForce) {
  const std::vector<std::pair<Body, double>> anchors{
      {ground(), 0.1},
      {fixed_in_place(box("ground", {1, 1, 1}, {0, 0, -0.5})), 0.1},
      {fixed_in_place(body("ground", shapes::Grid{{1, 1}, {2, 2}}, {})), 0.1},
      {fixed_in_place(ball("ground", 0.3, {0, 0, -0.3})), 0.1 * 0.3 / 0.4}};
  for (const Method method : methods) {
    for (const auto& [anchor, radius] : anchors) {
      for (const double share : {0.99, 1.01}) {
        Body pulled = ball("ball", 0.1, {0, 0, 0.1});
        pulled.force = {0, 0, share * pull_off(radius)};
        Scene scene = sticky({anchor, pulled}, method);
        scene.gravity = {};
        const Simulation simulation = after(scene, 0.5);
        const double height = position(simulation, "ball").z - 0.1;
        EXPECT_TRUE(share < 1 ? std::abs(height) < 1e-6 : height > 0.01) << share << " " << height;
        EXPECT_NEAR(simulation.body("ball").contact_force[2], share < 1 ? -pulled.force[2] : 0,
                    1e-3);
      }
    }
  }
}

TEST(Cohesion, AddsToTheLoadThatBoundsFriction) {
  for (const Method method : methods) {
    Body skidding = ball("ball", 0.1, {0, 0, 0.1});
    skidding.velocity = {10, 0, 0};
    const Simulation simulation = after(sticky({ground(), skidding}, method), 0.2);
    const double mass = simulation.body("ball").mass;
    EXPECT_NEAR(velocity(simulation, "ball").x, 10 - 0.2 * 0.5 * (g + pull_off(0.1) / mass), 1e-4);
    EXPECT_NEAR(simulation.body("ground").contact_force[2], -mass * g, 1e-3);
  }
}

TEST(Cohesion, AHangingChainBreaksAtItsTopWhenItIsTooHeavy) {
  const double weight = 1000 * 4 * std::numbers::pi / 3 * std::pow(0.02, 3) * g;
  const int longest = static_cast<int>(pull_off(0.01) / weight);
  for (const int count : {longest, longest + 1}) {
    Body chain = ball("bead", 0.02, {0, 0, -0.04 * count});
    chain.copies = Lattice{{1, 1, count}, {1, 1, 0.04}};
    const Simulation simulation =
        after(sticky({fixed_in_place(ball("hook", 0.02, {})), chain}), 0.3);
    const double fall = -0.04 * count - position(simulation, "bead[0]").z;
    EXPECT_TRUE(count == longest ? std::abs(fall) < 1e-6 : fall > 0.1) << count << " " << fall;
  }
}

TEST(Cohesion, LeavesSpheresThatOnlyPassAlone) {
  Body passing = ball("passing", 0.1, {-0.15, 0.2001, 0});
  passing.velocity = {30, 0, 0};
  Scene scene = sticky({passing, ball("still", 0.1, {})});
  scene.gravity = {};
  EXPECT_EQ(norm(velocity(after(scene, 0.03), "still")), 0);
}

TEST(Cohesion, IsRefusedWhereItCannotAct) {
  expect_refusal(sticky({ground(), box("crate", {1, 1, 1}, {0, 0, 1})}), "needs a sphere");
  Scene scene = sticky({ground(), ball("ball", 0.1, {0, 0, 1})});
  expect_refusal(scene, "cohesion", true);
  for (const Method method : {Method::augmented_lagrangian, Method::conjugate_residual}) {
    scene.solver.method = method;
    expect_refusal(scene, "rigid bodies alone");
  }
  scene.materials["stuff"].cohesion = -1;
  expect_refusal(scene, "`cohesion`");
}

TEST(Periodic, ABodyLeavesByOneSideAndEntersByTheOther) {
  for (const Method method : methods) {
    Body rolling = ball("ball", 0.1, {0.5, 0.5, 0.1});
    rolling.velocity = {2.3, -1.1, 0};
    rolling.angular_velocity = {11, 23, 0};
    const Simulation simulation = after(repeating({ground(), rolling}, method), 1);
    EXPECT_LT(norm(position(simulation, "ball") - Vec3{0.8, 0.4, 0.1}), 1e-6);
  }
}

/// Tumbling spheres and boxes among fixed ones, moved by `shift` and brought back between the
/// sides.
Scene swarm(std::uint64_t seed, const Vec3& shift) {
  Random random(seed);
  std::vector<Body> bodies;
  for (int index = 0; index < 16; ++index) {
    const int row = index / 4;
    const Vector3 place{std::fmod(0.25 * (index % 4) + 0.1 + shift.x, 1),
                        std::fmod(0.25 * row + 0.1 + shift.y, 1), random.uniform(-0.02, 0.02)};
    const std::string name = std::to_string(index);
    Body one = index % 3 == 0 ? box(name, {0.2, 0.15, 0.1}, place) : ball(name, 0.11, place);
    if (index % 5 == 4) {
      one.type = BodyType::fixed;
    } else {
      one.velocity = {random.uniform(-2, 2), random.uniform(-2, 2), 0};
    }
    bodies.push_back(one);
  }
  Scene scene = repeating(bodies);
  scene.gravity = {};
  scene.materials["stuff"].friction = 0;
  scene.solver.tolerance = 1e-10;
  return scene;
}

TEST(Periodic, WhereTheSidesLieMakesNoDifference) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed + 100);
    const Vec3 shift{random.uniform(0, 1), random.uniform(0, 1), 0};
    const Simulation start(swarm(seed, {}), {1});
    const Simulation plain = after(swarm(seed, {}), 0.1);
    const Simulation moved = after(swarm(seed, shift), 0.1);
    EXPECT_LT(plain.energy(), 0.7 * start.energy());
    for (std::size_t index = 0; index < plain.body_count(); ++index) {
      const Vec3 offset = to_vec3(moved.body(index).center_of_mass) -
                          to_vec3(plain.body(index).center_of_mass) - shift;
      EXPECT_LT(norm(Vec3{std::remainder(offset.x, 1), std::remainder(offset.y, 1), offset.z}),
                1e-5)
          << seed << " " << index;
    }
  }
}

TEST(Periodic, GrainsBounceAndStickAcrossACorner) {
  Body struck = ball("struck", 0.1, {0.05, 0.05, 0});
  Body striker = ball("striker", 0.1, {0.8, 0.8, 0});
  striker.velocity = {1, 1, 0};
  Scene scene = repeating({struck, striker});
  scene.gravity = {};
  scene.materials["stuff"].restitution = 1;
  EXPECT_LT(norm(velocity(after(scene, 0.2), "struck") - Vec3{1, 1, 0}), 1e-5);

  scene.materials["stuff"] = {.cohesion = work};
  scene.bodies = {ball("a", 0.1, {0.1, 0.5, 0}), ball("b", 0.1, {0.9, 0.5, 0})};
  scene.bodies[0].force = {pull_off(0.05), 0, 0};
  const Simulation towed = after(scene, 0.2);
  EXPECT_NEAR(velocity(towed, "b").x, 0.2 * pull_off(0.05) / (2 * towed.body("b").mass), 1e-5);
}

TEST(Periodic, ABedHasNoOverlapAcrossTheSidesAndTheFloorBearsAllOfIt) {
  Body grains = ball("grain", 0.09, {0.05, 0.15, 0.1});
  grains.copies = Lattice{{5, 5, 6}, {0.2, 0.2, 0.2}, 0.009, false, 3};
  Scene scene = repeating({ground(), grains});
  scene.materials["stuff"].rolling_friction = 0.01;
  Simulation simulation = after(scene, 1.5, 3);
  Simulation twin(restore_scene(archive_scene(scene), "stored"), {1});
  advance(twin, 149);
  const auto rising_momentum = [](const Simulation& bed) {
    double sum = 0;
    for (std::size_t at = 1; at < bed.body_count(); ++at) {
      sum += bed.body(at).mass * bed.body(at).velocity[2];
    }
    return sum;
  };
  const double inertia = (rising_momentum(simulation) - rising_momentum(twin)) / scene.time_step;
  twin.restore_state(twin.save_state());
  twin.step();
  EXPECT_EQ(twin.save_state().hash(), simulation.save_state().hash());

  double nearest_across = 1;
  for (std::size_t a = 1; a < simulation.body_count(); ++a) {
    for (std::size_t b = 1; b < a; ++b) {
      const Vec3 offset =
          to_vec3(simulation.body(a).center_of_mass) - to_vec3(simulation.body(b).center_of_mass);
      const Vec3 nearest{std::remainder(offset.x, 1), std::remainder(offset.y, 1), offset.z};
      if (nearest != offset) nearest_across = std::min(nearest_across, norm(nearest));
    }
  }
  EXPECT_NEAR(nearest_across, 0.18, 0.0025 * 0.18);
  const double weight = 150 * simulation.body(1).mass * g;
  EXPECT_NEAR(simulation.body("ground").contact_force[2], -weight - inertia, 1e-9 * weight);
}

TEST(Periodic, WhatCannotRepeatIsRefused) {
  const Scene sound = repeating({ground(), ball("ball", 0.1, {0.5, 0.5, 1})});
  const auto expect = [&](const char* reason, const auto& change) {
    Scene scene = sound;
    change(scene);
    expect_refusal(scene, reason);
  };
  expect("[low, high]", [](Scene& s) { s.periodic.sides[0] = {1, 1}; });
  expect("too close", [](Scene& s) { s.periodic.sides[1] = {0.3, 0.69}; });
  expect("outside the sides", [](Scene& s) { s.bodies[1].position[0] = 1.1; });
  expect("tilt `gravity`", [](Scene& s) { s.bodies[0] = plane("slope", {0, 0.1, 1}); });
  expect("too long", [](Scene& s) { s.bodies[0] = fixed_in_place(box("bar", {1.5, 1, 1}, {})); });
  expect("joint", [](Scene& s) { s.joints = {joint(JointType::ball, "ball", "ground", {})}; });
  expect("emitter", [](Scene& s) { s.bodies[1].copies = Emitter{{0.7, 0.1, 0}, 10}; });
  expect("rigid bodies alone", [](Scene& s) { s.solver.method = Method::augmented_lagrangian; });
  expect_refusal(sound, "periodic sides", true);
}

}  // namespace
}  // namespace stiction::scenes
