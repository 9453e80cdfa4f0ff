// Rigid bodies and joints under the augmented-Lagrangian method, alone and with soft bodies.
#include <gtest/gtest.h>

#include <numbers>

#include "simulation/coupled_scenes.hpp"

namespace stiction::scenes {
namespace {

/// The scene as the rigid method steps it, and with one soft block far away.
std::pair<Simulation, Simulation> alone_and_with_a_soft_body(Scene scene, double seconds) {
  Simulation alone = after(scene, seconds);
  scene.materials["jelly"].young = 1e5;
  scene.materials["jelly"].poisson = 0.3;
  scene.bodies.push_back(block({0.1, 0.1, 0.1}, 1, {0, 50, 50}));
  scene.bodies.back().material = "jelly";
  Simulation joined = after(scene, seconds);
  EXPECT_EQ(joined.method(), Method::augmented_lagrangian);
  return {std::move(alone), std::move(joined)};
}

TEST(Coupling, OneSoftBodyChangesNoFriction) {
  Body belt = box("belt", {4, 1, 0.1}, {0, 4, 0.05});
  belt.type = BodyType::fixed;
  belt.surface_velocity = {-3, 0, 0};
  Body sledge = box("sledge", {0.2, 0.2, 0.05}, {0, -2, 0.025});
  sledge.material = "runners";
  sledge.friction_axis = {1, 1, 0};
  Body wheel = ball("wheel", 0.1, {0, 2, 0.1});
  wheel.material = "tyre";
  Scene scene = scene_of({ground(), box("crate", {0.2, 0.2, 0.05}, {0, 0, 0.025}),
                          ball("ball", 0.1, {0, 1, 0.1}), wheel, belt,
                          box("parcel", {0.2, 0.2, 0.05}, {0, 4, 0.125}), sledge});
  scene.materials["runners"] = {.friction = 0.02, .friction_across = 0.4};
  scene.materials["tyre"].rolling_friction = 0.02;
  scene.materials["stuff"].rolling_friction = 0.001;
  scene.gravity = tilted(0.55);
  const auto [alone, joined] = alone_and_with_a_soft_body(scene, 0.6);
  for (const char* name : {"crate", "ball", "wheel", "parcel", "sledge"}) {
    const Vec3 right = velocity(alone, name);
    EXPECT_GT(norm(right), 0.3) << name;
    EXPECT_LT(norm(velocity(joined, name) - right), 0.01 * norm(right)) << name;
  }
}

TEST(Coupling, OneSoftBodyChangesNoJointLimitOrMotor) {
  Scene scene;
  const auto add = [&](const char* name, JointType type) -> Joint& {
    const auto y = static_cast<double>(scene.joints.size());
    scene.bodies.push_back(box(name, {0.4, 0.05, 0.05}, {0.2, y, 0}));
    return scene.joints.emplace_back(joint(type, name, "world", {0, y, 0}));
  };
  scene = scene_of({});
  scene.solver.tolerance = 1e-5;
  add("swing", JointType::hinge);
  add("stopped", JointType::hinge).limits = {-1, 0.4};
  add("rubbing", JointType::hinge).friction = 1;
  add("driven", JointType::hinge).motor = Motor{.velocity = -50, .max_force = 2.5};
  add("sprung", JointType::slider).motor = Motor{.position = 0.1, .stiffness = 50, .damping = 2};
  add("welded", JointType::weld);
  add("ball", JointType::ball);
  Joint& rope = add("roped", JointType::distance);
  rope.other_anchor = {-0.3, (*rope.anchor)[1], 0.3};
  const auto [alone, joined] = alone_and_with_a_soft_body(scene, 0.4);
  for (std::size_t index = 0; index < scene.joints.size(); ++index) {
    const char* name = scene.bodies[index].name.c_str();
    EXPECT_LT(norm(position(joined, name) - position(alone, name)), 2e-4) << name;
    const Vec3 force = to_vec3(alone.joints()[index].force);
    EXPECT_LT(norm(to_vec3(joined.joints()[index].force) - force), 0.02 * norm(force)) << name;
  }
}

TEST(Coupling, ATumblingBodyKeepsItsShapeAndItsEnergy) {
  Scene scene = scene_of({box("box", {0.1, 0.2, 0.4}, {})}, Method::augmented_lagrangian);
  scene.bodies[0].angular_velocity = {0.3, 20, 0.2};
  scene.gravity = {};
  Simulation simulation(scene, {1});
  const double energy = simulation.energy();
  advance(simulation, 200);
  EXPECT_NEAR(simulation.energy(), energy, 1e-9 * energy);
}

TEST(Coupling, ABondedPadAndItsRigidCarrierLoadEachOther) {
  // The carrier presses a pad of 20 x 20 x 5 mm on the ground with 4 N in all.
  Body carrier = box("carrier", {0.02, 0.02, 0.01}, {0, 0, 0.01});
  carrier.force = {0, 0, -4};
  Body pad = block({0.02, 0.02, 0.005}, 4, {0, 0, 0.0025});
  pad.pins.push_back({{-1, -1, 0.00499}, {1, 1, 1}, {}, {}, "carrier"});
  Scene scene = barrier_free({ground(), carrier, pad}, 1e6, 0);
  scene.gravity = {};
  const Simulation simulation = after(scene, 0.5);
  EXPECT_NEAR(simulation.body("ground").contact_force[2], -4, 0.004);
  EXPECT_NEAR(simulation.body("carrier").contact_force[2], 4, 0.004);
  const BodyState end = simulation.body("block");
  EXPECT_NEAR(end.pin_force.value_or(Vector3{})[2], -4, 0.004);
  EXPECT_NEAR(0.005 - end.volume.value_or(0) / 4e-4, 50e-6, 1e-6);
}

TEST(Coupling, BothMethodsAgreeOnRestingForcesAndPositions) {
  // A hinged lever lies on a soft block, and carries a crate.
  Scene scene = barrier_free({ground(), block({0.1, 0.1, 0.1}, 4, {0.3, 0, 0.05}),
                              box("lever", {0.4, 0.12, 0.02}, {0.2, 0, 0.111}),
                              box("crate", {0.1, 0.1, 0.2}, {0.25, 0, 0.222})},
                             5e4, 0.3);
  scene.joints = {joint(JointType::hinge, "lever", "world", {0, 0, 0.111})};
  const Simulation one = after(scene, 3);
  scene.solver.method = Method::conjugate_residual;
  const Simulation other = after(scene, 3);
  double worst_force = 0;
  const auto compare = [&](const Vector3& a, const Vector3& b) {
    worst_force = std::max(worst_force, norm(to_vec3(a) - to_vec3(b)) / norm(to_vec3(a)));
  };
  double worst_position = 0;
  for (const char* name : {"block", "lever", "crate"}) {
    compare(one.body(name).contact_force, other.body(name).contact_force);
    // Against the block's height.
    worst_position =
        std::max(worst_position, norm(position(one, name) - position(other, name)) / 0.1);
  }
  compare(one.body("ground").contact_force, other.body("ground").contact_force);
  compare(one.contact_force("lever", "block").normal, other.contact_force("lever", "block").normal);
  const auto squeeze = [](const Simulation& run) {
    return 1e-3 - run.body("block").volume.value_or(0);
  };
  RecordProperty("force", testing::PrintToString(worst_force));
  RecordProperty("position", testing::PrintToString(worst_position));
  RecordProperty("squeeze", testing::PrintToString(squeeze(other) / squeeze(one)));
  EXPECT_LT(worst_force, 0.02);
  EXPECT_LT(worst_position, 0.02);
  EXPECT_NEAR(squeeze(other), squeeze(one), 0.02 * squeeze(one));
}

TEST(Coupling, TheSlingsPinsCarryTheGrains) {
  Body sling = sheet({0.2, 0.2}, 8, {});
  for (const double side : {-1.0, 1.0}) {
    sling.pins.push_back({{0.1 * side - 1e-3, -1, -1}, {0.1 * side + 1e-3, 1, 1}});
    sling.pins.push_back({{-0.09, 0.1 * side - 1e-3, -1}, {0.09, 0.1 * side + 1e-3, 1}});
  }
  Body grain = ball("grain", 0.015, {-0.033, -0.033, 0.02});
  grain.copies = Lattice{{3, 3, 2}, {0.033, 0.033, 0.033}, 0.001, false, 1};
  Scene scene = barrier_free({sling, grain}, 1e4, 0.3);
  scene.materials["stuff"].damping = 0.01;
  scene.materials["stuff"].rolling_friction = 0.003;
  const Simulation simulation = after(scene, 2.5);
  double mass = 0;
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    mass += simulation.body(index).mass;
  }
  EXPECT_NEAR(simulation.body("sheet").pin_force.value_or(Vector3{})[2], mass * g, 0.01 * mass * g);
}

}  // namespace
}  // namespace stiction::scenes
