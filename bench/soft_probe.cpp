// Measures a scene of one soft body or cloth, on one thread.
//   soft_probe heights SCENE [KEY=VALUE]...
//     the seconds of stepping, then its lowest and highest z at each step
//   soft_probe descents SCENE [KEY=VALUE]...
//     the seconds and the mean relative error of a step: as the scene asks, and then with one
//     iteration of Newton's method
#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "base/stopwatch.hpp"
#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "simulation/soft_stepper.hpp"

namespace stiction {
namespace {

int step_count(const Scene& scene) {
  return static_cast<int>(std::lround(scene.duration / scene.time_step));
}

void print_heights(const Scene& scene) {
  Simulation simulation(scene, {.threads = 1});
  double seconds = 0;
  std::string heights;
  for (int step = 0; step < step_count(scene); ++step) {
    const Stopwatch watch;
    simulation.step();
    seconds += watch.seconds();
    const Bounds bounds = simulation.body(simulation.body_count() - 1).bounds.value();
    heights += fmt::format("{} {}\n", bounds.min[2], bounds.max[2]);
  }
  fmt::print("seconds {}\n{}", seconds, heights);
}

struct Contender {
  Contender(Scene scene, const SolverSettings& settings)
      : world((scene.solver = settings, build_world(scene))), stepper(world.model) {
    // The first step orders the matrices and takes their memory.
    stepper.step(world.state, next);
  }

  const quasi_newton::Outcome& step(const StateData& state) {
    const Stopwatch watch;
    stepper.step(state, next);
    seconds += watch.seconds();
    return stepper.outcome(0);
  }

  World world;
  SoftStepper stepper;
  StateData next;
  double seconds = 0;
  double error = 0;
};

/// Both take each step from the same state. The error is equation 11 of Liu, Bouaziz and Kavan:
/// the share of the objective's excess over its minimum that is left.
void compare_descents(const Scene& scene) {
  Contender ours(scene, scene.solver);
  Contender newton(scene,
                   {.method = Method::quasi_newton, .iterations = 1, .descent = Descent::newton});
  Contender exact(scene, {.method = Method::quasi_newton, .tolerance = 1e-6});
  StateData state = ours.world.state;
  const int steps = step_count(scene);
  for (int step = 0; step < steps; ++step) {
    const double least = exact.step(state).last_energy;
    for (Contender* contender : {&newton, &ours}) {
      const quasi_newton::Outcome& outcome = contender->step(state);
      contender->error += (outcome.last_energy - least) / (outcome.first_energy - least);
    }
    std::swap(state, ours.next);
  }
  for (const Contender* contender : {&ours, &newton}) {
    fmt::print("{} {}\n", contender->seconds / steps, contender->error / steps);
  }
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || (words[0] != "heights" && words[0] != "descents")) {
    fmt::print(stderr, "usage: soft_probe heights|descents SCENE [KEY=VALUE]...\n");
    return 2;
  }
  const stiction::Scene scene = stiction::load_scene(words[1], {words.begin() + 2, words.end()});
  stiction::Threads(1).run([&] {
    words[0] == "heights" ? stiction::print_heights(scene) : stiction::compare_descents(scene);
  });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
