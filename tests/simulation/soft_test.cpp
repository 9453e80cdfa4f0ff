#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <numbers>

#include "base/random.hpp"
#include "model/build.hpp"
#include "simulation/internals.hpp"
#include "simulation/observe.hpp"
#include "simulation/soft_scenes.hpp"

#include "simulation/engine.hpp"
#include "stiction/error.hpp"

namespace stiction::scenes {
namespace {

/// Steps from vertices that `disturb` has moved.
template <class Disturb>
std::pair<BodyState, double> recover(Scene scene, int steps, const Disturb& disturb) {
  scene.gravity = {};
  World world = build_world(scene);
  disturb(world.state.vertex_positions);
  const std::unique_ptr<Engine> engine = make_engine(world.model, world.state, Device::cpu);
  engine->adopt(world.state);
  for (StateData next; steps > 0; --steps) {
    engine->step(world.state, next);
    std::swap(world.state, next);
  }
  engine->fetch(world.state);
  return {observe_body(world.model, world.state, 0), engine->energy(world.state)};
}

class EachMethod : public testing::TestWithParam<Method> {
 protected:
  static Scene by_method(Scene scene) {
    scene.solver.method = GetParam();
    return scene;
  }
};
INSTANTIATE_TEST_SUITE_P(Soft, EachMethod,
                         testing::Values(Method::quasi_newton, Method::automatic));

TEST(Soft, ABodyWhoseVerticesStartAtRandomReturnsToItsRestShape) {
  for (const MaterialModel model :
       {MaterialModel::stable_neo_hookean, MaterialModel::corotated, MaterialModel::polynomial}) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      Scene scene =
          soft_scene({block({0.2, 0.2, 0.2}, 4)}, 1e5, seed % 2 == 0 ? 0.3 : 0.45, 1.0 / 30);
      scene.materials["stuff"].model = model;
      Random random(seed);
      const auto [body, energy] = recover(scene, 40, [&](std::vector<Vec3>& points) {
        for (Vec3& point : points)
          point = Vec3{random.uniform(), random.uniform(), random.uniform()} * 0.2;
      });
      EXPECT_EQ(body.inverted, 0U) << seed;
      EXPECT_NEAR(*body.volume, 0.008, 8e-6) << seed;
      // That of a strain of half a percent.
      EXPECT_LT(energy, 0.01) << seed;
    }
  }
}

TEST_P(EachMethod, AnInvertedTetrahedronRecoversInPlace) {
  const Tetrahedra one{{{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}}, {{0, 1, 2, 3}}};
  Body solid = body("block", shapes::Mesh{.tetrahedra = std::make_shared<Tetrahedra>(one)}, {});
  solid.type = BodyType::soft;
  const BodyState end =
      recover(by_method(soft_scene({solid}, 1e5, 0.3)), 100, [](std::vector<Vec3>& points) {
        for (Vec3& point : points) point.z *= -0.5;
      }).first;
  EXPECT_NEAR(*end.volume, 1e-3 / 6, 1e-7);
  EXPECT_LT(norm(to_vec3(end.center_of_mass) - Vec3{0.025, 0.025, -0.0125}), 1e-9);
}

Scene hanging_bar(double time_step = 0.05) {
  Scene scene = soft_scene({block({0.1, 0.1, 1}, 20, {0, 0, -0.5})}, 3e6, 0, time_step);
  scene.bodies[0].pins = {{{-1, -1, -1e-3}, {1, 1, 1}}};
  return scene;
}

double sag(const Simulation& simulation) { return -0.5 - position(simulation, "block").z; }

TEST(Soft, EveryDescentFindsHookesLaw) {
  for (const Descent descent :
       {Descent::lbfgs, Descent::projective, Descent::chebyshev, Descent::newton}) {
    Scene scene = hanging_bar();
    scene.solver.descent = descent;
    Simulation simulation(scene, {1});
    EXPECT_TRUE(advance(simulation, 20).converged) << int(descent);
    EXPECT_NEAR(sag(simulation) / (1000 * g / 9e6), 1, 0.01) << int(descent);
  }
}

TEST(Soft, AccelerationSavesIterationsAndAFixedCountSaysWhatItLeft) {
  Scene scene = hanging_bar();
  scene.gravity = {g, 0, 0};
  const auto first_step = [&](Descent descent) {
    scene.solver.descent = descent;
    return Simulation(scene, {1}).step();
  };
  const int chebyshev = first_step(Descent::chebyshev).iterations;
  EXPECT_LT(chebyshev, first_step(Descent::projective).iterations);
  EXPECT_LT(first_step(Descent::lbfgs).iterations, chebyshev);
  scene.solver.iterations = 2;
  const StepReport report = first_step(Descent::lbfgs);
  EXPECT_EQ(report.iterations, 2);
  EXPECT_FALSE(report.converged);
}

/// A stiff Neo-Hookean bar at the paper's step.
Scene hard_bar() {
  Scene scene = soft_scene({block({0.6, 0.2, 0.2}, 12, {0, 0, 1})}, 1e7, 0.3, 1.0 / 30);
  scene.materials["stuff"].model = MaterialModel::neo_hookean;
  return scene;
}

double peak_energy(Simulation& simulation, int steps) {
  double peak = 0;
  for (; steps > 0; --steps) {
    simulation.step();
    peak = std::max(peak, simulation.energy());
  }
  return peak;
}

TEST(Soft, AFewIterationsKeepAWrungBarNearItsTrueEnergy) {
  for (const Integrator integrator : {Integrator::implicit_euler, Integrator::bdf2}) {
    Scene scene = hard_bar();
    scene.solver.integrator = integrator;
    scene.bodies[0].pins = {
        {.min = {-1, -1, -1}, .max = {-0.299, 1, 1}},
        {.min = {0.299, -1, -1}, .max = {1, 1, 1}, .angular_velocity = {std::numbers::pi, 0, 0}}};
    Simulation converged(scene, {1});
    const double stored = peak_energy(converged, 120);
    for (const int iterations : {3, 10}) {
      scene.solver.iterations = iterations;
      Simulation rough(scene, {1});
      EXPECT_NEAR(peak_energy(rough, 120) / stored, 1, 0.5) << iterations;
    }
  }
}

TEST(Soft, AFewIterationsMakeNoEnergyInAHardLanding) {
  Scene scene = hard_bar();
  scene.bodies[0].velocity = {3, 0, -15};
  scene.bodies[0].angular_velocity = {0, 10, 0};
  scene.bodies.push_back(ground());
  for (const int iterations : {1, 3, 10}) {
    scene.solver.iterations = iterations;
    Simulation simulation(scene, {1});
    const double first = simulation.energy();
    EXPECT_LT(peak_energy(simulation, 30), first) << iterations;
  }
}

TEST(Soft, OneIterationKeepsTheMomentumOfABodyThatSpinsInFlight) {
  Scene scene = hard_bar();
  scene.gravity = {};
  scene.solver.integrator = Integrator::bdf2;
  scene.solver.iterations = 1;
  scene.bodies[0].velocity = {3, 0, 0};
  scene.bodies[0].angular_velocity = {0, 30, 10};
  Simulation simulation(scene, {1});
  const double first = simulation.energy();
  EXPECT_LT(peak_energy(simulation, 60), first);
  EXPECT_LT(norm(velocity(simulation, "block") - Vec3{3, 0, 0}), 1e-9);
}

TEST(Soft, FibresAddTheirStiffnessAlongThemAlone) {
  for (const double along : {0.0, 1.0}) {
    Scene scene = hanging_bar();
    scene.materials["stuff"].fibre = Fibre{{1 - along, 0, along}, 6e6};
    EXPECT_NEAR(sag(after(scene, 1)) * 3 * (3e6 + along * 6e6) / (1000 * g), 1, 0.015);
  }
}

TEST(Soft, ARegionHasItsOwnModulusInEveryMethod) {
  for (const Method method :
       {Method::quasi_newton, Method::conjugate_residual, Method::augmented_lagrangian}) {
    Scene scene = hanging_bar();
    scene.solver.method = method;
    scene.bodies[0].regions = {{{-1, -1, 0}, {1, 1, 1}, 3e7}};
    // The mean drop is the integral of rho g s^2 / E, where s is the length that hangs below.
    const double drop = 1000 * g * (1.0 / 24 / 3e6 + 7.0 / 24 / 3e7);
    EXPECT_NEAR(sag(after(scene, 1)) / drop, 1, 0.015) << int(method);
  }
}

TEST(Soft, ImplicitEulerIsOfFirstOrderAndBdf2OfSecond) {
  for (const Integrator integrator : {Integrator::implicit_euler, Integrator::bdf2}) {
    const auto sag_with = [&](double time_step) {
      Scene scene = hanging_bar(time_step);
      scene.materials["stuff"].damping = 1e-3;
      scene.solver.integrator = integrator;
      scene.solver.tolerance = 1e-7;
      return sag(after(scene, 0.032));
    };
    const double middle = sag_with(5e-4);
    EXPECT_NEAR(std::log2((sag_with(1e-3) - middle) / (middle - sag_with(2.5e-4))),
                integrator == Integrator::bdf2 ? 2 : 1, 0.25);
  }
}

TEST(Soft, ForceAndTorqueAccelerateItAsARigidBody) {
  Scene scene = soft_scene({block({0.2, 0.2, 0.2}, 6)}, 1e6, 0.3);
  scene.bodies[0].force = {8, 0, 0};
  scene.bodies[0].torque = {0, 0, 8 * 0.04 / 6};
  const Simulation simulation = after(scene, 0.2);
  EXPECT_LT(norm(velocity(simulation, "block") - Vec3{0.2, 0, -0.2 * g}), 1e-9);
  // Lumping puts more of the mass at the surface.
  EXPECT_NEAR(spin(simulation, "block").z, 0.195, 0.01);
}

TEST(Soft, FrictionSticksAndSlidesByCoulombsLaw) {
  for (const double degrees : {24.0, 30.0}) {
    const double slope = degrees * std::numbers::pi / 180;
    Scene scene = soft_scene({ground(), block({0.2, 0.2, 0.05}, 8, {0, 0, 0.025})}, 1e6, 0.3);
    scene.gravity = tilted(slope, 0.4);
    Simulation simulation = after(scene, 0.5);
    const Vec3 start = position(simulation, "block");
    const double speed = norm(velocity(simulation, "block"));
    const StepReport worst = advance(simulation, 100);
    EXPECT_TRUE(worst.converged);
    EXPECT_LT(worst.max_penetration, 1e-5);
    const double excess = g * (std::sin(slope) - 0.5 * std::cos(slope));
    if (excess > 0) {
      EXPECT_NEAR(norm(velocity(simulation, "block")) - speed, excess, 0.03 * excess);
    } else {
      EXPECT_LT(norm(position(simulation, "block") - start), 1e-5);
    }
  }
}

TEST(Soft, ABeltAndAKinematicTrayCarryIt) {
  for (const BodyType type : {BodyType::fixed, BodyType::kinematic}) {
    Body tray = box("tray", {2, 2, 0.1}, {0, 0, -0.05});
    tray.type = type;
    (type == BodyType::fixed ? tray.surface_velocity : tray.velocity) = {0.5, 0, 0};
    const Scene scene = soft_scene({tray, block({0.2, 0.2, 0.05}, 4, {0, 0, 0.025})}, 1e6, 0.3);
    EXPECT_NEAR(velocity(after(scene, 0.05), "block").x, 0.5 * g * 0.05, 0.01);
    EXPECT_NEAR(velocity(after(scene, 0.5), "block").x, 0.5, 1e-3);
  }
}

TEST(Soft, AFastBodyDoesNotPassThroughASheet) {
  const Triangles square{{{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, 2, 0}}, {{0, 1, 2}, {0, 2, 3}}};
  Body sheet = body("sheet", shapes::Mesh{std::make_shared<Triangles>(square)}, {});
  sheet.type = BodyType::fixed;
  Scene scene = soft_scene({sheet, block({0.05, 0.05, 0.05}, 3, {0, 0, 0.3})}, 1e6, 0.3);
  scene.bodies[1].velocity = {0.5, 0, -20};
  Simulation simulation(scene, {1});
  for (int step = 0; step < 100; ++step) {
    simulation.step();
    ASSERT_GE(simulation.body("block").bounds->min[2], 0) << step;
  }
}

/// A fixed ring about the z axis, with radii of 0.1 and 0.04 m.
Body solid_ring() {
  constexpr std::uint32_t sides = 24;
  auto mesh = std::make_shared<Triangles>();
  const auto index = [](std::uint32_t i, std::uint32_t j) { return i % sides * sides + j % sides; };
  for (std::uint32_t i = 0; i < sides; ++i) {
    for (std::uint32_t j = 0; j < sides; ++j) {
      const double around = 2 * std::numbers::pi * i / sides;
      const double across = 2 * std::numbers::pi * j / sides;
      const double reach = 0.1 + 0.04 * std::cos(across);
      mesh->vertices.push_back(
          {reach * std::cos(around), reach * std::sin(around), 0.04 * std::sin(across)});
      mesh->faces.push_back({index(i, j), index(i + 1, j), index(i + 1, j + 1)});
      mesh->faces.push_back({index(i, j), index(i + 1, j + 1), index(i, j + 1)});
    }
  }
  Body ring = body("ring", shapes::Mesh{mesh}, {});
  ring.type = BodyType::fixed;
  return ring;
}

TEST(Soft, VerticesThatSinkIntoAConcaveSolidAreReportedAndPushedOut) {
  Scene scene = soft_scene({solid_ring(), block({0.02, 0.02, 0.02}, 2, {0.1, 0, 0.047})}, 1e5, 0.3);
  Simulation simulation(scene, {1});
  EXPECT_GT(simulation.step().max_penetration, 0.002);
  for (int step = 0; step < 15; ++step) simulation.step();
  EXPECT_GT(simulation.body("block").bounds->min[2], 0.038);
}

TEST(Soft, APadAndItsBaseBothReportTheForceThatSqueezesIt) {
  Body base = box("base", {0.1, 0.1, 0.01}, {0, 0, -0.005});
  base.type = BodyType::fixed;
  Body plate = box("plate", {0.1, 0.1, 0.01}, {0, 0, 0.01});
  plate.type = BodyType::kinematic;
  plate.motion = Motion{{{0, Vector3{0, 0, 0.01}}, {0.1, Vector3{0, 0, 0.01 - 50e-6}}}};
  Body pad = block({0.02, 0.02, 0.005}, 8, {0, 0, 0.0025});
  pad.pins = {{.min = {-1, -1, -1}, .max = {1, 1, 1e-6}, .body = "base"}};
  Scene scene = soft_scene({base, plate, pad}, 1e6, 0);
  scene.gravity = {};
  const Simulation simulation = after(scene, 0.2);
  EXPECT_NEAR(simulation.body("block").contact_force[2], -4, 0.04);
  EXPECT_NEAR(simulation.body("base").contact_force[2], -4, 0.04);
  EXPECT_NEAR(simulation.body("plate").contact_force[2], 4, 0.04);
  EXPECT_NEAR(simulation.contact_force("block", "plate").normal[2], -4, 0.04);
  EXPECT_NEAR(simulation.body("block").pin_force.value_or(Vector3{})[2], 4, 0.04);
}

TEST(Soft, FourNewtonsSqueezeABondedPadByFiftyMicrometres) {
  Body plate = box("plate", {0.03, 0.03, 0.01}, {0, 0, 0.01});
  plate.force = {0, 0, -4};
  Body pad = block({0.02, 0.02, 0.005}, 8, {0, 0, 0.0025});
  pad.pins = {{.min = {-1, -1, -1}, .max = {1, 1, 1e-6}, .body = "ground"}};
  Scene scene = soft_scene({ground(), plate, pad}, 1e6, 0);
  scene.solver.method = Method::automatic;
  scene.gravity = {};
  const Simulation simulation = after(scene, 0.2);
  EXPECT_NEAR(simulation.body("block").contact_force[2], -4, 0.04);
  EXPECT_NEAR(simulation.body("ground").contact_force[2], -4, 0.04);
  EXPECT_NEAR(simulation.body("block").bounds.value_or(Bounds{}).max[2], 0.005 - 50e-6, 1e-6);
}

TEST(Soft, PinsFollowAKinematicBody) {
  Body hand = ball("hand", 0.01, {0, 0, 0.5});
  hand.type = BodyType::kinematic;
  hand.velocity = {0.1, 0, 0};
  hand.angular_velocity = {0, 0, 1};
  Scene scene = hanging_bar();
  scene.bodies.push_back(hand);
  scene.bodies[0].pins[0].body = "hand";
  const Simulation simulation = after(scene, 10);
  EXPECT_NEAR(position(simulation, "block").x, 1, 0.005);
  EXPECT_NEAR(spin(simulation, "block").z, 1, 0.01);
  EXPECT_NEAR(simulation.body("hand").contact_force[2], -10 * g, 0.1 * g);
}

TEST(Soft, NeitherThreadsNorSimdNorAFreshStartChangesABit) {
  const Scene scene = soft_medley();
  const std::uint64_t expected = after(scene, 0.08).save_state().hash();
  EXPECT_EQ(after(scene, 0.08, 3).save_state().hash(), expected);
  setenv("STICTION_SIMD", "scalar", 1);
  State state = Simulation(scene, {1}).save_state();
  for (int step = 0; step < 8; ++step) {
    Simulation fresh(scene, {1});
    fresh.restore_state(state);
    fresh.step();
    state = fresh.save_state();
  }
  unsetenv("STICTION_SIMD");
  EXPECT_EQ(state.hash(), expected);
}

TEST(Soft, AStepThatFailsChangesNothing) {
  Scene scene = soft_scene({block({1, 1, 1}, 2)}, 1e14, 0.3, 1e6);
  scene.duration = 1e6;
  scene.materials["stuff"].density = 1e-6;
  scene.bodies[0].torque = {1e14, 0, 0};
  Simulation simulation(scene, {1});
  const std::uint64_t before = simulation.save_state().hash();
  EXPECT_THROW(simulation.step(), Error);
  EXPECT_EQ(simulation.save_state().hash(), before);
}

/// A unit strip of `cells` by 4 cells. Pattern 1 alternates the diagonals, and 2 also moves the
/// inner vertices at random.
Body strip(int cells, int pattern) {
  Random random(3);
  const double side = 1.0 / cells;
  return sheet_of(cells + 1, 4, pattern > 0, [&](int i, int j) {
    const double shake = pattern == 2 && i > 1 && i <= cells && j > 0 && j < 4 ? 0.25 : 0;
    return Vec3{i - 1 + random.uniform(-shake, shake), j + random.uniform(-shake, shake), 0} * side;
  });
}

TEST_P(EachMethod, AClampedStripBendsAsTheElasticaOnAnyMesh) {
  for (const auto& [cells, pattern] : {std::pair(40, 0), {40, 1}, {40, 2}, {20, 0}}) {
    Body cloth = strip(cells, pattern);
    cloth.thickness = 0.005;
    cloth.pins = {{{-1, -1, -1}, {1e-6, 1, 1}}};
    // Weight for each area, times the length cubed, over the bending stiffness, is 8.
    const Scene scene = soft_scene({cloth}, 1000 * g * 12 / (8 * 0.005 * 0.005), 0, 0.05);
    const Simulation simulation = after(by_method(scene), 10);
    const Bounds bounds = *simulation.body("cloth").bounds;
    RecordProperty("tip_" + std::to_string(cells) + "_" + std::to_string(pattern),
                   testing::PrintToString(std::pair(bounds.max[0], bounds.min[2])));
    EXPECT_NEAR(bounds.max[0] / 0.7244, 1, 0.02) << cells << ' ' << pattern;
    EXPECT_NEAR(bounds.min[2] / -0.6406, 1, 0.02) << cells << ' ' << pattern;
  }
}

TEST(Soft, AThinStripEndsAtTheElasticaHoweverLongTheSteps) {
  for (const auto& [thickness, time_step] : {std::pair(0.005, 0.25), {0.005, 1}, {0.001, 0.25}}) {
    Body cloth = strip(20, 0);
    cloth.thickness = thickness;
    cloth.pins = {{{-1, -1, -1}, {1e-6, 1, 1}}};
    Scene scene = soft_scene({cloth}, 1000 * g * 12 / (8 * thickness * thickness), 0, time_step);
    scene.solver.method = Method::augmented_lagrangian;
    const Bounds bounds = *after(scene, 10).body("cloth").bounds;
    EXPECT_NEAR(bounds.max[0] / 0.7244, 1, 0.02) << thickness << ' ' << time_step;
    EXPECT_NEAR(bounds.min[2] / -0.6406, 1, 0.02) << thickness << ' ' << time_step;
  }
}

TEST(Soft, AStripOverACylinderHoldsUpToTheCapstanLimit) {
  const double radius = 0.100005;
  const double side = std::numbers::pi * radius / 20;
  Body drum = body("drum", shapes::Cylinder{0.1, 1}, {});
  drum.type = BodyType::fixed;
  drum.rotation = to_array(from_rotation_vector({std::numbers::pi / 2, 0, 0}));
  for (const double ratio : {2.4, 2.75}) {
    // The weights are the strip's own ends, so long that the part on the drum counts for little.
    const double light = 50;
    Body cloth = sheet_of(26, 1, false, [&](int i, int j) {
      const double angle = std::clamp(i - 3, 0, 20) * side / radius;
      const double drop = i == 0    ? light
                          : i == 26 ? ratio * light
                                    : side * std::max({0, 3 - i, i - 23});
      return Vec3{-radius * std::cos(angle), 0.05 * j, radius * std::sin(angle) - drop};
    });
    cloth.thickness = 1e-5;
    Scene scene = soft_scene({drum, cloth}, 1e11, 0);
    scene.materials["stuff"].friction = 0.3;
    scene.materials["stuff"].model = MaterialModel::mass_spring;
    scene.solver.tolerance = 1e-3;
    const double speed = -velocity(after(scene, 0.3), "cloth").z;
    EXPECT_TRUE(ratio < 2.566 ? std::abs(speed) < 1e-3 : speed > 0.02) << ratio << ' ' << speed;
  }
}

TEST(Cloth, AStripWithTwoWeightsHoldsOnACylinderUpToTheCapstanLimit) {
  const double radius = 0.1012;  // Its chords clear the drum.
  const double side = std::numbers::pi * radius / 20;
  const double end = -10 * side;
  const double limit = std::exp(0.3 * std::numbers::pi);
  Body drum = body("drum", shapes::Cylinder{0.1, 1}, {});
  drum.type = BodyType::fixed;
  drum.rotation = to_array(from_rotation_vector({std::numbers::pi / 2, 0, 0}));
  Body cloth = sheet_of(40, 1, false, [&](int i, int j) {
    const double angle = std::clamp(i - 10, 0, 20) * side / radius;
    const double drop = side * std::max({0, 10 - i, i - 30});
    return Vec3{-radius * std::cos(angle), 0.02 * j - 0.01, radius * std::sin(angle) - drop};
  });
  cloth.thickness = 0.001;
  cloth.pins = {{{-1, -1, -1}, {0, 1, end + 1e-6}}, {{0, -1, -1}, {1, 1, end + 1e-6}}};
  cloth.pins[0].body = "light";
  cloth.pins[1].body = "heavy";
  Body light = ball("light", 0.02, {-radius, 0, end - 0.021});
  Body heavy = ball("heavy", 0.02, {radius, 0, end - 0.021});
  light.mass = 0.1;
  for (const double ratio : {2.4, 2.75}) {
    heavy.mass = 0.1 * ratio;
    Scene scene = soft_scene({drum, light, heavy, cloth}, 1e7, 0);
    scene.solver.method = Method::automatic;
    scene.materials["stuff"].density = 300;
    scene.materials["stuff"].friction = 0.3;
    scene.materials["stuff"].model = MaterialModel::mass_spring;
    Simulation simulation = after(scene, 0.3);
    const double before = -velocity(simulation, "heavy").z;
    advance(simulation, 30);
    const double speed = -velocity(simulation, "heavy").z;
    if (ratio < limit) {
      EXPECT_NEAR(speed, 0, 1e-4);
    } else {
      // The leeway is what an error of 1% in the limit would make.
      const double acceleration = g * (ratio - limit) / (ratio + limit);
      EXPECT_NEAR((speed - before) / 0.3, acceleration, 0.005 * g);
    }
  }
}

TEST(Cloth, PlatesThatCloseOnItAreReportedAndItStaysBetweenThem) {
  Body floor = box("floor", {1, 1, 0.1}, {0, 0, -0.05});
  floor.type = BodyType::fixed;
  Body press = box("press", {1, 1, 0.1}, {0, 0, 0.06});
  press.type = BodyType::kinematic;
  press.motion =
      Motion{{{0, Vector3{0, 0, 0.06}}, {0.1, Vector3{0, 0, 0.048}}, {0.2, Vector3{0, 0, 0.06}}}};
  Body cloth = sheet_of(4, 4, false, [](int i, int j) { return Vec3{0.02 * i, 0.02 * j, 0.0005}; });
  cloth.thickness = 0.001;
  Simulation simulation(soft_scene({floor, press, cloth}, 1e6, 0.3), {1});
  const StepReport worst = advance(simulation, 50);
  EXPECT_FALSE(worst.converged);
  EXPECT_GT(worst.max_penetration, 1e-3);
  EXPECT_NEAR(position(simulation, "cloth").z, 0.0005, 2e-5);
}

}  // namespace
}  // namespace stiction::scenes
