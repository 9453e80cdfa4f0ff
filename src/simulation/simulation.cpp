#include "stiction/simulation.hpp"

#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "exec/parallel.hpp"
#include "model/build.hpp"
#include "model/population.hpp"
#include "simulation/internals.hpp"
#include "simulation/observe.hpp"
#include "simulation/soft_stepper.hpp"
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
      : model(std::move(world.model)),
        state(std::move(world.state)),
        threads(thread_limit),
        stepper(model) {}

  /// Lends the stepper, ready for the present state, to work that leaves it otherwise.
  template <class Work>
  void use_stepper(const Work& work) {
    threads.run([&] {
      if (!std::exchange(stepper_is_ready, false)) stepper.look_ahead(state);
      work();
    });
  }

  Model model;
  StateData state;
  StateData next;  ///< A step writes here, so that one that fails leaves `state` as it was.
  Threads threads;
  Stepper stepper;
  bool stepper_is_ready = false;
  std::optional<SoftStepper> soft_stepper;  ///< In place of `stepper`.
};

State::State(std::shared_ptr<const StateData> data) : data_(std::move(data)) {}

std::uint64_t State::hash() const { return hash_state(*data_); }

Simulation::Simulation(const Scene& scene, const SimulationOptions& options)
    : implementation_(
          std::make_unique<Implementation>(build_world(scene), checked_threads(options.threads))) {
  Implementation& self = *implementation_;
  if (!self.model.soft_bodies.empty()) {
    self.threads.run(
        [&] { self.soft_stepper.emplace(self.model).warn(self.state, self.model.warnings); });
    return;
  }
  self.use_stepper([&] {
    warn_of_overlaps(self.model, self.state, self.stepper.problem(), self.model.warnings);
  });
  self.stepper_is_ready = true;
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

StepReport Simulation::step() {
  Implementation& self = *implementation_;
  StepReport report;
  if (self.soft_stepper) {
    self.threads.run([&] { report = self.soft_stepper->step(self.state, self.next); });
  } else {
    self.use_stepper([&] { report = self.stepper.step(self.state, self.next); });
  }
  std::swap(self.state, self.next);
  self.stepper_is_ready = true;
  return report;
}

double Simulation::time() const {
  return static_cast<double>(steps()) * implementation_->model.time_step;
}

std::int64_t Simulation::steps() const { return implementation_->state.steps; }

Method Simulation::method() const {
  if (implementation_->soft_stepper) return Method::quasi_newton;
  return implementation_->model.solver.method == Method::cone ? Method::cone : Method::prox;
}

const std::vector<std::string>& Simulation::warnings() const {
  return implementation_->model.warnings;
}

std::size_t Simulation::body_count() const { return implementation_->state.body_count(); }

BodyState Simulation::body(std::size_t index) const {
  if (index >= body_count()) refuse("there is no body {}: the count is {}.", index, body_count());
  return observe_body(implementation_->model, implementation_->state, index);
}

BodyState Simulation::body(std::string_view name) const {
  const std::optional<std::uint32_t> index =
      find_body(implementation_->model, implementation_->state, name);
  if (!index) refuse(R"(there is no body "{}". Check the name, and whether a sink took it.)", name);
  return body(std::size_t{*index});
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
  self.threads.run([&] {
    energy = self.soft_stepper ? self.soft_stepper->energy(self.state)
                               : total_energy(self.model, self.state);
  });
  return energy;
}

State Simulation::save_state() const {
  return State(std::make_shared<const StateData>(implementation_->state));
}

void Simulation::restore_state(const State& state) {
  Implementation& self = *implementation_;
  if (!fits(self.model, self.state, *state.data_))
    refuse("this state was saved from another scene.");
  self.next = *state.data_;
  std::swap(self.state, self.next);
  self.stepper_is_ready = false;
}

const Model& SimulationInternals::model(const Simulation& simulation) {
  return simulation.implementation_->model;
}

const StateData& SimulationInternals::state(const Simulation& simulation) {
  return simulation.implementation_->state;
}

Problem SimulationInternals::next_problem(Simulation& simulation) {
  Simulation::Implementation& self = *simulation.implementation_;
  if (self.soft_stepper) refuse("only scenes of rigid bodies pose a contact problem.");
  self.use_stepper([&] { self.stepper.pose_problem(self.state, self.next); });
  return self.stepper.problem();
}

double SimulationInternals::sweep_seconds(const Simulation& simulation) {
  return simulation.implementation_->stepper.sweep_seconds();
}

}  // namespace stiction
