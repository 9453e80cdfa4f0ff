// Takes the same steps with each preconditioner, on one thread, and prints JSON.
//   conjugate_residual_probe samples|histories SCENE EVERY PRECONDITIONER...
// The scene runs with `full`. Each one named takes every so many steps from the same state: `full`,
// `diagonal`, or `published`, which is `full` without its second correction. `histories` adds the
// residuals after each iteration of those steps.
#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <exception>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "model/controls.hpp"
#include "simulation/conjugate_stepper.hpp"

namespace stiction::conjugate_residual {
namespace {

using nlohmann::json;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Not from getrusage, which would count the process that started this one.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024 / 1e6;
}

Study study_of(const std::string& name) {
  if (name == "full") return {};
  if (name == "published") return {.second_correction = false};
  if (name == "diagonal") return {.preconditioner = Preconditioner::diagonal};
  throw std::invalid_argument("the preconditioners are full, published and diagonal.");
}

class Comparison {
 public:
  explicit Comparison(const Scene& scene)
      : world_(build_world(scene)), stepper_(world_.model, world_.state) {}

  /// Takes the next step, and leaves the state where it was.
  json try_step(Study study, bool with_history) {
    json history = json::array();
    int rounds = 0;
    study.before_solve = [&rounds] { ++rounds; };
    if (with_history) {
      study.watch = [&history](const Progress& now) {
        history.push_back({now.iteration, now.length, now.preconditioned_length, now.row_error});
      };
    }
    stepper_.set_study(std::move(study));
    copy_controls(world_.state, next_);
    const double started = cpu_seconds();
    const StepReport report = stepper_.step(world_.state, next_);
    const double seconds = cpu_seconds() - started;
    stepper_.set_study({});
    return {
        {"iterations", report.iterations}, {"rounds", rounds},   {"converged", report.converged},
        {"contacts", report.contacts},     {"seconds", seconds}, {"history", history}};
  }

  json advance() {
    json step = try_step({}, false);
    std::swap(world_.state, next_);
    return step;
  }

 private:
  World world_;
  ConjugateStepper stepper_;
  StateData next_;
};

json compare(const Scene& scene, int every, const std::vector<std::string>& names,
             bool with_history) {
  Comparison comparison(scene);
  json result;
  for (long step = 1; step <= std::lround(scene.duration / scene.time_step); ++step) {
    if (step % every == 0) {
      for (const std::string& name : names) {
        result["samples"][name].push_back(comparison.try_step(study_of(name), with_history));
      }
    }
    result["steps"].push_back(comparison.advance());
  }
  result["megabytes"] = peak_megabytes();
  return result;
}

}  // namespace
}  // namespace stiction::conjugate_residual

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 4 || (words[0] != "samples" && words[0] != "histories") ||
      std::stoi(words[2]) < 1) {
    fmt::print(stderr,
               "usage: conjugate_residual_probe samples|histories SCENE EVERY PRECONDITIONER...\n");
    return 2;
  }
  const stiction::Scene scene = stiction::load_scene(words[1]);
  stiction::Threads(1).run([&] {
    const nlohmann::json result = stiction::conjugate_residual::compare(
        scene, std::stoi(words[2]), {words.begin() + 3, words.end()}, words[0] == "histories");
    fmt::print("{}\n", result.dump());
  });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
