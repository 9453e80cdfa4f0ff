// Steps a scene of the augmented-Lagrangian method on one thread, and prints what each step did.
//   augmented_lagrangian_probe SCENE FIRST STEPS STUDY...
// The scene takes FIRST steps as it stands. From there it takes STEPS more under each STUDY, a JSON
// object with any members of `lagrangian::Study` and these:
//   penalty, min_iterations  replace the scene's
//   most_sweeps              a step that takes more has stalled, and ends the study
//   matrix_every             every so many steps give their last Newton matrix
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "model/controls.hpp"
#include "simulation/lagrangian_engine.hpp"

namespace stiction::lagrangian {
namespace {

using Json = nlohmann::json;

struct Stalled : std::exception {};

/// As rows, columns and values, three of each index to a vertex.
template <class Matrix>
Json entries_of(Matrix& matrix, const Nodes& nodes) {
  Executor executor;
  Buffer<Vec3> unit(executor);
  Buffer<Vec3> image(executor);
  unit.assign_zeros(nodes.size());
  image.assign_zeros(nodes.size());
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  std::vector<double> values;
  const auto moves = [&](std::size_t index) { return nodes.held.view()[index / 3] == 0; };
  const std::size_t count = 3 * std::size_t{nodes.soft_count};
  for (std::size_t column = 0; column < count; ++column) {
    if (!moves(column)) continue;
    unit.view()[column / 3][static_cast<int>(column % 3)] = 1;
    matrix.multiply(unit, image);
    unit.view()[column / 3] = {};
    for (std::size_t row = 0; row < count; ++row) {
      const double value = image.view()[row / 3][static_cast<int>(row % 3)];
      if (value == 0 || !moves(row)) continue;
      rows.push_back(row);
      columns.push_back(column);
      values.push_back(value);
    }
  }
  return {rows, columns, values};
}

/// Each contact that pushes: its force, and the gradient of its distance.
Json pushes_of(const Terms& terms) {
  Json all = Json::array();
  for (std::size_t at = terms.lasting_terms; at < terms.terms.size(); ++at) {
    const Term& term = terms.terms.view()[at];
    const double force = dot(term.normal, terms.duals.view()[at].multiplier);
    if (force <= 0) continue;
    std::vector<std::uint32_t> vertices;
    std::vector<double> weights;
    for (std::uint32_t index = 0; index < term.slots.count; ++index) {
      const Slot& slot = terms.slots.view()[term.slots.first + index];
      vertices.push_back(slot.index);
      weights.push_back(slot.value.x);
    }
    all.push_back({{"force", force},
                   {"normal", to_array(term.normal)},
                   {"vertices", vertices},
                   {"weights", weights}});
  }
  return all;
}

class StepLog final : public Watcher {
 public:
  explicit StepLog(std::size_t most_sweeps) : most_sweeps_(most_sweeps) {}

  void descended(const NewtonStep& step, NewtonSystem& system, const Nodes& nodes,
                 const Terms& terms) override {
    double violation = 0;
    for (std::size_t at = terms.lasting_terms; at < terms.terms.size(); ++at) {
      const Term& term = terms.terms.view()[at];
      if (term.slots.count > 0) violation = std::max(violation, -dot(term.normal, term.gap));
    }
    log_["linear_iterations"].push_back(step.linear_iterations);
    log_["violations"].push_back(violation);
    system_ = &system;
    nodes_ = &nodes;
    terms_ = &terms;
  }

  void swept(const SweepRecord& sweep) override {
    log_["shares"].push_back(sweep.share);
    log_["hits"].push_back(sweep.hits);
    log_["pairs"].push_back(sweep.pairs);
    if (log_["shares"].size() > most_sweeps_) throw Stalled();
  }

  void note_matrices() {
    if (system_ == nullptr) return;
    log_["matrix"] = entries_of(*system_, *nodes_);
    log_["elasticity"] = entries_of(system_->elasticity(), *nodes_);
    log_["pushes"] = pushes_of(*terms_);
  }

  Json take() { return std::exchange(log_, Json::object()); }

 private:
  std::size_t most_sweeps_;
  Json log_ = Json::object();
  NewtonSystem* system_ = nullptr;
  const Nodes* nodes_ = nullptr;
  const Terms* terms_ = nullptr;
};

Study study_from(const Json& keys) {
  Study study;
  study.multipliers = keys.value("multipliers", study.multipliers);
  const std::string admission = keys.value("admission", "earliest");
  if (admission == "all") study.admission = Admission::all;
  if (admission == "reached") study.admission = Admission::reached;
  study.decay = keys.value("decay", study.decay);
  study.keeps_far_pairs = keys.value("keeps_far_pairs", study.keeps_far_pairs);
  study.idle_stiffness = keys.value("idle_stiffness", study.idle_stiffness);
  study.early_weight = keys.value("early_weight", study.early_weight);
  if (keys.contains("linear_tolerance"))
    study.linear_tolerance = keys.value("linear_tolerance", 0.0);
  return study;
}

StepReport take_step(LagrangianEngine& engine, StateData& state, StateData& next) {
  copy_controls(state, next);
  const StepReport report = engine.step(state, next);
  std::swap(state, next);
  return report;
}

void skip(World& world, int steps) {
  LagrangianEngine engine(world.model, world.state, Backend::threads);
  engine.adopt(world.state);
  StateData state = world.state;
  StateData next;
  for (int step = 0; step < steps; ++step) take_step(engine, state, next);
  engine.fetch(state);
  world.state = state;
}

/// `start` is what the scene began as, and `state` where the study begins.
Json follow(World start, StateData state, int steps, const Json& keys) {
  SolverSettings& settings = start.model.solver;
  if (keys.contains("penalty")) settings.penalty = keys.value("penalty", 0.0);
  if (keys.contains("min_iterations")) settings.min_iterations = keys.value("min_iterations", 1);
  const int matrix_every = keys.value("matrix_every", std::numeric_limits<int>::max());
  StepLog log(keys.value("most_sweeps", std::numeric_limits<std::size_t>::max()));
  Study study = study_from(keys);
  study.watcher = &log;
  LagrangianEngine engine(start.model, start.state, Backend::threads, study);
  engine.adopt(state);
  StateData next;
  Json all = Json::array();
  bool stalled = false;
  for (int step = 1; step <= steps && !stalled; ++step) {
    const std::clock_t began = std::clock();
    StepReport report;
    try {
      report = take_step(engine, state, next);
    } catch (const Stalled&) {
      stalled = true;
    }
    const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    if (!stalled && step % matrix_every == 0) log.note_matrices();
    all.push_back(log.take());
    all.back().update({{"pushing", report.contacts}, {"seconds", seconds}, {"stalled", stalled}});
  }
  return all;
}

}  // namespace
}  // namespace stiction::lagrangian

int main(int argc, char** argv) try {
  using namespace stiction;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 4) {
    fmt::print(stderr, "usage: augmented_lagrangian_probe SCENE FIRST STEPS STUDY...\n");
    return 2;
  }
  const World start = build_world(load_scene(words[0]));
  nlohmann::json all = nlohmann::json::array();
  Threads(1).run([&] {
    World later = start;
    lagrangian::skip(later, std::stoi(words[1]));
    for (std::size_t at = 3; at < words.size(); ++at) {
      all.push_back(lagrangian::follow(start, later.state, std::stoi(words[2]),
                                       nlohmann::json::parse(words[at])));
    }
  });
  fmt::print("{}\n", all.dump());
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
