#include <gtest/gtest.h>

#include "base/random.hpp"
#include "dynamics/residual.hpp"
#include "model/build.hpp"
#include "simulation/scenes.hpp"
#include "simulation/stepper.hpp"
#include "solvers/coulomb_newton/coulomb_newton.hpp"
#include "stiction/error.hpp"

namespace stiction::scenes {
namespace {

Joint tendon(std::vector<TendonTerm> terms) {
  return {.name = "tendon", .type = JointType::tendon, .terms = std::move(terms)};
}

/// Blocks of 1 and 3 kg, each on an upright rail.
Scene two_sliders(Method method) {
  Scene scene = scene_of({ball("a", 0.1, {0, 0, 0}), ball("b", 0.1, {1, 0, 0})}, method);
  scene.bodies[0].mass = 1;
  scene.bodies[1].mass = 3;
  for (const Body& block : scene.bodies) {
    scene.joints.push_back(joint(JointType::slider, block.name, "world", block.position));
    scene.joints.back().axis = {0, 0, 1};
  }
  return scene;
}

Scene chain(int links, JointType type) {
  Scene scene = scene_of({}, Method::automatic, 0.002);
  std::string above = "world";
  for (int link = 0; link < links; ++link) {
    const std::string name = "link" + std::to_string(link);
    scene.bodies.push_back(box(name, {0.08, 0.02, 0.02}, {0.05 + 0.1 * link, 0, 0}));
    scene.joints.push_back(joint(type, name, std::exchange(above, name), {0.1 * link, 0, 0}));
  }
  return scene;
}

/// A tree of every kind of joint, with a loop, springs, friction and a tendon.
Scene random_mechanism(Random& random) {
  const auto vector = [&] {
    return Vector3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
  };
  constexpr std::array types{JointType::hinge, JointType::slider, JointType::ball, JointType::hinge,
                             JointType::weld};
  Scene scene = scene_of({});
  for (std::size_t index = 0; index < 10; ++index) {
    Body link = box("link" + std::to_string(index), {0.1, 0.2, 0.3}, vector());
    link.collide = false;
    link.mass = std::pow(10, random.uniform(-1, 1));
    link.velocity = vector();
    link.angular_velocity = vector();
    const auto parent = static_cast<std::size_t>(random.uniform(0, static_cast<double>(index)));
    Joint tie = joint(types[index % types.size()], link.name,
                      index == 0 ? "world" : scene.bodies[parent].name, vector());
    if (random.uniform(0, 1) < 0.5) std::swap(tie.bodies[0], tie.bodies[1]);
    if (tie.axis) {
      tie.axis = vector();
      tie.limits = {-0.002, 0.002};
      tie.friction = tie.damping = tie.armature = random.uniform(0, 2);
    }
    scene.bodies.push_back(link);
    scene.joints.push_back(tie);
  }
  scene.joints.push_back(joint(JointType::ball, "link7", "world", vector()));
  scene.joints.push_back(tendon({{scene.joints[3].name, 1}, {scene.joints[6].name, -2}}));
  scene.joints.back().limits = {0, 0};
  return scene;
}

TEST(Mechanism, TheTreeGivesTheVelocitiesOfTheWholeFactorisation) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const World world = build_world(random_mechanism(random));
    Stepper stepper(world.model);
    StateData posed;
    stepper.adopt(world.state);
    stepper.pose_problem(world.state, posed);
    Problem whole = stepper.problem();
    Problem reduced = whole;
    IslandFinder finder;
    const Island island = finder.find(whole).front();
    CoulombNewton newton;
    ASSERT_LT(newton.solve(whole, island, 1e-10, 200).error, 1e-9) << seed;
    const std::optional<NewtonOutcome> outcome =
        newton.solve_mechanism(reduced, island, {1e-11, 200});
    ASSERT_LT(outcome.value_or(NewtonOutcome{0, infinity}).error, 1e-9) << seed;
    for (const std::uint32_t body : island.bodies) {
      const Twist difference = whole.velocities[body] - reduced.velocities[body];
      EXPECT_LT(dot(difference, difference), 1e-12) << seed;
    }
  }
}

TEST(Mechanism, ALongWeldedBeamIsRigidAfterOneFactorisation) {
  Scene scene = chain(400, JointType::weld);
  Simulation simulation(scene, {1});
  const StepReport report = advance(simulation, 5);
  EXPECT_TRUE(report.converged);
  EXPECT_LE(report.iterations, 2);
  EXPECT_NEAR(position(simulation, "link399").z, 0, 1e-9);
  const double weight = 400 * 0.032 * g;
  EXPECT_NEAR(simulation.joints()[0].torque[1], -weight * 20, 1e-6 * weight);
}

TEST(Mechanism, TwoHingesShareADoor) {
  Scene scene = scene_of({box("door", {1, 0.04, 2}, {0.5, 0, 0})});
  for (const double height : {-0.8, 0.8}) {
    scene.joints.push_back(joint(JointType::hinge, "door", "world", {0, 0, height}));
    scene.joints.back().name += std::to_string(height);
    scene.joints.back().axis = {0, 0, 1};
  }
  for (const JointState& hinge : after(scene, 0.01).joints())
    EXPECT_NEAR(hinge.force[2], 80 * g / 2, 1e-6);
}

TEST(Mechanism, ABoxRidesATurntableWithoutCreeping) {
  Scene scene = scene_of(
      {box("table", {1, 1, 0.1}, {0, 0, -0.05}), box("box", {0.1, 0.1, 0.1}, {0.3, 0, 0.05})});
  scene.joints = {joint(JointType::hinge, "table", "world", {0, 0, 0})};
  scene.joints[0].axis = {0, 0, 1};
  scene.joints[0].motor = Motor{.keyframes = {{0, 0}, {1, 2}}};
  const Vec3 end = position(after(scene, 5), "box");
  EXPECT_NEAR(std::hypot(end.x, end.y), 0.3, 1e-4);
}

TEST(Tendon, AtwoodsMachineFallsAtItsRateAndItsRopeGoesSlack) {
  for (const Method method : methods) {
    Scene scene = two_sliders(method);
    scene.joints.push_back(tendon({{"a-world", -1}, {"b-world", -1}}));
    scene.joints.back().limits = {-100, 0};
    const std::vector<JointState> joints = after(scene, 1).joints();
    EXPECT_NEAR(joints[0].velocity, g / 2, 1e-4);
    EXPECT_NEAR(joints[0].force[2], 1.5 * g, 1e-3);
    scene.gravity = {0, 0, g};
    EXPECT_NEAR(after(scene, 1).joints()[2].velocity, -2 * g, 1e-9);
  }
}

TEST(Tendon, KeepsItsRatioWhileAnOverlapIsParted) {
  for (const Method method : methods) {
    Scene scene = two_sliders(method);
    scene.bodies.push_back(box("post", {0.5, 0.5, 1}, {0, 0, -0.58}));
    scene.bodies.back().type = BodyType::fixed;
    scene.joints.push_back(tendon({{"a-world", 2}, {"b-world", -1}}));
    scene.joints.back().limits = {0, 0};
    const Simulation end = after(scene, 1);
    EXPECT_NEAR(position(end, "a").z, 0.02, 1e-5);
    EXPECT_NEAR(position(end, "b").z, 0.04, 2e-5);
  }
}

TEST(Joint, ASpringAndADamperDecayAsTheClosedForm) {
  Scene scene = two_sliders(Method::automatic);
  scene.gravity = {};
  scene.time_step = 1e-4;
  scene.joints[0].position = 0.7;
  scene.joints[0].rest = 0.2;
  scene.joints[0].stiffness = 26;
  scene.joints[0].damping = 2;
  const Simulation end = after(scene, 1);
  const double expected = 0.2 + 0.5 * std::exp(-1) * (std::cos(5) + std::sin(5) / 5);
  EXPECT_NEAR(end.joints()[0].position, expected, 1e-4);
  EXPECT_NEAR(position(end, "a").z, expected - 0.7, 1e-4);
}

TEST(Joint, AWeakSpringDoesNotLoosenTheRestOfItsMechanism) {
  for (const Method method : methods) {
    Scene scene = two_sliders(method);
    scene.joints[0].bodies[1] = "b";
    scene.joints[0].axis = {1, 0, 0};
    scene.joints[0].stiffness = 1e-3;
    scene.joints[0].rest = 1;
    scene.joints[1].friction = 100;
    EXPECT_NEAR(after(scene, 1).joints()[1].position, 0, 1e-6);
  }
}

TEST(Joint, AMotorFollowsKeyframesWithinItsRangeUntilItIsSet) {
  Scene scene = two_sliders(Method::automatic);
  scene.joints[0].motor = Motor{.range = std::array{-9.0, 3.0}, .keyframes = {{1, 2}, {2, 4}}};
  scene.joints[1].motor = Motor{.max_force = 3 * g, .force = 1000};
  EXPECT_NEAR(after(scene, 0.5).joints()[0].velocity, 2, 1e-6);
  EXPECT_NEAR(after(scene, 1.26).joints()[0].velocity, 2.5, 1e-6);
  Simulation simulation = after(scene, 3);
  EXPECT_NEAR(simulation.joints()[0].velocity, 3, 1e-6);
  EXPECT_NEAR(simulation.joints()[1].position, 0, 1e-6);
  simulation.set_motor("a-world", {.velocity = -1, .force = 4});
  advance(simulation, 2);
  EXPECT_NEAR(simulation.joints()[0].velocity, -1, 1e-6);
  EXPECT_NEAR(simulation.joints()[0].effort, g - 4, 1e-6);
}

TEST(Body, AGivenCentreAndInertiaSetTheSwing) {
  Scene scene = scene_of({ball("bob", 0.1, {0, 0, 0})});
  scene.bodies[0].mass = 2;
  scene.bodies[0].center_of_mass = {0.5, 0, 0};
  scene.bodies[0].inertia = {1, 1.5, 1, 0.1, 0, 0};
  scene.joints = {joint(JointType::hinge, "bob", "world", {0, 0, 0})};
  const Simulation end = after(scene, 0.01);
  EXPECT_NEAR(end.joints()[0].velocity / 0.01, g / (1.5 + 0.5), 1e-5);
  EXPECT_NEAR(end.body("bob").bounds.value_or(Bounds{}).max[0], 0.1, 1e-6);
  scene.bodies[0].inertia = {1, 1, 3, 0, 0, 0};
  EXPECT_THROW(Simulation{scene}, Error);
}

TEST(Body, FallsThroughWhatItMayNotTouch) {
  Scene scene = scene_of({ground(), ball("ghost", 0.1, {0, 0, 0.1}),
                          ball("excluded", 0.1, {1, 0, 0.1}), ball("plain", 0.1, {2, 0, 0.1})});
  scene.bodies[1].collide = false;
  scene.exclusions = {{{"excluded", "ground"}}};
  const Simulation end = after(scene, 1);
  EXPECT_NEAR(velocity(end, "ghost").z, -g, 1e-9);
  EXPECT_NEAR(velocity(end, "excluded").z, -g, 1e-9);
  EXPECT_NEAR(velocity(end, "plain").z, 0, 1e-6);
}

}  // namespace
}  // namespace stiction::scenes
