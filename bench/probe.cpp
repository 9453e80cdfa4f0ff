// Measures what the command line does not report. It prints seconds, and a hash of the result.
//   probe steps THREADS SCENE       all of stepping
//   probe sweeps THREADS SCENE      the solver's sweeps alone
//   probe arithmetic THREADS        a loop that shares nothing and touches no memory
#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <exception>
#include <string>
#include <thread>
#include <vector>

#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "simulation/internals.hpp"
#include "stiction/simulation.hpp"

namespace {

void time_arithmetic(int threads) {
  constexpr std::uint64_t terms = std::uint64_t{1} << 30U;
  std::vector<std::uint64_t> parts(threads);
  const stiction::Stopwatch watch;
  {
    std::vector<std::jthread> workers;
    for (int thread = 0; thread < threads; ++thread) {
      workers.emplace_back([&parts, thread, threads] {
        std::uint64_t part = 0;
        for (std::uint64_t i = thread; i < terms; i += threads) part ^= stiction::mix_bits(i);
        parts[thread] = part;
      });
    }
  }
  std::uint64_t hash = 0;
  for (const std::uint64_t part : parts) hash ^= part;
  fmt::print("{} {:016x}\n", watch.seconds(), hash);
}

void time_scene(const std::string& file, int threads, bool sweeps_alone) {
  const stiction::Scene scene = stiction::load_scene(file);
  stiction::Simulation simulation(scene, {.threads = threads});
  const stiction::Stopwatch watch;
  while (simulation.steps() < std::llround(scene.duration / scene.time_step)) simulation.step();
  const double seconds =
      sweeps_alone ? stiction::SimulationInternals::sweep_seconds(simulation) : watch.seconds();
  fmt::print("{} {:016x}\n", seconds, simulation.save_state().hash());
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "arithmetic") {
    time_arithmetic(std::stoi(words[1]));
  } else if (words.size() == 3 && (words[0] == "steps" || words[0] == "sweeps")) {
    time_scene(words[2], std::stoi(words[1]), words[0] == "sweeps");
  } else {
    fmt::print(stderr, "usage: probe steps|sweeps THREADS SCENE, or probe arithmetic THREADS\n");
    return 2;
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
