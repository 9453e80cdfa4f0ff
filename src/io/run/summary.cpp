#include "io/run/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/errors.hpp"
#include "model/method_choice.hpp"
#include "simulation/internals.hpp"
#include "simulation/pair_forces.hpp"

namespace stiction {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uint64_t most_listed_copies = 1000;

/// A JSON object with one member to a line, so that it reads well and greps well.
class Lines {
 public:
  explicit Lines(std::size_t depth) : indent_(depth, ' ') {}

  void add(const std::string& key, const Json& value) { add_text(key, dump(value)); }
  void add_text(const std::string& key, const std::string& value) {
    members_ +=
        fmt::format("{}\n{} {}: {}", members_.empty() ? "" : ",", indent_, dump(key), value);
  }
  [[nodiscard]] std::string text() const {
    return members_.empty() ? "{}" : fmt::format("{{{}\n{}}}", members_, indent_);
  }

 private:
  static std::string dump(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  std::string indent_;
  std::string members_;
};

Json body_json(const BodyState& body) {
  Json json{{"mass", body.mass},
            {"center_of_mass", body.center_of_mass},
            {"orientation", body.orientation},
            {"velocity", body.velocity},
            {"angular_velocity", body.angular_velocity},
            {"contact_force", body.contact_force}};
  if (body.bounds) json["bounds"] = {{"min", body.bounds->min}, {"max", body.bounds->max}};
  if (deforms(body.type)) json.erase("orientation");
  if (body.volume) json["volume"] = *body.volume;
  if (body.inverted) json["inverted"] = *body.inverted;
  if (body.pin_force) json["pin_force"] = *body.pin_force;
  return json;
}

std::string bodies_json(const Simulation& simulation) {
  const StateData& state = SimulationInternals::state(simulation);
  Lines bodies(1);
  for (std::size_t index = 0; index < state.body_count(); ++index) {
    if (state.emitted[state.tags[index].kind] > most_listed_copies) continue;
    const BodyState body = simulation.body(index);
    bodies.add(body.name, body_json(body));
  }
  return bodies.text();
}

/// Each pair is there both ways round. Copies count as one, so the size follows the scene's text.
std::string pairs_json(const Simulation& simulation) {
  const Model& model = SimulationInternals::model(simulation);
  std::vector<Json> partners(model.kinds.size());
  for (const KindForce& force :
       forces_between_kinds(model, SimulationInternals::state(simulation))) {
    const auto add = [&](std::uint32_t on, std::uint32_t from, double sign) {
      partners[on][model.kinds[from].name] = {{"normal", to_array(force.normal * sign)},
                                              {"friction", to_array(force.friction * sign)}};
    };
    add(force.a, force.b, 1);
    add(force.b, force.a, -1);
  }
  Lines pairs(1);
  for (std::size_t kind = 0; kind < partners.size(); ++kind) {
    if (!partners[kind].is_null()) pairs.add(model.kinds[kind].name, partners[kind]);
  }
  return pairs.text();
}

std::string joints_json(const Simulation& simulation) {
  Lines joints(1);
  for (const JointState& joint : simulation.joints()) {
    joints.add(joint.name, {{"position", joint.position},
                            {"velocity", joint.velocity},
                            {"force", joint.force},
                            {"torque", joint.torque},
                            {"effort", joint.effort}});
  }
  return joints.text();
}

std::string sinks_json(const Simulation& simulation) {
  Lines sinks(1);
  for (const SinkState& sink : simulation.sinks()) {
    sinks.add(sink.name, {{"count", sink.count}, {"mass", sink.mass}});
  }
  return sinks.text();
}

template <class Totals, class Visit>
void for_each_total(Totals& totals, const Visit& visit) {
  visit("frames", totals.frames);
  visit("unconverged_steps", totals.unconverged_steps);
  visit("first_unconverged_time", totals.first_unconverged_time);
  visit("max_residual", totals.max_residual);
  visit("max_penetration", totals.max_penetration);
  visit("max_contacts", totals.max_contacts);
  visit("iterations", totals.iterations);
  visit("initial_energy", totals.initial_energy);
  visit("velocity_error", totals.velocity_error);
  visit("total_seconds", totals.total_seconds);
  visit("collision_seconds", totals.collision_seconds);
  visit("solve_seconds", totals.solve_seconds);
  visit("output_seconds", totals.output_seconds);
}

}  // namespace

std::int64_t planned_steps(const Scene& scene) {
  const double steps = std::round(scene.duration / scene.time_step);
  if (!(steps >= 0 && steps < 1e15)) {
    refuse("{}: a duration of {} s is {:g} steps of {} s. Shorten duration or raise time_step.",
           scene.origin, scene.duration, steps, scene.time_step);
  }
  return static_cast<std::int64_t>(steps);
}

void RunTotals::add(const Simulation& simulation, const StepReport& report) {
  steps = simulation.steps();
  time = simulation.time();
  bodies = simulation.body_count();
  if (!report.converged && unconverged_steps++ == 0) first_unconverged_time = time;
  max_residual = std::max(max_residual, report.residual);
  max_penetration = std::max(max_penetration, report.max_penetration);
  max_contacts = std::max(max_contacts, report.contacts);
  iterations += report.iterations;
  collision_seconds += report.collision_seconds;
  solve_seconds += report.solve_seconds;
  velocity_error = report.velocity_error;
}

std::string totals_json(const RunTotals& totals) {
  Json json;
  for_each_total(totals, [&](const char* key, auto value) { json[key] = value; });
  return json.dump();
}

void read_totals(const std::string& text, RunTotals& totals) {
  const Json json = Json::parse(text, nullptr, false);
  for_each_total(totals, [&](const char* key, auto& value) {
    if (json.contains(key) && json[key].is_number()) json[key].get_to(value);
  });
}

std::string summary_json(const Simulation& simulation, const RunTotals& totals) {
  Lines summary(0);
  summary.add("method", method_name(simulation.method()));
  summary.add("steps", totals.steps);
  summary.add("time", totals.time);
  summary.add("seconds", {{"total", totals.total_seconds},
                          {"collision", totals.collision_seconds},
                          {"solve", totals.solve_seconds},
                          {"output", totals.output_seconds},
                          {"setup", totals.setup_seconds}});
  summary.add("iterations", totals.iterations);
  summary.add("unconverged_steps", totals.unconverged_steps);
  summary.add("max_residual", totals.max_residual);
  summary.add("max_penetration", totals.max_penetration);
  summary.add("max_contacts", totals.max_contacts);
  summary.add("energy", {{"initial", totals.initial_energy}, {"final", simulation.energy()}});
  summary.add_text("bodies", bodies_json(simulation));
  summary.add_text("pairs", pairs_json(simulation));
  summary.add_text("joints", joints_json(simulation));
  summary.add_text("sinks", sinks_json(simulation));
  return summary.text() + "\n";
}

}  // namespace stiction
