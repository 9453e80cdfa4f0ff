// What a Simulation asks of a method. An engine is built from a Model and its initial state, and
// holds only what it can rebuild to the same bits.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Prepares to step from a whole state that is not the last step's `next`.
  virtual void adopt(const StateData& state) = 0;
  /// `now` is the last step's `next`, or the state just adopted. If this throws, `fetch` still
  /// gives `now`.
  virtual StepReport step(const StateData& now, StateData& next) = 0;
  /// Fills in the fields of the last step's `next` that stayed on a device.
  virtual void fetch(StateData& /*state*/) {}
  /// J: of the present state, made whole.
  [[nodiscard]] virtual double energy(const StateData& state) = 0;
  /// The same with no transfer, from an engine that keeps the state on a device.
  [[nodiscard]] virtual std::optional<double> resident_energy() { return std::nullopt; }
  /// Of bodies that start overlapped, and of what the method leaves out. Follows the first `adopt`.
  virtual void warn(const StateData& state, std::vector<std::string>& warnings) = 0;
  /// Follows each step that was taken.
  virtual void warn_of_steps(std::vector<std::string>& /*warnings*/) {}
};

/// Throws Error if the device cannot run the model's method.
[[nodiscard]] std::unique_ptr<Engine> make_engine(const Model& model, const StateData& initial,
                                                  Device device);

}  // namespace stiction
