// Solves the steps of a scene of one soft body in several ways, on one thread, and prints JSON.
//   quasi_newton_probe compare SCENE SAMPLES COUNT,COUNT,... RECIPE...
//     The engine steps the scene. At so many evenly spaced steps, each recipe then minimises the
//     same objective, and reports after each count of iterations.
//   quasi_newton_probe follow SCENE SEED EVERY [RECIPE]
//     The recipe, or else the engine, steps a scene with no contact. Unless the seed is 0, vertices
//     start at random in the body's bounds. Their positions are printed every so many steps.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "contender.hpp"
#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "simulation/soft_stepper.hpp"

namespace stiction::paper {
namespace {

using Words = std::vector<std::string>;

std::string list(const Words& items) { return fmt::format("[{}]", fmt::join(items, ",")); }

/// As Python's reader of JSON spells it.
std::string number(double value) { return std::isfinite(value) ? fmt::format("{}", value) : "NaN"; }

World world_of_one_body(const Scene& scene) {
  World world = build_world(scene);
  if (world.model.soft_bodies.size() != 1) throw std::runtime_error("give one soft body or cloth.");
  return world;
}

struct Stage {
  explicit Stage(const Scene& scene)
      : steps(static_cast<int>(std::lround(scene.duration / scene.time_step))),
        world(world_of_one_body(scene)),
        body(world.model.soft_bodies[0]),
        stepper(world.model),
        objective(stepper.body(0).objective()) {}

  [[nodiscard]] double energy_at(const std::vector<Vec3>& x) const {
    Iterate at{x, x};
    objective.evaluate(at);
    return at.energy();
  }

  int steps;
  World world;
  const SoftBody& body;
  SoftStepper stepper;
  Objective& objective;
  StateData next;
};

/// Equation 11: the share of the objective's excess over its minimum that is left.
struct ErrorScale {
  double first;
  double least;

  [[nodiscard]] double of(double energy) const { return (energy - least) / (first - least); }
};

class Comparison {
 public:
  Comparison(const Scene& scene, const std::string& counts, const Words& recipes)
      : stage_(scene),
        exact_(stage_.objective, {.tolerance = 1e-6}),
        penalised_(Recipe("history=20,share=0.75"), stage_.objective, stage_.body.rest) {
    std::istringstream stream(counts);
    for (std::string count; std::getline(stream, count, ',');) counts_.push_back(std::stoi(count));
    for (const std::string& words : recipes) {
      contenders_.emplace_back(Recipe(words), stage_.objective, stage_.body.rest);
    }
  }

  void print(int samples) {
    Words steps;
    Words sampled;
    for (int step = 1; step <= stage_.steps; ++step) {
      const double started = cpu_seconds();
      const StepReport report = stage_.stepper.step(stage_.world.state, stage_.next);
      steps.push_back(fmt::format(R"({{"seconds":{},"iterations":{},"trials":{},"contacts":{}}})",
                                  cpu_seconds() - started, report.iterations,
                                  stage_.stepper.outcome(0).trials, report.contacts));
      const bool due = step * samples / stage_.steps > (step - 1) * samples / stage_.steps;
      if (due) sampled.push_back(sample());
      std::swap(stage_.world.state, stage_.next);
    }
    const SoftBody& body = stage_.body;
    fmt::print(R"({{"vertices":{},"elements":{},"steps":{},"samples":{}}})", body.rest.size(),
               body.element_count(), list(steps), list(sampled));
  }

 private:
  /// The engine is judged on exact contact, whose multipliers the reference solve leaves behind.
  /// The recipes get the paper's problem, in which contact is a penalty alone.
  std::string sample() {
    Objective& objective = stage_.objective;
    std::vector<Vec3> x = stage_.next.vertex_positions;
    const quasi_newton::Outcome exact = exact_.minimise(objective, x, 0);
    ErrorScale scale{stage_.energy_at(objective.target), exact.last_energy};
    const double engine = scale.of(stage_.energy_at(stage_.next.vertex_positions));
    if (!objective.contacts.empty()) {
      for (quasi_newton::HalfSpace& contact : objective.contacts) {
        contact.multiplier = {};
        contact.bound = 0;
      }
      scale = {stage_.energy_at(objective.target), penalised_.descend(std::array{1000})[0].energy};
    }
    Words traces;
    for (Contender& contender : contenders_) {
      Words points;
      for (const Progress& at : contender.descend(counts_)) {
        points.push_back(fmt::format("[{},{},{},{}]", number(scale.of(at.energy)), at.seconds,
                                     at.lbfgs_seconds, at.trials));
      }
      traces.push_back(list(points));
    }
    return fmt::format(R"({{"error":{},"reference_residual":{},"traces":{}}})", number(engine),
                       number(exact.residual), list(traces));
  }

  Stage stage_;
  quasi_newton::Minimiser exact_;
  Contender penalised_;
  std::vector<int> counts_;
  std::vector<Contender> contenders_;
};

void scramble(std::vector<Vec3>& points, std::uint64_t seed) {
  Aabb box;
  for (const Vec3& point : points) box.include(point);
  Random random(seed);
  for (Vec3& point : points) {
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = random.uniform(box.low[axis], box.high[axis]);
  }
}

std::string describe(Stage& stage, bool with_positions) {
  const std::vector<Vec3>& x = stage.world.state.vertex_positions;
  int inverted = 0;
  for (const auto& [a, b, c, d] : stage.body.tetrahedra) {
    if (dot(cross(x[b] - x[a], x[c] - x[a]), x[d] - x[a]) <= 0) ++inverted;
  }
  Words points;
  for (std::size_t at = 0; with_positions && at < x.size(); ++at) {
    points.push_back(fmt::format("[{:.5g},{:.5g},{:.5g}]", x[at].x, x[at].y, x[at].z));
  }
  return fmt::format(R"({{"inverted":{},"elastic":{},"positions":{}}})", inverted,
                     number(stage.objective.elastic.stored_energy(x)), list(points));
}

/// The list of states ends early if the body blows up.
void follow(const Scene& scene, std::uint64_t seed, int every, const Words& recipe) {
  Stage stage(scene);
  StateData& now = stage.world.state;
  if (seed != 0) scramble(now.vertex_positions, seed);
  std::optional<Contender> contender;
  if (!recipe.empty()) contender.emplace(Recipe(recipe[0]), stage.objective, stage.body.rest);
  Words states{describe(stage, true)};
  for (int step = 1; step <= stage.steps; ++step) {
    // This also poses the contender's problem, and moves the pins.
    stage.stepper.step(now, stage.next);
    if (contender) {
      const double first = stage.energy_at(stage.objective.target);
      const int count = scene.solver.iterations.value_or(10);
      if (!(contender->descend(std::array{count})[0].energy < 1e6 * (first + 1))) break;
      stage.next.vertex_positions = contender->positions();
      for (std::size_t at = 0; at < now.vertex_positions.size(); ++at) {
        stage.next.vertex_velocities[at] =
            (contender->positions()[at] - now.vertex_positions[at]) / scene.time_step;
      }
    }
    std::swap(now, stage.next);
    states.push_back(describe(stage, step % every == 0));
  }
  Words triangles;
  for (const auto& [a, b, c] : stage.body.triangles) {
    triangles.push_back(fmt::format("[{},{},{}]", a, b, c));
  }
  fmt::print(R"({{"elements":{},"triangles":{},"states":{}}})", stage.body.element_count(),
             list(triangles), list(states));
}

}  // namespace
}  // namespace stiction::paper

int main(int argc, char** argv) try {
  namespace paper = stiction::paper;
  const paper::Words words(argv + 1, argv + argc);
  if (words.size() < 4 || (words[0] != "compare" && words[0] != "follow")) {
    fmt::print(stderr,
               "usage: quasi_newton_probe compare SCENE SAMPLES COUNT,COUNT,... RECIPE...\n"
               "       quasi_newton_probe follow SCENE SEED EVERY [RECIPE]\n");
    return 2;
  }
  const stiction::Scene scene = stiction::load_scene(words[1]);
  const paper::Words recipes(words.begin() + 4, words.end());
  stiction::Threads(1).run([&] {
    if (words[0] == "compare") {
      paper::Comparison(scene, words[3], recipes).print(std::stoi(words[2]));
    } else {
      paper::follow(scene, std::stoull(words[2]), std::max(1, std::stoi(words[3])), recipes);
    }
  });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
