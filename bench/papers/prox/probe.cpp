// Steps a scene, and solves some of its contact problems again from no impulses, sweep by sweep.
//   prox_probe SCENE STEPS EVERY COPIES VARIANT...
// Each contact is given COPIES times. A variant is engine or printed, then a strategy, then an
// order: printed/local/jacobi. For each it prints a list of solves, as JSON. All stop by the
// paper's test.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "dynamics/friction_frame.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/residual.hpp"
#include "dynamics/sweep/sweeper.hpp"
#include "printed.hpp"
#include "simulation/effort.hpp"
#include "simulation/internals.hpp"
#include "solvers/prox/prox.hpp"
#include "stiction/simulation.hpp"

namespace stiction {
namespace {

// Section 5.
constexpr int most_sweeps = 1000;
constexpr double threshold = 1e-3;

struct Variant {
  bool printed = false;
  RFactor strategy = RFactor::local;
  SweepOrder order = SweepOrder::gauss_seidel;
};

std::map<std::string, Variant> all_variants() {
  const std::map<std::string, RFactor> strategies{
      {"local", RFactor::local}, {"global", RFactor::global}, {"blocked", RFactor::blocked}};
  const std::map<std::string, SweepOrder> orders{{"gauss_seidel", SweepOrder::gauss_seidel},
                                                 {"jacobi", SweepOrder::jacobi}};
  std::map<std::string, Variant> variants;
  for (const auto& strategy : strategies) {
    for (const auto& order : orders) {
      const std::string name = strategy.first + "/" + order.first;
      variants["engine/" + name] = {false, strategy.second, order.second};
      variants["printed/" + name] = {true, strategy.second, order.second};
    }
  }
  return variants;
}

/// A step's problem with its impulses cleared. As in the paper, its islands are solved as one.
struct Posed {
  Problem problem;
  std::span<const Island> islands;
  double idle_error = 0;
  bool bulk = false;
};

/// The engine's sweeps, seen one at a time.
class EngineProx {
 public:
  EngineProx(const Posed& posed, const Variant& variant)
      : kept_(posed.problem), trial_(posed.problem), slots_(kept_.bodies.size()) {
    SweepRule rule =
        prox_rule({.method = Method::prox, .sweep = variant.order, .r_factor = variant.strategy},
                  chosen_simd_target());
    if (posed.bulk) rule.options.patches = false;
    sweeper_.load(trial_, posed.islands, rule, slots_);
  }

  bool sweep() {
    // The sweeper gives an infinite change to a sweep that it undoes, so any other is calm.
    if (!sweeper_.sweep(trial_, {.most = 1, .calm = infinity}).calm) return false;
    change_ = 0;
    for (const ContactPair& pair : kept_.pairs) {
      for (std::uint32_t index = pair.first; index < pair.first + pair.count; ++index)
        change_ = std::max(change_, keep(pair, index));
    }
    return true;
  }

  [[nodiscard]] double change() const { return change_; }

  void write_impulses(Problem& problem) const {
    problem.contacts = kept_.contacts;
    problem.torques = kept_.torques;
  }

 private:
  /// Returns the largest change of the contact's four rows.
  double keep(const ContactPair& pair, std::uint32_t index) {
    Contact& contact = kept_.contacts[index];
    const Vec3 step = trial_.contacts[index].impulse - contact.impulse;
    contact.impulse = trial_.contacts[index].impulse;
    double spin = 0;
    if (!kept_.torques.empty()) {
      spin = std::abs(dot(trial_.torques[index] - kept_.torques[index], contact.normal));
      kept_.torques[index] = trial_.torques[index];
    }
    if (step == Vec3{}) return spin;
    const Vec3 axis = friction_frame(kept_, pair, contact.normal).axis;
    return std::max({spin, std::abs(dot(step, contact.normal)), std::abs(dot(step, axis)),
                     std::abs(dot(step, cross(contact.normal, axis)))});
  }

  Problem kept_;
  Problem trial_;
  std::vector<std::uint32_t> slots_;
  Sweeper<double> sweeper_;
  double change_ = infinity;
};

template <class Solver>
double residual(const Solver& solver, const Posed& posed, Problem& scratch) {
  solver.write_impulses(scratch);
  double error = 0;
  for (const Island& island : posed.islands) {
    update_velocities(scratch, island);
    error = std::max(error, velocity_error(scratch, island));
  }
  return error / posed.idle_error;
}

/// The residual costs several sweeps, so it is taken after 1, 2, 4, ... of them, and at the end.
template <class Solver>
nlohmann::json solve(Solver solver, const Posed& posed) {
  Problem scratch = posed.problem;
  std::vector<double> changes;
  std::vector<double> residuals;
  int undone = 0;
  int stalls = 0;
  std::string end;
  for (int sweep = 1; end.empty(); ++sweep) {
    const double before = solver.change();
    if (!solver.sweep()) {
      ++undone;
    } else if (solver.change() < threshold) {
      end = "absolute";
    } else {
      // The paper does not define its relative test. One sweep alone can pass this by chance.
      stalls = std::abs(before - solver.change()) < threshold * before ? stalls + 1 : 0;
      if (stalls == 2) end = "relative";
    }
    if (end.empty() && sweep == most_sweeps) end = "limit";
    changes.push_back(solver.change());
    if (!end.empty() || sweep == 1 << residuals.size())
      residuals.push_back(residual(solver, posed, scratch));
  }
  return {{"changes", changes},
          {"residuals", residuals},
          {"undone", undone},
          {"end", end},
          {"contacts", posed.problem.contacts.size()}};
}

/// Leaves the solution's velocities as they are, and makes its impulses more redundant.
void repeat_contacts(Problem& problem, int copies) {
  std::vector<Contact> contacts;
  for (ContactPair& pair : problem.pairs) {
    const auto first = static_cast<std::uint32_t>(contacts.size());
    const std::span<const Contact> points = problem.contacts_of(pair);
    for (int copy = 0; copy < copies; ++copy)
      contacts.insert(contacts.end(), points.begin(), points.end());
    pair.first = first;
    pair.count *= copies;
  }
  problem.contacts = std::move(contacts);
  if (!problem.torques.empty()) problem.torques.resize(problem.contacts.size());
}

Posed pose(Simulation& simulation, double time_step, int copies, IslandFinder& finder) {
  Posed posed{SimulationInternals::next_problem(simulation), {}};
  Problem& problem = posed.problem;
  const Vector3 gravity = simulation.gravity();
  const double fall_speed = std::hypot(gravity[0], gravity[1], gravity[2]) * time_step;
  posed.islands = finder.find(problem);
  for (const Island& island : posed.islands) {
    posed.bulk = posed.bulk || is_bulk(problem, island, 3 * fall_speed);
    posed.idle_error = std::max(posed.idle_error, idle_error(problem, island));
  }
  repeat_contacts(problem, copies);
  for (Contact& contact : problem.contacts) contact.impulse = {};
  std::fill(problem.torques.begin(), problem.torques.end(), Vec3{});
  for (const Island& island : posed.islands) update_velocities(problem, island);
  return posed;
}

nlohmann::json study(const Scene& scene, int steps, int every, int copies,
                     const std::map<std::string, Variant>& variants) {
  Simulation simulation(scene, {.threads = 1});
  IslandFinder finder;
  nlohmann::json solves;
  for (const auto& entry : variants) solves[entry.first] = nlohmann::json::array();
  for (int step = 1; step <= steps; ++step) {
    simulation.step();
    if (step % every != 0) continue;
    const Posed posed = pose(simulation, scene.time_step, copies, finder);
    if (posed.idle_error == 0) continue;
    for (const auto& [name, variant] : variants) {
      solves[name].push_back(
          variant.printed
              ? solve(PrintedProx(posed.problem, variant.strategy, variant.order), posed)
              : solve(EngineProx(posed, variant), posed));
    }
  }
  return solves;
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto known = stiction::all_variants();
  if (words.size() < 5 || std::stoi(words[2]) < 1 || std::stoi(words[3]) < 1 ||
      !std::all_of(words.begin() + 4, words.end(),
                   [&](const std::string& word) { return known.contains(word); })) {
    fmt::print(stderr,
               "usage: prox_probe SCENE STEPS EVERY COPIES "
               "engine|printed/local|global|blocked/gauss_seidel|jacobi...\n");
    return 2;
  }
  std::map<std::string, stiction::Variant> chosen;
  for (auto word = words.begin() + 4; word != words.end(); ++word) chosen[*word] = known.at(*word);
  const stiction::Scene scene = stiction::load_scene(words[0]);
  fmt::print("{}\n", stiction::study(scene, std::stoi(words[1]), std::stoi(words[2]),
                                     std::stoi(words[3]), chosen)
                         .dump());
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
