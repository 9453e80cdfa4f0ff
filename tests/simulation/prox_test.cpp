#include <gtest/gtest.h>

#include <string>

#include "simulation/scenes.hpp"

namespace stiction::scenes {
namespace {

// Together the four corners overshoot by 4 / (1 + 6 / (1 + aspect^2)), which is 2 at sqrt(5).
TEST(Prox, JacobiSweepsHoldAPillarOfAnyHeight) {
  for (const RFactor strategy : {RFactor::local, RFactor::global, RFactor::blocked}) {
    for (const double aspect : {1.0, 2.235, 2.237, 5.0, 20.0}) {
      const double height = 0.2 * aspect;
      Scene scene = scene_of({ground(), box("pillar", {0.2, 0.2, height}, {0, 0, height / 2})});
      scene.solver = {.method = Method::prox, .sweep = SweepOrder::jacobi, .r_factor = strategy};
      Simulation simulation(scene, {1});
      EXPECT_TRUE(simulation.step().converged) << aspect;
      EXPECT_LT(norm(velocity(simulation, "pillar")), 1e-6) << aspect;
    }
  }
}

// After the impact the approach is rounding error, and the warm start is a million times too large.
TEST(Prox, ABallThatFallsAlongTheWallThatItStruckMeetsALooseTolerance) {
  for (const double speed : {0.5, 0.9, 1.3, 2.1, 3.4}) {
    Scene scene =
        scene_of({plane("wall", {0.6, 0.8, 0}), ball("ball", 0.25, {0.15, 0.2, 0})}, Method::prox);
    scene.bodies[1].velocity = {-speed, -0.3, -2};
    scene.solver.tolerance = 1e-3;
    Simulation simulation(scene, {1});
    EXPECT_LE(advance(simulation, 10).residual, 1e-3) << speed;
  }
}

TEST(Prox, ABallThatTheGroundHoldsBackStopsThoseThatFollowIt) {
  for (const double gap : {0.0, 0.01, 0.05}) {
    Scene scene = scene_of({ground()}, Method::prox);
    for (int index = 0; index < 4; ++index) {
      scene.bodies.push_back(
          ball("ball" + std::to_string(index), 0.1, {0, 0, 0.11 + index * (0.2 + gap)}));
      scene.bodies.back().velocity = {0, 0, -20};
    }
    Simulation simulation(scene, {1});
    for (int step = 0; step < 3; ++step) EXPECT_LT(simulation.step().max_penetration, 1e-3) << gap;
  }
}

}  // namespace
}  // namespace stiction::scenes
