#include "stiction/simulation.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"
#include "model/state_check.hpp"
#include "simulation/device.hpp"
#include "simulation/engine.hpp"
#include "simulation/internals.hpp"
#include "simulation/memory_need.hpp"
#include "simulation/observe.hpp"
#include "simulation/pair_forces.hpp"
#include "simulation/saved_state.hpp"
#include "simulation/set_controls.hpp"
#include "simulation/stepper.hpp"

namespace stiction {

int checked_threads(int threads) {
  constexpr int most_threads = 1024;
  if (threads < 0 || threads > most_threads) {
    refuse("cannot run on {} threads. Give 1 to {}, or 0 for every core.", threads, most_threads);
  }
  return threads;
}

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

  /// No engine need know of `until`: each adopts the state that is left.
  void take_away_expired() {
    if (!std::binary_search(expiries.begin(), expiries.end(), static_cast<double>(state.steps)))
      return;
    remove_expired(model, whole_state());
    engine_is_ready = false;
  }

  Stepper& rigid_stepper() const {
    auto* const stepper = dynamic_cast<Stepper*>(engine.get());
    if (stepper == nullptr)
      refuse("only `cone`, `prox` and `auto` on rigid bodies pose a contact problem.");
    return *stepper;
  }

  Model model;
  StateData state;
  std::uint64_t layout = layout_of(model, state);
  std::vector<double> expiries = expiry_steps(model);
  StateData next;  ///< A step writes here, so that one that fails leaves `state` as it was.
  Threads threads;
  std::unique_ptr<Engine> engine;
  double velocity_error = 0;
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
  if (options.device == Device::cpu) {
    check_memory(scene, self.model, self.state, self.model.warnings);
  }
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
  self.velocity_error = report.velocity_error;
  self.engine->warn_of_steps(self.model.warnings);
  self.take_away_expired();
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
  return body(std::size_t{body_index(implementation_->model, implementation_->state, name)});
}

PairForce Simulation::contact_force(std::string_view on, std::string_view by) const {
  return force_between(implementation_->model, implementation_->whole_state(), on, by);
}

std::vector<JointState> Simulation::joints() const {
  return observe_joints(implementation_->model, implementation_->state);
}

std::vector<SinkState> Simulation::sinks() const {
  return observe_sinks(implementation_->model, implementation_->state);
}

double Simulation::energy() const {
  std::optional<double> energy;
  Implementation& self = *implementation_;
  if (self.engine_is_ready) self.threads.run([&] { energy = self.engine->resident_energy(); });
  if (energy) return *energy;
  const StateData& state = self.whole_state();
  self.threads.run([&] { energy = self.engine->energy(state); });
  return energy.value_or(0);
}

std::vector<MotorState> Simulation::motors() const {
  return observe_motors(implementation_->model, implementation_->state);
}

Vector3 Simulation::gravity() const {
  return to_array(gravity_of(implementation_->model, implementation_->state));
}

// An engine looks ahead for contacts with gravity and the bodies' velocities, so a change of either
// has it adopt the state again. It reads the other controls only within a step.
void Simulation::set_gravity(const Vector3& gravity) {
  Implementation& self = *implementation_;
  if (command_gravity(self.model, gravity, self.state)) self.engine_is_ready = false;
}

void Simulation::move_body(std::string_view body, const Move& move) {
  Implementation& self = *implementation_;
  command_body(self.model, body, move, self.whole_state());
  self.engine_is_ready = false;
}

void Simulation::set_load(std::string_view body, const Vector3& force, const Vector3& torque) {
  command_load(implementation_->model, body, force, torque, implementation_->state);
}

void Simulation::set_motor(std::string_view joint, const MotorTarget& target) {
  command_motor(implementation_->model, joint, target, implementation_->state);
}

void Simulation::move_pin(std::string_view body, std::size_t pin, const Move& move) {
  command_pin(implementation_->model, body, pin, move, implementation_->state);
}

State Simulation::save_state() const {
  return {std::make_shared<const StateData>(implementation_->whole_state()),
          implementation_->layout};
}

void Simulation::restore_state(const State& state) {
  Implementation& self = *implementation_;
  if (state.layout_ != self.layout) {
    refuse(
        "this state was saved from another scene, whose bodies, joints, sinks, time step or method "
        "differ.");
  }
  check_state(self.model, *state.data_);
  self.next = *state.data_;
  if (!has_turning_friction(self.model.laws)) self.next.contact_torques.clear();
  self.state_is_whole = true;
  self.velocity_error = 0;
  std::swap(self.state, self.next);
  self.engine_is_ready = false;
}

const Model& SimulationInternals::model(const Simulation& simulation) {
  return simulation.implementation_->model;
}

const StateData& SimulationInternals::state(const Simulation& simulation) {
  return simulation.implementation_->whole_state();
}

double SimulationInternals::velocity_error(const Simulation& simulation) {
  return simulation.implementation_->velocity_error;
}

std::uint64_t SimulationInternals::layout(const Simulation& simulation) {
  return simulation.implementation_->layout;
}

Threads& SimulationInternals::threads(const Simulation& simulation) {
  return simulation.implementation_->threads;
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
