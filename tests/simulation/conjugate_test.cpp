// The conjugate residual method, through the public interface.
#include <gtest/gtest.h>

#include <numbers>

#include "base/random.hpp"
#include "simulation/soft_scenes.hpp"

namespace stiction::scenes {
namespace {

Scene conjugate(std::vector<Body> bodies, double young = 1e6, double poisson = 0.3) {
  Scene scene = soft_scene(std::move(bodies), young, poisson);
  scene.solver.method = Method::conjugate_residual;
  return scene;
}

/// A soft block on a rigid crate, a ball that lands on both, and a hinged flap.
Scene conjugate_medley() {
  Scene scene = conjugate(
      {ground(), box("crate", {0.3, 0.3, 0.1}, {0, 0, 0.05}),
       block({0.2, 0.2, 0.1}, 3, {0.01, 0, 0.151}), ball("ball", 0.04, {0.05, 0.02, 0.25}),
       box("flap", {0.2, 0.1, 0.01}, {-0.15, 0, 0.22})},
      1e5);
  scene.joints = {joint(JointType::hinge, "flap", "world", {-0.25, 0, 0.22})};
  return scene;
}

TEST(Conjugate, BothPreconditionersFindTheFrictionAngle) {
  constexpr double slope = std::numbers::pi / 6;
  for (const Preconditioner preconditioner : {Preconditioner::full, Preconditioner::diagonal}) {
    for (const double friction : {0.57, 0.6}) {
      Scene scene = conjugate({ground(), block({0.3, 0.3, 0.05}, 3, {0, 0, 0.025})}, 5e5);
      scene.gravity = tilted(slope, 0.4);
      scene.materials["stuff"].friction = friction;
      scene.solver.preconditioner = preconditioner;
      Simulation simulation = after(scene, 0.3);
      const double before = norm(velocity(simulation, "block"));
      EXPECT_TRUE(advance(simulation, 20).converged);
      EXPECT_NEAR((norm(velocity(simulation, "block")) - before) / 0.2,
                  std::max(0.0, g * (std::sin(slope) - friction * std::cos(slope))), 1e-3);
    }
  }
}

TEST(Conjugate, ABallStopsDeadOnAPlaneUnderEitherPreconditioner) {
  for (const Preconditioner preconditioner : {Preconditioner::full, Preconditioner::diagonal}) {
    Scene scene = conjugate({ground(), ball("ball", 0.05, {0, 0, 0.3})});
    scene.bodies[1].velocity = {3, 0, -100};
    scene.solver.preconditioner = preconditioner;
    Simulation simulation(scene, {1});
    EXPECT_TRUE(advance(simulation, 5).converged);
    EXPECT_NEAR(position(simulation, "ball").z, 0.05, 3e-4);
    EXPECT_NEAR(velocity(simulation, "ball").x, 3 * 5.0 / 7, 5e-3);
    EXPECT_NEAR(velocity(simulation, "ball").z, 0, 1e-3);
  }
}

TEST(Conjugate, RandomCollisionsKeepMomentumAndGainNoEnergy) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed, 0);
    const auto spread = [&](double size) { return size * (2 * random.uniform() - 1); };
    Scene scene = conjugate({block({0.1, 0.1, 0.1}, 2),
                             box("brick", {0.1, 0.08, 0.06}, {0.16, spread(0.04), spread(0.04)})},
                            2e5);
    scene.gravity = {};
    scene.bodies[0].velocity = {2 + spread(1), spread(0.2), spread(0.2)};
    scene.bodies[1].angular_velocity = {spread(8), spread(8), spread(8)};
    Simulation simulation(scene, {1});
    const double energy = simulation.energy();
    advance(simulation, 15);
    const Vec3 momentum = velocity(simulation, "block") + velocity(simulation, "brick") * 0.48;
    EXPECT_LT(norm(momentum - to_vec3(scene.bodies[0].velocity)), 1e-3) << seed;
    EXPECT_GT(velocity(simulation, "brick").x, 0.3) << seed;
    EXPECT_LT(simulation.energy(), energy) << seed;
  }
}

TEST(Conjugate, ABondedPadAndItsBaseBothReportFourNewtons) {
  Body base = box("base", {0.1, 0.1, 0.01}, {0, 0, -0.005});
  base.type = BodyType::fixed;
  Body plate = box("plate", {0.03, 0.03, 0.01}, {0, 0, 0.01});
  plate.force = {0, 0, -4};
  Body pad = block({0.02, 0.02, 0.005}, 4, {0, 0, 0.0025});
  pad.pins = {{.min = {-1, -1, -1}, .max = {1, 1, 1e-6}, .body = "base"}};
  Scene scene = conjugate({base, plate, pad}, 1e6, 0);
  scene.gravity = {};
  const Simulation simulation = after(scene, 0.1);
  EXPECT_NEAR(simulation.contact_force("block", "plate").normal[2], -4, 0.004);
  EXPECT_NEAR(simulation.body("base").contact_force[2], -4, 0.004);
  EXPECT_NEAR(simulation.body("block").pin_force.value_or(Vector3{})[2], 4, 0.004);
  EXPECT_NEAR(0.0025 - position(simulation, "block").z, 25e-6, 0.5e-6);
}

TEST(Conjugate, ABondLoadsTheRigidBodyThatItFollows) {
  Body bar = block({0.05, 0.05, 0.2}, 4, {0, 0, -0.1});
  bar.pins = {{.min = {-1, -1, -1e-6}, .max = {1, 1, 1}, .body = "hook"}};
  Scene scene = conjugate({box("hook", {0.1, 0.1, 0.1}, {0, 0, 0.05}), bar});
  scene.joints = {joint(JointType::ball, "hook", "world", {0, 0, 0.1})};
  const Simulation simulation = after(scene, 0.4);
  EXPECT_NEAR(simulation.body("hook").contact_force[2], -0.5 * g, 0.005);
  EXPECT_NEAR(simulation.joints()[0].force[2], 1.5 * g, 0.005);
}

TEST(Conjugate, LimitsAndMotorsMeanWhatTheyDoForRigidBodies) {
  Scene scene = conjugate({box("bar", {1, 0.05, 0.05}, {0.5, 0, 0})});
  scene.joints = {joint(JointType::hinge, "bar", "world", {})};
  scene.joints[0].limits = {{-1, 0.5}};
  scene.joints[0].motor = Motor{.velocity = -1, .max_force = 5};
  Scene rigid = scene;
  rigid.solver.method = Method::automatic;
  for (const double seconds : {0.2, 1.0}) {
    EXPECT_NEAR(after(scene, seconds).joints()[0].position,
                after(rigid, seconds).joints()[0].position, 1e-4);
  }
  EXPECT_NEAR(after(scene, 1).joints()[0].position, 0.5, 1e-5);
}

TEST(Conjugate, AWedgedBodyIsReportedAndNeverCrossed) {
  Scene scene = conjugate({ground(), box("cube", {0.1, 0.1, 0.1}, {0, 0, 0.05}),
                           box("press", {1, 1, 0.1}, {0, 0, 0.151})});
  scene.bodies[2].type = BodyType::kinematic;
  scene.bodies[2].motion =
      Motion{{{0, Vector3{0, 0, 0.151}}, {0.03, Vector3{0, 0, 0.14}}, {0.06, Vector3{0, 0, 0.3}}}};
  Simulation simulation(scene, {1});
  EXPECT_FALSE(advance(simulation, 3).converged);
  EXPECT_GT(position(simulation, "press").z, 0.15);
  advance(simulation, 20);
  EXPECT_NEAR(position(simulation, "press").z, 0.3, 1e-12);
  EXPECT_NEAR(simulation.body("cube").contact_force[2], g, 1e-3);
}

TEST(Conjugate, EmittersAndSinksWork) {
  Body grains = ball("grain", 0.02, {0, 0, 0.15});
  grains.velocity = {1, 0, 0};
  grains.copies = Emitter{.rate = 10, .count = 3};
  Scene scene = conjugate({ground(), grains, block({0.1, 0.1, 0.1}, 2, {-0.3, 0, 0.05})});
  scene.sinks = {{.min = {0.4, -1, -1}, .max = {1, 1, 1}}};
  const Simulation simulation = after(scene, 1);
  EXPECT_EQ(simulation.sinks()[0].count, 3);
  EXPECT_NEAR(simulation.contact_force("block", "ground").normal[2], g, 1e-2);
}

TEST(Conjugate, AnEmitterWaitsWhileASoftBodyIsInTheWay) {
  Body grains = ball("grain", 0.02, {});
  grains.copies = Emitter{.rate = 100, .count = 1};
  const Scene scene = conjugate({block({0.2, 0.2, 0.2}, 2), grains});
  EXPECT_EQ(after(scene, 0.1).body_count(), 1);
  EXPECT_EQ(after(scene, 0.2).body_count(), 2);
}

TEST(Conjugate, NeitherThreadsNorAFreshEngineChangesABit) {
  Scene scene = conjugate_medley();
  Simulation steady(scene, {1});
  for (int step = 0; step < 15; ++step) {
    Simulation fresh(scene, {3});
    fresh.restore_state(steady.save_state());
    fresh.step();
    steady.step();
    ASSERT_EQ(fresh.save_state().hash(), steady.save_state().hash()) << step;
  }
  // Large enough for every loop to be shared out.
  scene = conjugate({ground(), block({1, 1, 0.03}, 34, {0, 0, 0.015})}, 2e4);
  scene.gravity = tilted(0.3);
  EXPECT_EQ(after(scene, 0.02, 1).save_state().hash(), after(scene, 0.02, 3).save_state().hash());
}

TEST(Conjugate, TheUserIsToldWhatTheMethodLacks) {
  Scene scene = scene_of({ground(), ball("ball", 0.1, {0, 0, 1})}, Method::conjugate_residual);
  EXPECT_TRUE(Simulation(scene, {1}).warnings().empty());
  scene.materials["stuff"].restitution = 0.5;
  const Simulation simulation(scene, {1});
  ASSERT_EQ(simulation.warnings().size(), 1);
  EXPECT_NE(simulation.warnings()[0].find("no restitution"), std::string::npos);
}

}  // namespace
}  // namespace stiction::scenes
