#include <gtest/gtest.h>

#include <numbers>

#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

constexpr double degree = std::numbers::pi / 180;

std::vector<SolverSettings> every_variant() {
  std::vector<SolverSettings> variants{{}};
  for (const SweepOrder order :
       {SweepOrder::gauss_seidel, SweepOrder::symmetric, SweepOrder::jacobi}) {
    variants.push_back({.method = Method::cone, .sweep = order});
    for (const RFactor strategy : {RFactor::local, RFactor::global, RFactor::blocked}) {
      variants.push_back({.method = Method::prox, .sweep = order, .r_factor = strategy});
    }
  }
  variants.push_back({.method = Method::cone, .relaxation = 1.6});
  variants.push_back({.method = Method::cone, .blend = 0.6});
  variants.push_back({.method = Method::cone, .warm_start = false});
  return variants;
}

class Variant : public testing::TestWithParam<SolverSettings> {};
INSTANTIATE_TEST_SUITE_P(Friction, Variant, testing::ValuesIn(every_variant()));

TEST_P(Variant, ACubeOnASlopeStaysAndReportsBothForces) {
  Scene scene = scene_of({ground(), box("cube", {0.1, 0.1, 0.1}, {0, 0, 0.05})});
  scene.solver = GetParam();
  scene.gravity = tilted(20 * degree);
  Simulation simulation(scene, {1});
  EXPECT_TRUE(advance(simulation, 300).converged);
  EXPECT_LT(norm(position(simulation, "cube") - Vec3{0, 0, 0.05}), 1e-6);
  EXPECT_NEAR(simulation.body("cube").contact_force[2], g * std::cos(20 * degree), 1e-3);
  EXPECT_NEAR(simulation.body("cube").contact_force[0], -g * std::sin(20 * degree), 1e-3);
}

TEST_P(Variant, ALongBoxSlidesDiagonallyWithoutLiftingOrVeering) {
  Scene scene = scene_of({ground(), box("box", {1, 0.2, 0.2}, {0, 0, 0.1})});
  scene.solver = GetParam();
  scene.materials["stuff"].friction = 0.3;
  scene.bodies[1].velocity = {3, 4, 0};
  const Simulation end = after(scene, 1);
  EXPECT_LT(norm(velocity(end, "box") - Vec3{0.6, 0.8, 0} * (5 - 0.3 * g)), 1e-3);
  EXPECT_NEAR(position(end, "box").z, 0.1, 1e-6);
}

TEST(Friction, TheRelaxedConeLiftsASlidingCubeByFrictionTimesSlip) {
  Scene scene = scene_of({ground(), box("cube", {0.4, 0.4, 0.1}, {0, 0, 0.05})}, Method::cone);
  scene.solver.friction = FrictionCone::relaxed;
  scene.materials["stuff"].friction = 0.3;
  scene.bodies[1].velocity = {2, 0, 0};
  Simulation simulation(scene, {1});
  const StepReport report = simulation.step();
  EXPECT_NEAR(velocity(simulation, "cube").z, 0.3 * velocity(simulation, "cube").x, 1e-5);
  EXPECT_TRUE(report.converged);
  EXPECT_LT(report.relaxed_residual, 1e-6);
  EXPECT_GT(report.residual, 0.1);
}

TEST(Friction, UnderTheRelaxedConeAHeldSlabRidesSteadilyAboveABelt) {
  for (const Body& belt : {ground(), box("belt", {1, 1, 0.1}, {0, 0, -0.05})}) {
    Scene scene = scene_of({belt, box("slab", {0.2, 0.2, 0.02}, {0, 0, 0.01})}, Method::cone);
    scene.solver.friction = FrictionCone::relaxed;
    scene.materials["stuff"].friction = 0.3;
    scene.bodies[0].type = BodyType::fixed;
    scene.bodies[0].surface_velocity = {1, 0, 0};
    scene.joints = {joint(JointType::slider, "slab", "world", {0, 0, 0.01})};
    scene.joints[0].axis = {0, 0, 1};
    const Simulation end = after(scene, 0.3);
    EXPECT_NEAR(position(end, "slab").z, 0.01 + 0.3 * scene.time_step, 1e-6);
    EXPECT_NEAR(velocity(end, "slab").z, 0, 1e-5);
  }
}

TEST(Friction, MoreOverRelaxationTakesALongerStep) {
  double fall = g * 0.01;
  for (const double relaxation : {0.8, 1.0, 1.1, 1.3, 1.9}) {
    Scene scene = scene_of({ground(), ball("ball", 0.1, {0, 0, 0.1})});
    scene.solver = {.method = Method::cone, .max_iterations = 1, .relaxation = relaxation};
    const double after_one_sweep = -velocity(after(scene, scene.time_step), "ball").z;
    EXPECT_LT(after_one_sweep, fall) << relaxation;
    fall = after_one_sweep;
  }
}

TEST(Friction, ASlenderRodSticksWhereThePapersStepWouldDiverge) {
  Scene scene = scene_of({ground(), box("rod", {1, 0.02, 0.02}, {0, 0, 0.01})}, Method::cone);
  scene.gravity = tilted(15 * degree, 1);
  Simulation simulation(scene, {1});
  advance(simulation, 100);
  EXPECT_LT(norm(velocity(simulation, "rod")), 1e-6);
}

TEST(Friction, ABallRollsAtFiveSeventhsOfTheAcceleration) {
  for (const Method method : methods) {
    Scene scene = scene_of({ground(), ball("ball", 0.1, {0, 0, 0.1})}, method);
    scene.gravity = tilted(20 * degree);
    EXPECT_NEAR(velocity(after(scene, 1), "ball").x, 5.0 / 7 * g * std::sin(20 * degree), 1e-5);
  }
}

TEST(Friction, RollingFrictionHoldsBelowItsLimitAndSlowsAboveIt) {
  for (const Method method : methods) {
    Scene scene = scene_of({ground(), ball("ball", 0.1, {0, 0, 0.1})}, method);
    scene.materials["stuff"].rolling_friction = 0.005;
    scene.gravity = tilted(std::atan(0.048), 0.7);
    EXPECT_LT(norm(position(after(scene, 10), "ball") - Vec3{0, 0, 0.1}), 1e-6);
    const double slope = std::atan(0.08);
    scene.gravity = tilted(slope, 0.7);
    EXPECT_NEAR(norm(velocity(after(scene, 1), "ball")),
                5.0 / 7 * g * (std::sin(slope) - 0.05 * std::cos(slope)), 1e-5);
  }
}

TEST(Friction, SpinningFrictionSlowsATopAndFadesWhenItSlides) {
  Scene scene = scene_of({ground(), ball("top", 0.1, {0, 0, 0.1})}, Method::prox);
  scene.materials["stuff"].spinning_friction = 0.002;
  scene.bodies[1].angular_velocity = {0, 0, 20};
  const double loss = 0.1 * 0.002 * g / (0.4 * 0.01);
  EXPECT_NEAR(spin(after(scene, 0.1), "top").z, 20 - loss, 1e-4);

  // Contensou's coupling: friction is the point of the ellipsoid that dissipates the most.
  scene.bodies[1].velocity = {50, 0, 0};
  const double share = 0.002 * 20 / std::hypot(0.5 * 49, 0.002 * 20);
  EXPECT_NEAR(20 - spin(after(scene, 0.1), "top").z, loss * share, 0.02 * loss * share);
}

TEST(Friction, AnisotropicFrictionFollowsTheEllipse) {
  Scene scene =
      scene_of({ground(), box("sled", {0.4, 0.4, 0.02}, {0, 0, 0.01})}, Method::prox, 0.001);
  scene.pairs = {{.materials = {"stuff", "stuff"}, .friction = 0.1, .friction_across = 0.6}};
  scene.bodies[1].friction_axis = {1, 0, 0};
  for (const Vec3& direction : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0.8, 0.6, 0}}) {
    scene.bodies[1].velocity = to_array(direction * 100);
    const Vec3 slowing = (direction * 100 - velocity(after(scene, 0.01), "sled")) / (0.01 * g);
    const Vec3 expected = Vec3{0.01 * direction.x, 0.36 * direction.y, 0} /
                          std::hypot(0.1 * direction.x, 0.6 * direction.y);
    EXPECT_LT(norm(slowing - expected), 1e-3);
  }
}

TEST(Friction, AConveyorBringsABoxUpToSpeed) {
  for (const Method method : methods) {
    Scene scene = scene_of(
        {box("belt", {9, 2, 0.2}, {0, 0, -0.1}), box("box", {0.2, 0.2, 0.1}, {0, 0, 0.05})}, method,
        0.001);
    scene.bodies[0].type = BodyType::fixed;
    scene.bodies[0].surface_velocity = {0.5, 0, 0};
    const Simulation end = after(scene, 0.2);
    EXPECT_NEAR(velocity(end, "box").x, 0.5, 1e-6);
    EXPECT_NEAR(0.1 - position(end, "box").x, 0.25 / g, 3e-4);
  }
}

TEST(Friction, AGripHoldsJustAboveTheNeededForceAndSlipsJustBelow) {
  for (const Method method : {Method::automatic, Method::prox}) {
    for (const double share : {1.02, 0.98}) {
      Scene scene = scene_of({box("cube", {0.1, 0.1, 0.1}, {0, 0, 0})}, method);
      for (const double side : {-1.0, 1.0}) {
        scene.bodies.push_back(
            box(side < 0 ? "left" : "right", {0.2, 0.02, 1}, {0, 0.06 * side, 0}));
        scene.bodies.back().mass = 0.1;
        scene.bodies.back().force = {0, -side * share * g, 0};
        scene.joints.push_back(
            joint(JointType::slider, scene.bodies.back().name, "world", {0, 0, 0}));
      }
      EXPECT_NEAR(velocity(after(scene, 1), "cube").z, share > 1 ? 0 : -0.02 * g, 1e-4);
    }
  }
}

TEST(Friction, ScalingEveryMassChangesNeitherMotionNorEffort) {
  for (const Method method : {Method::cone, Method::prox}) {
    Scene scene = scene_of({ground(), box("low", {0.2, 0.2, 0.2}, {0, 0, 0.1}),
                            box("high", {0.2, 0.2, 0.2}, {0.03, 0, 0.3})},
                           method);
    scene.bodies[2].velocity = {0.5, 0.2, 0};
    Simulation light(scene, {1});
    scene.materials["stuff"].density *= 0x1p20;
    Simulation heavy(scene, {1});
    for (int step = 0; step < 10; ++step)
      EXPECT_EQ(light.step().iterations, heavy.step().iterations);
    EXPECT_LT(norm(velocity(light, "high") - velocity(heavy, "high")), 1e-12);
  }
}

TEST(Friction, SizeAndDistanceFromTheOriginDoNotMatter) {
  for (const double size : {1e-3, 1.0, 100.0}) {
    const Vec3 start{1e4, -1e4, size / 2};
    Scene scene = scene_of({ground(), box("cube", {size, size, size}, to_array(start))},
                           Method::automatic, 0.01 * std::sqrt(size));
    scene.gravity = tilted(35 * degree);
    const Simulation end = after(scene, std::sqrt(size));
    EXPECT_NEAR(velocity(end, "cube").x / std::sqrt(size),
                g * (std::sin(35 * degree) - 0.5 * std::cos(35 * degree)), 1e-4);
    EXPECT_NEAR(position(end, "cube").z / size, 0.5, 1e-6);
  }
}

}  // namespace
}  // namespace stiction::scenes
