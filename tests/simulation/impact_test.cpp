#include <gtest/gtest.h>

#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

Scene cradle(double gap, Method method) {
  Scene scene = scene_of({ball("a", 0.05, {-0.101, 0, 0}), ball("b", 0.05, {0, 0, 0}),
                          ball("c", 0.05, {0.1 + gap, 0, 0})},
                         method, 1e-4);
  scene.gravity = {};
  scene.materials["stuff"].restitution = 1;
  scene.bodies[0].velocity = {2, 0, 0};
  return scene;
}

TEST(Impact, PassesAlongBallsWithGapsAndSplitsAmongTouchingOnes) {
  for (const Method method : methods) {
    const Simulation apart = after(cradle(0.001, method), 0.01);
    EXPECT_NEAR(velocity(apart, "a").x, 0, 1e-4);
    EXPECT_NEAR(velocity(apart, "b").x, 0, 1e-4);
    EXPECT_NEAR(velocity(apart, "c").x, 2, 1e-4);
    const Simulation touching = after(cradle(0, method), 0.01);
    EXPECT_NEAR(velocity(touching, "a").x, -2.0 / 3, 1e-4);
    EXPECT_NEAR(velocity(touching, "b").x, 4.0 / 3, 1e-4);
    EXPECT_NEAR(velocity(touching, "c").x, 4.0 / 3, 1e-4);
  }
}

TEST(Impact, APerfectBallKeepsItsHeightOverManyBounces) {
  for (const Method method : methods) {
    Scene scene = scene_of({ground(), ball("ball", 0.05, {0, 0, 1.05})}, method);
    scene.materials["stuff"].restitution = 1;
    Simulation simulation = after(scene, 20);
    double highest = 0;
    for (int step = 0; step < 100; ++step) {
      simulation.step();
      highest = std::max(highest, position(simulation, "ball").z);
    }
    EXPECT_NEAR(highest, 1.05, 0.002);
  }
}

TEST(Impact, ABouncingBallComesToRest) {
  for (const Method method : methods) {
    Scene scene = scene_of({ground(), ball("ball", 0.05, {0, 0, 0.5})}, method);
    scene.materials["stuff"].restitution = 0.8;
    const Simulation end = after(scene, 5);
    EXPECT_LT(norm(velocity(end, "ball")), 1e-6);
    EXPECT_NEAR(position(end, "ball").z, 0.05, 1e-6);
  }
}

TEST(Impact, ASlidingImpactLosesFrictionTimesTheNormalChange) {
  Scene scene = scene_of({ground(), ball("ball", 0.05, {0, 0, 0.06})});
  scene.gravity = {};
  scene.materials["stuff"].friction = 0.1;
  scene.materials["stuff"].restitution = 0.5;
  scene.bodies[1].velocity = {10, 0, -2};
  EXPECT_LT(norm(velocity(after(scene, 0.05), "ball") - Vec3{10 - 0.1 * 3, 0, 1}), 1e-5);
}

TEST(Impact, ARoughRodThatBouncesOnItsEndGainsNoEnergy) {
  for (int angle = 10; angle < 90; angle += 10) {
    for (const double sideways : {-3.0, -1.0, 1.0, 3.0}) {
      Scene scene =
          scene_of({ground(), box("rod", {1, 0.02, 0.02}, {0, 0, 0.55})}, Method::automatic, 0.001);
      scene.gravity = {};
      scene.materials["stuff"] = {.friction = 1.2, .restitution = 1};
      scene.bodies[1].rotation = to_array(from_rotation_vector({0, angle * 0.01745, 0}));
      scene.bodies[1].velocity = {sideways, 0, -2};
      const Simulation end = after(scene, 0.3);
      EXPECT_GT(norm(spin(end, "rod")), 0.01);
      EXPECT_LE(end.energy(), Simulation(scene).energy() * (1 + 1e-6)) << angle << " " << sideways;
    }
  }
}

TEST(Impact, ABodyThatIsShotWithinAStepStillStopsAtAThinWall) {
  for (const Method method : methods) {
    Scene scene = scene_of({box("wall", {0.001, 2, 2}, {0.5, 0, 0}),
                            ball("struck", 0.01, {0, 0, 0}), ball("shot", 0.01, {-0.1, 0, 0})},
                           method);
    scene.gravity = {};
    scene.bodies[0].type = BodyType::fixed;
    scene.bodies[2].velocity = {300, 0, 0};
    const Simulation end = after(scene, 0.1);
    EXPECT_LT(position(end, "struck").x, 0.49);
    EXPECT_GT(position(end, "struck").x, position(end, "shot").x);
  }
}

TEST(Overlap, ACubeInTheFloorIsNamedAndRisesToRestAndNoHigher) {
  for (const Method method : methods) {
    Simulation simulation(scene_of({ground(), box("cube", {0.1, 0.1, 0.1}, {0, 0, 0.03})}, method),
                          {1});
    ASSERT_EQ(simulation.warnings().size(), 1);
    EXPECT_NE(simulation.warnings()[0].find(R"("ground" and "cube" start overlapped by 20 mm)"),
              std::string::npos);
    EXPECT_GT(simulation.step().max_penetration, 0.01);
    for (int step = 0; step < 50; ++step) {
      simulation.step();
      ASSERT_LT(position(simulation, "cube").z, 0.05 + 1e-6);
    }
    EXPECT_NEAR(position(simulation, "cube").z, 0.05, 1e-6);
  }
}

TEST(Overlap, AWedgedBodyIsReportedAndLetGoAfterwards) {
  Scene scene = scene_of({ground(), box("cube", {0.1, 0.1, 0.1}, {0, 0, 0.05}),
                          box("press", {1, 1, 0.1}, {0, 0, 0.15})});
  scene.bodies[2].type = BodyType::kinematic;
  scene.bodies[2].motion =
      Motion{{{0, Vector3{0, 0, 0.15}}, {0.1, Vector3{0, 0, 0.14}}, {0.2, Vector3{0, 0, 0.3}}}};
  Simulation simulation(scene, {1});
  EXPECT_FALSE(advance(simulation, 10).converged);
  EXPECT_LT(simulation.contact_force("cube", "press").normal[2], -g);
  advance(simulation, 40);
  EXPECT_TRUE(simulation.step().converged);
  EXPECT_NEAR(position(simulation, "cube").z, 0.05, 1e-4);
  EXPECT_LT(norm(position(simulation, "cube")), 0.06);
  EXPECT_NEAR(simulation.body("cube").contact_force[2], g, 1e-3);
}

}  // namespace
}  // namespace stiction::scenes
