// Structures that `auto` hands to the Newton solver.
#include <gtest/gtest.h>

#include <numbers>

#include "base/random.hpp"
#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

// A triangle of cubes, each up to `roughness` too short.
Scene wall(int base, double roughness) {
  Random random(1);
  std::vector<Body> bodies{ground()};
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i) {
      bodies.push_back(box("cube" + std::to_string(bodies.size()),
                           {0.2, 0.2, 0.2 - random.uniform(0, roughness)},
                           {0.21 * (i + row / 2.0), 0, 0.1 + 0.2 * row}));
    }
  }
  return scene_of(bodies);
}

TEST(Masonry, AWallAtRestNeitherCreepsNorNeedsWorkInMostSteps) {
  for (const double roughness : {0.0, 1e-5}) {
    Simulation simulation(wall(12, roughness), {1});
    advance(simulation, 50);
    const Vec3 top = to_vec3(simulation.body(78).center_of_mass);
    int iterations = 0;
    for (int step = 0; step < 160; ++step) {
      const StepReport report = simulation.step();
      ASSERT_TRUE(report.converged);
      iterations += report.iterations;
    }
    EXPECT_LT(iterations, 80) << roughness;
    EXPECT_LT(norm(to_vec3(simulation.body(78).center_of_mass) - top), 1e-8) << roughness;
  }
}

// Each book overhangs the one below by `share` of the harmonic limit.
double top_of_overhang(double share) {
  constexpr int books = 6;
  std::vector<Body> bodies{box("table", {4, 2, 0.2}, {-2, 0, -0.1})};
  bodies[0].type = BodyType::fixed;
  double x = -0.2;
  for (int level = 0; level < books; ++level) {
    x += share * 0.2 / (books - level);
    bodies.push_back(
        box("book" + std::to_string(level), {0.4, 0.3, 0.04}, {x, 0, 0.02 + 0.04 * level}));
  }
  Simulation simulation(scene_of(bodies), {1});
  advance(simulation, 300);
  return simulation.body(books).center_of_mass[2];
}

TEST(Masonry, AnOverhangTipsAtTheHarmonicLimit) {
  EXPECT_NEAR(top_of_overhang(0.995), 0.22, 1e-7);
  EXPECT_LT(top_of_overhang(1.005), 0);
}

// A semicircle of nine flat-faced stones, of unit mean radius.
double sag_of_arch(double thickness) {
  std::vector<Body> bodies{ground()};
  for (int stone = 0; stone < 9; ++stone) {
    shapes::Hull hull;
    for (int corner = 0; corner < 8; ++corner) {
      const double angle = std::numbers::pi * (stone + corner % 2) / 9;
      const double radius = 1 + ((corner & 2) != 0 ? thickness : -thickness) / 2;
      hull.points.push_back(
          {radius * std::cos(angle), corner < 4 ? -0.25 : 0.25, radius * std::sin(angle)});
    }
    bodies.push_back(body("stone" + std::to_string(stone), hull, {}));
  }
  Scene scene = scene_of(bodies);
  scene.materials["stuff"].friction = 0.8;
  Simulation simulation(scene, {1});
  const double before = simulation.body("stone4").center_of_mass[2];
  advance(simulation, 500);
  return before - simulation.body("stone4").center_of_mass[2];
}

TEST(Masonry, AnArchFallsBelowTheThicknessOfLimitAnalysis) {
  constexpr double least_thickness = 0.10153;
  EXPECT_NEAR(sag_of_arch(1.01 * least_thickness), 0, 1e-7);
  EXPECT_GT(sag_of_arch(0.99 * least_thickness), 0.5);
}

}  // namespace
}  // namespace stiction::scenes
