// A step of the augmented-Lagrangian method as a transaction: tried whole, then in parts, and
// otherwise left untaken.
#pragma once

#include <optional>

#include "simulation/engine.hpp"
#include "simulation/pinch_log.hpp"
#include "solvers/augmented_lagrangian/solver.hpp"

namespace stiction {

class LagrangianEngine : public Engine {
 public:
  LagrangianEngine(const Model& model, const StateData& initial, Backend backend,
                   const lagrangian::Study& study = {});

  void adopt(const StateData& state) override;
  StepReport step(const StateData& now, StateData& next) override;
  void fetch(StateData& state) override;
  [[nodiscard]] double energy(const StateData& state) override;
  [[nodiscard]] std::optional<double> resident_energy() override;
  void warn(const StateData& state, std::vector<std::string>& warnings) override;
  void warn_of_steps(std::vector<std::string>& warnings) override { pinches_.warn(warnings); }

  [[nodiscard]] const Executor& executor() const { return executor_; }
  /// What `step` falls back on. It is public for tests, since no small scene is sure to need it.
  lagrangian::Attempt attempt_in_parts(int parts, const StateData& now, StateData& next);

 private:
  lagrangian::Attempt attempt(const Model& model, const StateData& now, StateData& next);
  /// Follows an attempt that failed. If kinematic bodies pinch cloth, takes the step without them.
  bool hold_back(lagrangian::Attempt& last, const StateData& now, StateData& next);
  void note_animation_lag(const StateData& next);
  [[noreturn]] void give_up(const lagrangian::Attempt& last, const StateData& now) const;
  void change_population(StateData& next);
  void note_energy(const StateData& state);

  const Model& model_;
  Executor executor_;
  lagrangian::Solver solver_;
  std::optional<Model> finer_;  ///< The model with a shorter step, once one has been needed.
  PinchLog pinches_;
  bool host_is_current_ = true;
  Vec3 gravity_;  ///< These two are of the present state.
  double rigid_energy_ = 0;
};

}  // namespace stiction
