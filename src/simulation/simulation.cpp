#include "stiction/simulation.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"
#include "simulation/device.hpp"
#include "simulation/engine.hpp"
#include "simulation/internals.hpp"
#include "simulation/observe.hpp"
#include "simulation/pair_forces.hpp"
#include "simulation/stepper.hpp"

namespace stiction {
namespace {

int checked_threads(int threads) {
  constexpr int most_threads = 1024;
  if (threads < 0 || threads > most_threads) {
    refuse("cannot run on {} threads. Give 1 to {}, or 0 for every core.", threads, most_threads);
  }
  return threads;
}

bool fits(const Model& model, const StateData& present, const StateData& state) {
  const std::size_t vertices = present.vertex_positions.size();
  return state.emitted.size() == model.kinds.size() && state.joints.size() == model.joints.size() &&
         state.sinks.size() == model.sinks.size() && state.vertex_positions.size() == vertices &&
         (vertices == 0 || state.body_count() == present.body_count()) &&
         (state.contact_torques.empty() || has_turning_friction(model.laws));
}

}  // namespace

struct Simulation::Implementation {
  Implementation(World world, int thread_limit)
      : model(std::move(world.model)), state(std::move(world.state)), threads(thread_limit) {}

  /// The state, with whatever the engine had left on a device.
  StateData& whole_state() {
    if (!std::exchange(state_is_whole, true)) threads.run([&] { engine->fetch(state); });
    return state;
  }

  /// Lends the engine, ready for the present state, to work that leaves it otherwise.
  template <class Work>
  void use_engine(const Work& work) {
    threads.run([&] {
      if (!std::exchange(engine_is_ready, false)) engine->adopt(whole_state());
      work();
    });
  }

  Stepper& rigid_stepper() const {
    auto* const stepper = dynamic_cast<Stepper*>(engine.get());
    if (stepper == nullptr)
      refuse("only `cone`, `prox` and `auto` on rigid bodies pose a contact problem.");
    return *stepper;
  }

  Model model;
  StateData state;
  StateData next;  ///< A step writes here, so that one that fails leaves `state` as it was.
  Threads threads;
  std::unique_ptr<Engine> engine;
  bool engine_is_ready = false;
  bool state_is_whole = true;
};

State::State(std::shared_ptr<const StateData> data, std::uint64_t layout)
    : data_(std::move(data)), layout_(layout) {}

std::uint64_t State::hash() const { return hash_state(*data_); }

Simulation::Simulation(const Scene& scene, const SimulationOptions& options)
    : implementation_(
          std::make_unique<Implementation>(build_world(scene), checked_threads(options.threads))) {
  Implementation& self = *implementation_;
  self.threads.run([&] { self.engine = make_engine(self.model, self.state, options.device); });
  warn_of_stand_in(options.device, self.model.warnings);
  self.use_engine([&] { self.engine->warn(self.state, self.model.warnings); });
  self.engine_is_ready = true;
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

StepReport Simulation::step() {
  Implementation& self = *implementation_;
  StepReport report;
  copy_controls(self.state, self.next);
  self.use_engine([&] { report = self.engine->step(self.state, self.next); });
  std::swap(self.state, self.next);
  self.engine_is_ready = true;
  self.state_is_whole = false;
  return report;
}

double Simulation::time() const {
  return static_cast<double>(steps()) * implementation_->model.time_step;
}

std::int64_t Simulation::steps() const { return implementation_->state.steps; }

Method Simulation::method() const {
  const Method method = implementation_->model.solver.method;
  return method == Method::automatic ? Method::prox : method;
}

const std::vector<std::string>& Simulation::warnings() const {
  return implementation_->model.warnings;
}

std::size_t Simulation::body_count() const { return implementation_->state.body_count(); }

BodyState Simulation::body(std::size_t index) const {
  if (index >= body_count()) refuse("there is no body {}: the count is {}.", index, body_count());
  return observe_body(implementation_->model, implementation_->whole_state(), index);
}

BodyState Simulation::body(std::string_view name) const {
  const std::optional<std::uint32_t> index =
      find_body(implementation_->model, implementation_->state, name);
  if (!index) refuse(R"(there is no body "{}". Check the name, and whether a sink took it.)", name);
  return body(std::size_t{*index});
}

PairForce Simulation::contact_force(std::string_view a, std::string_view b) const {
  return force_between(implementation_->model, implementation_->whole_state(), a, b);
}

std::vector<JointState> Simulation::joints() const {
  return observe_joints(implementation_->model, implementation_->state);
}

std::vector<SinkState> Simulation::sinks() const {
  return observe_sinks(implementation_->model, implementation_->state);
}

double Simulation::energy() const {
  double energy = 0;
  Implementation& self = *implementation_;
  const StateData& state = self.whole_state();
  self.threads.run([&] { energy = self.engine->energy(state); });
  return energy;
}

State Simulation::save_state() const {
  return State(std::make_shared<const StateData>(implementation_->whole_state()), 0);
}

void Simulation::restore_state(const State& state) {
  Implementation& self = *implementation_;
  if (!fits(self.model, self.whole_state(), *state.data_))
    refuse("this state was saved from another scene.");
  self.next = *state.data_;
  std::swap(self.state, self.next);
  self.engine_is_ready = false;
}

const Model& SimulationInternals::model(const Simulation& simulation) {
  return simulation.implementation_->model;
}

const StateData& SimulationInternals::state(const Simulation& simulation) {
  return simulation.implementation_->whole_state();
}

Problem SimulationInternals::next_problem(Simulation& simulation) {
  Simulation::Implementation& self = *simulation.implementation_;
  Stepper& stepper = self.rigid_stepper();
  self.use_engine([&] { stepper.pose_problem(self.state, self.next); });
  return stepper.problem();
}

double SimulationInternals::sweep_seconds(const Simulation& simulation) {
  auto* const stepper = dynamic_cast<Stepper*>(simulation.implementation_->engine.get());
  return stepper != nullptr ? stepper->sweep_seconds() : 0;
}

}  // namespace stiction
