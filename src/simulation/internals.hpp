// What io/ may see of a Simulation.
#pragma once

#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

class Threads;

/// Refuses a count that is out of range.
int checked_threads(int threads);

struct SimulationInternals {
  [[nodiscard]] static const Model& model(const Simulation& simulation);
  [[nodiscard]] static const StateData& state(const Simulation& simulation);
  /// m/s: of the step that led to the state, or zero if that was restored.
  [[nodiscard]] static double velocity_error(const Simulation& simulation);
  /// See saved_state.hpp.
  [[nodiscard]] static std::uint64_t layout(const Simulation& simulation);
  [[nodiscard]] static Threads& threads(const Simulation& simulation);
  /// The problem that the next step would solve first, with its warm start.
  [[nodiscard]] static Problem next_problem(Simulation& simulation);
  /// The time spent so far in sweeps alone, summed over the threads.
  [[nodiscard]] static double sweep_seconds(const Simulation& simulation);
};

}  // namespace stiction
