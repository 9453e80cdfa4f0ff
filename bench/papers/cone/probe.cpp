// Looks inside the cone method, on one thread, and prints JSON.
//   cone_probe ours|printed SCENE          errors, contacts and CPU seconds of each step
//   cone_probe sweeps SCENE COUNT VARIANTS each sweep of the scene's most loaded step
// VARIANTS is a JSON list of objects with any of `relaxation`, `blend`, `sweep`, `warm_start`, and
// `printed` for the step sizes of equation 27 with no safeguard.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "dynamics/residual.hpp"
#include "exec/parallel.hpp"
#include "printed_stepper.hpp"
#include "simulation/internals.hpp"
#include "simulation/stepper.hpp"
#include "solvers/cone/cone.hpp"

namespace stiction::papers {
namespace {

using Json = nlohmann::json;

/// m/s: the most by which a contact of `posed` closes faster than its gap allows.
double speed_violation(const Model& model, const Problem& posed, const StateData& now,
                       const StateData& next) {
  const auto velocity = [&](std::uint32_t body) {
    const bool solved = model.kinds[now.tags[body].kind].type == BodyType::rigid;
    return (solved ? next : now).velocities[body];
  };
  double worst = 0;
  for (const ContactPair& pair : posed.pairs) {
    for (const Contact& contact : posed.contacts_of(pair)) {
      const Vec3 closing = velocity(pair.b).at(contact.arm_b) - velocity(pair.a).at(contact.arm_a);
      worst = std::max(worst,
                       dot(closing, contact.normal) - std::max(contact.gap, 0.0) / model.time_step);
    }
  }
  return worst;
}

template <class Scheme>
Json trace_steps(const Model& model, StateData now, std::int64_t steps) {
  Scheme scheme(model);
  scheme.adopt(now);
  Json trace;
  for (StateData next; now.steps < steps; std::swap(now, next)) {
    const Problem posed = scheme.problem();
    CpuClock clock;
    const StepReport report = scheme.step(now, next);
    double seconds = clock.lap();
    if constexpr (std::is_same_v<Scheme, PrintedStepper>) seconds -= scheme.widening_seconds();
    trace["seconds"].push_back(seconds);
    trace["solve_seconds"].push_back(report.solve_seconds);
    trace["collision_seconds"].push_back(report.collision_seconds);
    trace["penetration"].push_back(report.max_penetration);
    trace["violation"].push_back(speed_violation(model, posed, now, next));
    trace["potential"].push_back(posed.contacts.size());
    trace["active"].push_back(report.contacts);
    trace["sweeps"].push_back(report.iterations);
  }
  return trace;
}

/// The problem of the step that starts with the most contacts under load.
Problem most_loaded(const Model& model, StateData now, std::int64_t steps) {
  Stepper stepper(model);
  stepper.adopt(now);
  StateData chosen = now;
  for (StateData next; now.steps < steps; std::swap(now, next)) {
    stepper.step(now, next);
    if (next.contacts.size() > chosen.contacts.size()) chosen = next;
  }
  stepper.adopt(chosen);
  stepper.pose_problem(chosen, now);
  return stepper.problem();
}

/// J: the function that the relaxed problem minimises, which theorem 3 says never rises.
double objective(const Problem& problem) {
  double sum = 0;
  for (const ContactPair& pair : problem.pairs) {
    for (const Contact& contact : problem.contacts_of(pair)) {
      sum += dot(
          contact.impulse,
          contact_velocity(contact, problem.bodies[pair.a].free, problem.bodies[pair.b].free) +
              contact_velocity(contact, problem.velocities[pair.a], problem.velocities[pair.b]));
    }
  }
  return sum / 2;
}

StepSizes printed_steps(const ContactMobility& block) { return {3 / block.trace, infinity}; }

SweepRule rule_of(SolverSettings settings, const Json& variant) {
  const std::string order = variant.value("sweep", "gauss_seidel");
  settings.sweep = order == "jacobi"      ? SweepOrder::jacobi
                   : order == "symmetric" ? SweepOrder::symmetric
                                          : SweepOrder::gauss_seidel;
  settings.relaxation = variant.value("relaxation", 1.0);
  settings.blend = variant.value("blend", 1.0);
  SweepRule rule = cone_rule(settings, chosen_simd_target());
  if (variant.value("printed", false)) {
    rule.steps = printed_steps;
    rule.share_mass = false;
  }
  return rule;
}

Json trace_sweeps(Problem problem, const SolverSettings& settings, const Json& variant, int count) {
  if (!variant.value("warm_start", false)) {
    for (Contact& contact : problem.contacts) contact.impulse = {};
  }
  IslandFinder finder;
  const std::span<const Island> islands = finder.find(problem);
  double idle = 0;
  for (const Island& island : islands) {
    update_velocities(problem, island);
    idle = std::max(idle, idle_error(problem, island));
  }
  std::vector<std::uint32_t> slots(problem.bodies.size());
  Sweeper<double> sweeper;
  sweeper.load(problem, islands, rule_of(settings, variant), slots);

  Json trace;
  for (int sweep = 0; sweep < count; ++sweep) {
    const std::vector<Contact> before = problem.contacts;
    sweeper.sweep(problem, {.most = 1});
    double change = 0;
    for (std::size_t index = 0; index < before.size(); ++index)
      change += norm_squared(problem.contacts[index].impulse - before[index].impulse);
    double error = 0;
    for (const Island& island : islands) {
      update_velocities(problem, island);
      error = std::max(
          error, velocity_error(problem, island, settings.friction.value_or(FrictionCone::exact)));
    }
    trace["change"].push_back(std::sqrt(change));
    trace["residual"].push_back(error / idle);
    trace["objective"].push_back(objective(problem));
  }
  trace["contacts"] = problem.contacts.size();
  return trace;
}

Json answer(const std::vector<std::string>& words, const Simulation& simulation,
            std::int64_t steps) {
  const Model& model = SimulationInternals::model(simulation);
  const StateData& start = SimulationInternals::state(simulation);
  if (words[0] == "ours") return trace_steps<Stepper>(model, start, steps);
  if (words[0] == "printed") return trace_steps<PrintedStepper>(model, start, steps);
  const Problem problem = most_loaded(model, start, steps);
  Json traces;
  for (const Json& variant : Json::parse(words[3]))
    traces.push_back(trace_sweeps(problem, model.solver, variant, std::stoi(words[2])));
  return traces;
}

}  // namespace
}  // namespace stiction::papers

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (!(words.size() == 2 && (words[0] == "ours" || words[0] == "printed")) &&
      !(words.size() == 4 && words[0] == "sweeps")) {
    fmt::print(stderr, "usage: cone_probe ours|printed SCENE, or sweeps SCENE COUNT VARIANTS\n");
    return 2;
  }
  const stiction::Scene scene = stiction::load_scene(words[1]);
  const stiction::Simulation simulation(scene, {.threads = 1});
  const std::int64_t steps = std::llround(scene.duration / scene.time_step);
  stiction::SimulationInternals::threads(simulation).run([&] {
    fmt::print("{}\n", stiction::papers::answer(words, simulation, steps).dump());
  });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
