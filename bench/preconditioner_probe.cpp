// Compares the conjugate residual method's preconditioners, on one thread.
//   preconditioner_probe SCENE EVERY
// The scene runs with the full one, and the diagonal one repeats every so many steps from the same
// state. For each it prints, over those steps: their number, the mean iterations, how many did not
// converge, the mean contacts, and the seconds of solving.
#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <string>

#include "stiction/simulation.hpp"

namespace stiction {
namespace {

struct Tally {
  void add(const StepReport& report) {
    ++steps;
    iterations += report.iterations;
    unconverged += report.converged ? 0 : 1;
    contacts += static_cast<double>(report.contacts);
    seconds += report.solve_seconds;
  }
  void print(const char* name) const {
    fmt::print("{} {} {} {} {} {}\n", name, steps, iterations / steps, unconverged,
               contacts / steps, seconds);
  }

  double steps = 0;
  double iterations = 0;
  double unconverged = 0;
  double contacts = 0;
  double seconds = 0;
};

void compare(Scene scene, int every) {
  scene.solver.preconditioner = Preconditioner::full;
  Simulation full(scene, {.threads = 1});
  scene.solver.preconditioner = Preconditioner::diagonal;
  Simulation diagonal(scene, {.threads = 1});
  Tally of_full;
  Tally of_diagonal;
  for (long step = 1; step <= std::lround(scene.duration / scene.time_step); ++step) {
    if (step % every != 0) {
      full.step();
      continue;
    }
    diagonal.restore_state(full.save_state());
    of_diagonal.add(diagonal.step());
    of_full.add(full.step());
  }
  of_full.print("full");
  of_diagonal.print("diagonal");
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) try {
  if (argc != 3 || std::stoi(argv[2]) < 1) {
    fmt::print(stderr, "usage: preconditioner_probe SCENE EVERY\n");
    return 2;
  }
  stiction::compare(stiction::load_scene(argv[1]), std::stoi(argv[2]));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
