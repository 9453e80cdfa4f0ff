// The augmented-Lagrangian method on soft solids and cloth.
#include <gtest/gtest.h>

#include <numbers>

#include "base/random.hpp"
#include "model/build.hpp"
#include "simulation/coupled_scenes.hpp"
#include "simulation/lagrangian_engine.hpp"
#include "stiction/error.hpp"

namespace stiction::scenes {
namespace {

double lowest(const Simulation& simulation, const char* name) {
  return simulation.body(name).bounds.value_or(Bounds{}).min[2];
}

Scene slab_on_slope(double friction, double slope) {
  Scene scene = barrier_free({ground(), block({0.2, 0.2, 0.05}, 4, {0, 0, 0.025})}, 1e6, 0.4);
  scene.materials["stuff"].friction = friction;
  scene.gravity = tilted(slope, 0.4);
  return scene;
}

TEST(Lagrangian, ABlockHeldAtHalfItsLimitMovesUnderAMicronInTenSeconds) {
  Simulation simulation = after(slab_on_slope(0.6, std::atan(0.3)), 1);
  const Vec3 settled = position(simulation, "block");
  EXPECT_TRUE(advance(simulation, 1000).converged);
  const double creep = norm(position(simulation, "block") - settled);
  RecordProperty("creep_in_metres", testing::PrintToString(creep));
  EXPECT_LT(creep, 1e-6);
}

TEST(Lagrangian, ABlockNearItsLimitDoesNotCreep) {
  Random random(3);
  for (int trial = 0; trial < 8; ++trial) {
    const double friction = 0.3 + 0.3 * random.uniform();
    const Simulation simulation = after(slab_on_slope(friction, std::atan(0.95 * friction)), 2);
    EXPECT_LT(norm(velocity(simulation, "block")), 1e-7) << friction;
  }
}

TEST(Lagrangian, ThirtyDegreesHoldFromTheTangentOn) {
  const double slope = std::numbers::pi / 6;
  EXPECT_LT(norm(velocity(after(slab_on_slope(0.6, slope), 1), "block")), 1e-6);
  for (const double friction : {0.57, 0.45}) {
    Simulation simulation = after(slab_on_slope(friction, slope), 0.5);
    const double before = norm(velocity(simulation, "block"));
    advance(simulation, 50);
    const double right = g * (std::sin(slope) - friction * std::cos(slope));
    EXPECT_NEAR((norm(velocity(simulation, "block")) - before) / 0.5, right, 0.02 * right);
  }
}

TEST(Lagrangian, ThePapersFrictionCreepsAtTheSpeedThatItsCurveGives) {
  Scene scene = slab_on_slope(0.6, std::atan(0.3));
  scene.solver.friction_smoothing = 1e-3;
  // 2 y - y^2 is a half.
  EXPECT_NEAR(norm(velocity(after(scene, 1), "block")), (1 - std::sqrt(0.5)) * 1e-3, 2e-5);
}

TEST(Lagrangian, ThePapersFrictionStopsABlockInWholeNewtonSteps) {
  Scene scene = slab_on_slope(0.5, 0);
  scene.solver.stop = StopRule::paper;
  scene.solver.min_iterations = 6;
  scene.solver.friction_smoothing = 1e-6;
  scene.bodies[1].velocity = {0.3, 0.1, 0};
  Simulation simulation(scene, {1});
  EXPECT_LE(advance(simulation, 20).iterations, 12);
  EXPECT_LT(std::abs(velocity(simulation, "block").x), 1e-3);
}

TEST(Lagrangian, AStackOfVeryStiffBlocksComesToRest) {
  std::vector<Body> bodies{ground()};
  for (int level = 0; level < 3; ++level) {
    const Body cube = block({0.2, 0.2, 0.2}, 1, {0, 0, 0.101 + 0.201 * level});
    bodies.push_back(named("cube" + std::to_string(level), cube));
  }
  Scene scene = barrier_free(bodies, 1e9, 0.3);
  scene.materials["stuff"].friction = 0.1;
  scene.time_step = 0.02;
  scene.solver.offset = 1e-3;
  Simulation simulation(scene, {1});
  EXPECT_TRUE(advance(simulation, 15).converged);
  EXPECT_LT(norm(velocity(simulation, "cube2")), 1e-3);
}

TEST(Lagrangian, TheStepOfAnImpactHasFriction) {
  Scene scene = barrier_free({ground(), block({0.2, 0.2, 0.05}, 4, {0, 0, 0.03})}, 1e8, 0.3);
  scene.bodies[1].velocity = {3, 0, -1};
  scene.gravity = {};
  scene.materials["stuff"].friction = 0.3;
  const Vec3 change = velocity(after(scene, 0.01), "block") - Vec3{3, 0, -1};
  EXPECT_GT(change.z, 0.4);
  EXPECT_NEAR(-change.x, 0.3 * change.z, 0.003);
}

TEST(Lagrangian, IdlePairsDoNotGlueABlockThatIsLaunched) {
  Simulation simulation = after(slab_on_slope(0.5, 0), 0.5);
  simulation.set_gravity({0, 0, 100});
  simulation.step();
  EXPECT_NEAR(velocity(simulation, "block").z, 1, 0.01);
}

TEST(Lagrangian, TheOffsetThrowsNothing) {
  Scene scene = barrier_free({ground(), block({0.1, 0.1, 0.1}, 2, {0, 0, 0.05})}, 1e8, 0.3);
  scene.gravity = {};
  scene.solver.offset = 1e-3;
  scene.bodies[1].velocity = {0, 0, -0.01};
  Simulation simulation(scene, {1});
  for (int step = 0; step < 40; ++step) {
    simulation.step();
    EXPECT_LT(velocity(simulation, "block").z, 1e-3 / (10 * scene.time_step));
    EXPECT_GT(lowest(simulation, "block"), 0);
  }
}

TEST(Lagrangian, BothStopRulesBringABlockToRestWithItsWeightOnTheGround) {
  for (const StopRule rule : {StopRule::residual, StopRule::paper}) {
    Scene scene = barrier_free({ground(), block({0.1, 0.1, 0.1}, 3, {0, 0, 0.1})}, 2e5, 0.3);
    scene.solver.stop = rule;
    if (rule == StopRule::paper) scene.solver.penalty = 0.1;
    const Simulation simulation = after(scene, 3);
    EXPECT_LT(norm(velocity(simulation, "block")), 1e-5);
    EXPECT_NEAR(simulation.body("ground").contact_force[2], -g, 1e-3);
    EXPECT_GT(lowest(simulation, "block"), 0);
  }
}

TEST(Lagrangian, RandomCollisionsKeepMomentumAndGainNoEnergy) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    Random random(seed);
    Body shot = named("shot", block({0.1, 0.1, 0.1}, 2, {-0.25, 0.05 * random.uniform(), 0}));
    shot.rotation = to_array(from_rotation_vector({random.uniform(), random.uniform(), 1}));
    const double speed = 2 + 20 * random.uniform();
    shot.velocity = {speed, 0, 0};
    Scene scene = barrier_free({shot, block({0.1, 0.1, 0.1}, 3)}, 1e6, 0.3);
    scene.gravity = {};
    Simulation simulation(scene, {1});
    const double energy = simulation.energy();
    advance(simulation, 15);
    const Vec3 momentum = velocity(simulation, "shot") + velocity(simulation, "block");
    EXPECT_LT(norm(momentum - Vec3{speed, 0, 0}), 2e-3 * speed) << seed;
    EXPECT_GT(velocity(simulation, "block").x, 0.2 * speed) << seed;
    EXPECT_LT(simulation.energy(), energy) << seed;
  }
}

TEST(Lagrangian, ScaleAndDistanceFromTheOriginChangeNothing) {
  // Lengths, gravity and wave speed all scale alike, so times do not.
  const auto drop = [](double scale, double far) {
    Body floor = box("floor", {scale, scale, 0.1 * scale}, {far, 0, -0.05 * scale});
    floor.type = BodyType::fixed;
    const double side = 0.1 * scale;
    Scene scene = barrier_free({floor, block({side, side, side}, 2, {far, 0, side})},
                               1e5 * scale * scale, 0.3);
    scene.gravity = {0, 0, -g * scale};
    return position(after(scene, 1), "block").z / scale;
  };
  const double height = drop(1, 0);
  EXPECT_NEAR(height, 0.05, 1e-3);
  EXPECT_NEAR(drop(1e-2, 0), height, 1e-6);
  EXPECT_NEAR(drop(1e3, 0), height, 1e-6);
  EXPECT_NEAR(drop(1, 1e4), height, 1e-5);
}

TEST(Lagrangian, SheetsThatStartOnOneAnotherEndTheirThicknessApart) {
  const Body lower = named("lower", sheet({0.2, 0.2}, 5, {}));
  const Body upper = named("upper", sheet({0.1, 0.1}, 4, {}));
  const Simulation simulation = after(barrier_free({ground(), lower, upper}, 1e5, 0.3), 1);
  EXPECT_TRUE(simulation.warnings().empty());
  EXPECT_NEAR(lowest(simulation, "lower"), 0.0005, 2e-5);
  EXPECT_NEAR(lowest(simulation, "upper"), 0.0015, 2e-5);
  EXPECT_NEAR(simulation.body("ground").contact_force[2], -0.05 * g, 1e-3);
}

TEST(Lagrangian, AStepThatCannotFinishNamesTheBodiesAndChangesNothing) {
  Body press = box("press", {1, 1, 0.1}, {0, 0, 0.165});
  press.type = BodyType::kinematic;
  press.velocity = {0, 0, -7};
  Scene scene = barrier_free({ground(), press, block({0.1, 0.1, 0.1}, 1, {0, 0, 0.05})}, 1e4, 0);
  scene.solver.max_iterations = 20;
  Simulation simulation(scene, {1});
  simulation.step();
  const std::uint64_t before = simulation.save_state().hash();
  try {
    simulation.step();
    FAIL() << "the press went through the ground, and the block with it";
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("\"block\""), std::string::npos) << error.what();
  }
  EXPECT_EQ(simulation.save_state().hash(), before);
}

TEST(Lagrangian, AStepInPartsIsThatManyShorterSteps) {
  Body tray = box("tray", {1, 1, 0.1}, {0, 0, -0.05});
  tray.type = BodyType::kinematic;
  tray.velocity = {0.5, 0, 0.3};
  Scene scene = barrier_free(
      {tray, block({0.1, 0.1, 0.1}, 2, {0, 0, 0.051}), box("bob", {0.1, 0.1, 0.1}, {0.3, 0, 1})},
      1e5, 0.3);
  scene.joints = {joint(JointType::hinge, "bob", "world", {0, 0, 1.2})};
  World world = build_world(scene);
  LagrangianEngine engine(world.model, world.state, Backend::threads);
  engine.adopt(world.state);
  for (StateData next; world.state.steps < 3; std::swap(world.state, next)) {
    ASSERT_EQ(engine.attempt_in_parts(4, world.state, next).end,
              lagrangian::Attempt::End::finished);
  }
  scene.time_step /= 4;
  const Simulation finer = after(scene, 0.03);
  EXPECT_EQ(world.state.poses[0].position, position(finer, "tray"));
  EXPECT_EQ(world.state.poses[2].position, position(finer, "bob"));
  EXPECT_LT(norm(world.state.joints[0].impulse.linear / 0.01 - to_vec3(finer.joints()[0].force)),
            1e-12);
}

TEST(Lagrangian, NeitherThreadsNorAFreshStartChangesABit) {
  const Scene scene = coupled_medley();
  State state = Simulation(scene, {1}).save_state();
  for (int step = 0; step < 12; ++step) {
    Simulation fresh(scene, {1});
    fresh.restore_state(state);
    fresh.step();
    state = fresh.save_state();
  }
  EXPECT_EQ(state.hash(), after(scene, 0.12, 1).save_state().hash());
  EXPECT_EQ(state.hash(), after(scene, 0.12, 3).save_state().hash());
  EXPECT_NE(state.hash(), after(scene, 0.11, 1).save_state().hash());
}

}  // namespace
}  // namespace stiction::scenes
