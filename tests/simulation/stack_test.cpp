#include <gtest/gtest.h>

#include "base/random.hpp"
#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

Scene column(double top_mass, Method method) {
  Scene scene = scene_of({ground()}, method);
  for (int level = 0; level < 10; ++level) {
    scene.bodies.push_back(box("cube" + std::to_string(level), {0.2, 0.2, 0.2},
                               {0.003 * (level % 3), 0, 0.1 + 0.2 * level}));
  }
  scene.bodies.back().mass = top_mass;
  return scene;
}

TEST(Stack, ALightColumnCarriesAHeavyCube) {
  for (const double mass : {8e3, 8e6}) {
    Simulation simulation(column(mass, Method::automatic), {1});
    EXPECT_TRUE(advance(simulation, 200).converged);
    EXPECT_LT(norm(position(simulation, "cube9") - Vec3{0, 0, 1.9}), 1e-5);
    EXPECT_NEAR(simulation.body("ground").contact_force[2] / (g * (mass + 72)), -1, 1e-4);
  }
}

TEST(Stack, ALoadedColumnSinksUnderAMicrometreInAMinute) {
  for (const double mass : {8e3, 8e6}) {
    Simulation simulation(column(mass, Method::automatic), {1});
    advance(simulation, 200);
    const Vec3 top = position(simulation, "cube9");
    EXPECT_TRUE(advance(simulation, 6000).converged);
    EXPECT_LT(norm(position(simulation, "cube9") - top), 1e-6) << mass;
  }
}

TEST(Stack, AWallOfMoreThanAThousandJointsStands) {
  Scene scene = scene_of({ground()});
  for (int row = 0; row < 35; ++row) {
    scene.bodies.push_back(
        box("row" + std::to_string(row), {0.2, 0.2, 0.2}, {0.105 * row, 0, 0.1 + 0.2 * row}));
    scene.bodies.back().copies = Lattice{{35 - row, 1, 1}, {0.21, 1, 1}};
  }
  Simulation simulation(scene, {1});
  EXPECT_TRUE(advance(simulation, 20).converged);
  EXPECT_LT(norm(position(simulation, "row34[0]") - Vec3{0.105 * 34, 0, 6.9}), 1e-6);
}

TEST(Stack, SweepsThatCannotFinishSaySo) {
  Simulation simulation(column(8e3, Method::cone), {1});
  const StepReport report = simulation.step();
  EXPECT_FALSE(report.converged);
  EXPECT_GT(report.residual, 0.01);
  EXPECT_NEAR(report.velocity_error, report.residual * g * 0.01, 1e-9);
  EXPECT_GT(report.max_penetration, 1e-5);
}

TEST(Stack, TheIterationLimitAndTheToleranceAreKept) {
  Scene scene = column(8, Method::prox);
  scene.solver.max_iterations = 7;
  EXPECT_EQ(Simulation(scene).step().iterations, 7);
  scene.solver.max_iterations = 1000000;
  scene.solver.tolerance = 1e-9;
  const StepReport report = Simulation(scene).step();
  EXPECT_TRUE(report.converged);
  EXPECT_LE(report.residual, 1e-9);
}

TEST(Stack, ATrayUnderManyGrainsPassesOnTheirWeight) {
  for (const Method method : methods) {
    Scene scene = scene_of({ground(), box("tray", {1, 1, 0.02}, {0, 0, 0.01}),
                            ball("grain", 0.03, {-0.4, -0.4, 0.05})},
                           method);
    scene.bodies[2].copies = Lattice{{12, 12, 1}, {0.07, 0.07, 0.07}};
    scene.solver.tolerance = 1e-6;
    const Simulation end = after(scene, 0.5);
    const double mass = end.body("tray").mass + 144 * end.body("grain[0]").mass;
    EXPECT_NEAR(end.body("ground").contact_force[2] / (g * mass), -1, 1e-4);
    EXPECT_NEAR(position(end, "grain[77]").z, 0.05, 1e-6);
  }
}

TEST(Stack, APileSettlesAndThePenCarriesItsWeight) {
  for (const Method method : methods) {
    Simulation simulation = after(pile(8, 8, method), 2.5);
    EXPECT_LT(simulation.step().max_penetration, 0.002 * 0.06);
    double load = 0;
    for (std::size_t wall = 0; wall < 5; ++wall) load -= simulation.body(wall).contact_force[2];
    EXPECT_NEAR(load / (512 * simulation.body("grain[0]").mass * g), 1, 0.02);
  }
}

TEST(Stack, CollidingBodiesKeepMomentumAndGainNoEnergy) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    Scene scene = scene_of({}, methods[seed % 3]);
    scene.gravity = {};
    scene.materials["stuff"].friction = random.uniform(0, 1);
    for (int index = 0; index < 27; ++index) {
      const std::array cell{index % 3, index / 3 % 3, index / 9};
      const Vec3 place = Vec3{cell[0] - 1.0, cell[1] - 1.0, cell[2] - 1.0} * 0.3;
      const std::string name = "body" + std::to_string(index);
      const auto size = [&] { return random.uniform(0.05, 0.15); };
      Body item = index % 2 == 0 ? ball(name, size(), to_array(place))
                                 : box(name, {size(), size(), size()}, to_array(place));
      item.velocity = to_array(place * -random.uniform(2, 6));
      item.angular_velocity = {random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(-5, 5)};
      scene.bodies.push_back(item);
    }
    Simulation simulation(scene, {1});
    const auto momentum = [&] {
      Vec3 sum;
      for (std::size_t index = 0; index < 27; ++index)
        sum += to_vec3(simulation.body(index).velocity) * simulation.body(index).mass;
      return sum;
    };
    const Vec3 start = momentum();
    const double first_energy = simulation.energy();
    for (int step = 0; step < 40; ++step) {
      const double energy = simulation.energy();
      simulation.step();
      ASSERT_LT(simulation.energy(), energy * (1 + 1e-4)) << seed;
    }
    EXPECT_LT(norm(momentum() - start), 1e-10);
    EXPECT_LT(simulation.energy(), 0.8 * first_energy);
  }
}

}  // namespace
}  // namespace stiction::scenes
