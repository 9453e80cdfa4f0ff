#include <gtest/gtest.h>

#include <numbers>

#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

/// A level rod of 0.5 m and 1 kg, hinged at one end.
Scene hinged_rod(Method method, double time_step = 0.01) {
  Scene scene = scene_of({box("rod", {0.5, 0.002, 0.002}, {0.25, 0, 0})}, method, time_step);
  scene.bodies[0].mass = 1;
  scene.joints = {joint(JointType::hinge, "rod", "world", {0, 0, 0})};
  return scene;
}

constexpr double rod_inertia = 0.25 / 3;

TEST(Joint, APendulumNeitherDriftsNorLosesItsSwing) {
  for (const Method method : {Method::automatic, Method::cone}) {
    Simulation simulation = after(hinged_rod(method), 30);
    double highest = -1;
    for (int step = 0; step < 200; ++step) {
      simulation.step();
      ASSERT_NEAR(norm(position(simulation, "rod")), 0.25, 1e-6);
      highest = std::max(highest, position(simulation, "rod").z);
    }
    EXPECT_NEAR(highest, 0, 0.002);
  }
}

TEST(Joint, DryFrictionHoldsOrYieldsAtItsTorque) {
  for (const Method method : methods) {
    Scene scene = hinged_rod(method);
    scene.joints[0].friction = 3;
    EXPECT_NEAR(after(scene, 60).joints()[0].position, 0, 1e-6);
    scene.joints[0].friction = 2;
    EXPECT_NEAR(after(scene, 0.01).joints()[0].velocity / 0.01, (g / 4 - 2) / rod_inertia, 1e-3);
  }
}

TEST(Joint, ArmatureAddsInertia) {
  for (const Method method : methods) {
    Scene scene = hinged_rod(method, 0.001);
    scene.joints[0].armature = 0.5;
    EXPECT_NEAR(after(scene, 0.02).joints()[0].velocity / 0.02, g / 4 / (rod_inertia + 0.5), 1e-3);
  }
}

TEST(Joint, ALimitStopsTheRodAndCarriesIt) {
  for (const Method method : methods) {
    Scene scene = hinged_rod(method);
    scene.joints[0].limits = {-0.1, 0.6};
    const JointState hinge = after(scene, 1).joints()[0];
    EXPECT_NEAR(hinge.position, 0.6, 1e-5);
    EXPECT_NEAR(hinge.force[2], g, 1e-3);
    EXPECT_NEAR(hinge.torque[1], -g / 4 * std::cos(0.6), 1e-3);
  }
}

TEST(Joint, AMotorKeepsItsSpeedThroughWholeTurnsOrStallsAtItsTorque) {
  for (const Method method : methods) {
    Scene scene = hinged_rod(method);
    scene.joints[0].motor = Motor{.velocity = -5, .max_force = 100};
    EXPECT_NEAR(after(scene, 4).joints()[0].position, -20, 0.03);
    scene.joints[0].motor->max_force = 2;
    EXPECT_NEAR(after(scene, 0.01).joints()[0].velocity / 0.01, (g / 4 - 2) / rod_inertia, 1e-3);
  }
}

TEST(Joint, AFastCrankStaysWhole) {
  for (const double speed : {30.0, 60.0, 100.0, 200.0}) {
    Scene scene = hinged_rod(Method::automatic);
    scene.gravity = {};
    scene.joints[0].motor = Motor{.velocity = speed};
    Simulation simulation = after(scene, 1);
    for (int step = 0; step < 50; ++step) {
      simulation.step();
      const double turn = speed * 0.01;
      ASSERT_NEAR(norm(position(simulation, "rod")), 0.25, speed < 40 ? 1e-5 : 0.25 * turn * turn)
          << speed;
    }
  }
}

TEST(Joint, ASpringSwingsUndampedAndAStiffOneSettlesAtItsLoad) {
  Scene scene = scene_of({ball("bob", 0.1, {0, 0, 0})}, Method::automatic, 0.001);
  scene.bodies[0].mass = 1;
  scene.joints = {joint(JointType::slider, "bob", "world", {0, 0, 0})};
  scene.joints[0].motor =
      Motor{.position = 0.1, .stiffness = 4 * std::numbers::pi * std::numbers::pi};
  EXPECT_NEAR(after(scene, 5.5).joints()[0].position, 0.2, 1e-5);

  scene.time_step = 0.01;
  scene.joints[0].axis = {0, 0, 1};
  scene.joints[0].motor->stiffness = 1e7;
  EXPECT_NEAR(after(scene, 1).joints()[0].position, 0.1 - g / 1e7, 1e-8);
}

TEST(Joint, ARodKeepsItsLengthAndARopeGoesTaut) {
  Scene scene = scene_of({ball("bob", 0.05, {1, 0, 0})});
  scene.joints = {joint(JointType::distance, "bob", "world", {1, 0, 0})};
  scene.joints[0].other_anchor = {0, 0, 0};
  EXPECT_NEAR(norm(position(after(scene, 0.7), "bob")), 1, 1e-6);
  scene.joints[0].limits = {-1, 0.5};
  EXPECT_NEAR(position(after(scene, 0.3), "bob").x, 1, 1e-12);
  EXPECT_NEAR(norm(position(after(scene, 0.7), "bob")), 1.5, 1e-6);
}

TEST(Joint, AParallelogramOfHingesKeepsItsCouplerLevel) {
  for (const Method method : methods) {
    Scene scene = scene_of(
        {box("left", {0.05, 0.05, 1}, {0, 0, -0.5}), box("right", {0.05, 0.05, 1}, {1, 0, -0.5}),
         box("coupler", {1, 0.05, 0.05}, {0.5, 0, -1})},
        method);
    scene.bodies[2].velocity = {3, 0, 0};
    scene.joints = {joint(JointType::hinge, "left", "world", {0, 0, 0}),
                    joint(JointType::hinge, "right", "world", {1, 0, 0}),
                    joint(JointType::hinge, "coupler", "left", {0, 0, -1}),
                    joint(JointType::hinge, "coupler", "right", {1, 0, -1})};
    const Simulation end = after(scene, 5);
    EXPECT_LT(norm(to_rotation_vector(orientation(end, "coupler"))), 1e-5);
    EXPECT_NEAR(norm(position(end, "coupler") - Vec3{0.5, 0, 0}), 1,
                method == Method::prox ? 1e-4 : 1e-5);
  }
}

TEST(Joint, ALightChainSwingsAHeavyBall) {
  Scene scene = scene_of({ball("ball", 0.1, {0, 0, -1.1})});
  scene.bodies[0].mass = 1000;
  scene.bodies[0].velocity = {1, 0, 0};
  std::string above = "world";
  for (int link = 0; link < 10; ++link) {
    const std::string name = "link" + std::to_string(link);
    scene.bodies.push_back(box(name, {0.02, 0.02, 0.1}, {0, 0, -0.05 - 0.1 * link}));
    scene.joints.push_back(
        joint(JointType::ball, name, std::exchange(above, name), {0, 0, -0.1 * link}));
  }
  scene.joints.push_back(joint(JointType::ball, "ball", above, {0, 0, -1}));
  Simulation simulation(scene, {1});
  const double energy = simulation.energy();
  EXPECT_TRUE(advance(simulation, 400).converged);
  EXPECT_NEAR(norm(position(simulation, "ball")), 1.1, 1e-3);
  EXPECT_NEAR(simulation.energy(), energy, 0.05 * 500);
}

TEST(Joint, TwoWeldedHalvesPrecessAsOneBody) {
  // The whole has inertias in the ratio 2 : 2 : 3, so its spin circles its axis at 5 rad/s.
  const double height = 0.1 / std::sqrt(3.0);
  Scene whole = scene_of({box("a", {0.1, 0.1, height}, {0, 0, 0})}, Method::automatic, 0.001);
  whole.gravity = {};
  whole.bodies[0].angular_velocity = {1, 0, 10};
  Scene halves = whole;
  halves.bodies.clear();
  for (const double side : {-1.0, 1.0}) {
    Body half = box(side < 0 ? "a" : "b", {0.05, 0.1, height}, {0.025 * side, 0, 0});
    half.angular_velocity = {1, 0, 10};
    half.velocity = {0, 0.25 * side, 0};
    halves.bodies.push_back(half);
  }
  halves.joints = {joint(JointType::weld, "a", "b", {0, 0, 0})};
  for (const Scene& scene : {whole, halves}) {
    const Simulation end = after(scene, 1);
    const Vec3 own = inverse(orientation(end, "a")) * spin(end, "a");
    EXPECT_LT(norm(own - Vec3{std::cos(5.0), std::sin(5.0), 10}), 0.01);
  }
}

}  // namespace
}  // namespace stiction::scenes
