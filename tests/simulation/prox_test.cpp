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
