// One step of spheres among fixed and kinematic bodies, as kernels. It follows Stepper stage by
// stage. Only a state's tags and counters are kept up to date on the host.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "dynamics/grains/census.hpp"
#include "dynamics/grains/finder.hpp"
#include "dynamics/grains/motion.hpp"
#include "simulation/engine.hpp"
#include "solvers/cone/grain_sweeps.hpp"

namespace stiction {

/// Throws Error, with the reason, if the model is not one of grains.
[[nodiscard]] std::unique_ptr<Engine> make_grain_stepper(const Model& model, Backend backend);

class GrainStepper final : public Engine {
 public:
  GrainStepper(const Model& model, Backend backend);

  void adopt(const StateData& state) override;
  StepReport step(const StateData& now, StateData& next) override;
  void fetch(StateData& state) override;
  [[nodiscard]] double energy(const StateData& state) override;
  [[nodiscard]] std::optional<double> resident_energy() override;
  void warn(const StateData& state, std::vector<std::string>& warnings) override;

  [[nodiscard]] const Traffic& traffic() const { return executor_.traffic(); }

 private:
  /// Finds the contacts of the step from `state`, and returns the deepest overlap.
  double look_ahead(const grains::GrainState& state);
  void arrange(const StateData& now);
  grains::SweepOutcome solve(const grains::ProblemView& view, double share);
  void solve_motion(const StateData& now);
  void solve_bounces();
  /// Reports a solve. The last one of a step counts.
  void note(const grains::SweepOutcome& outcome);
  void part_overlaps();

  // In grain_population.cpp.
  void carry_over(const StateData& now, StateData& next);
  void append(const StateData& from, std::size_t first, grains::GrainState& to);
  void drain(StateData& next);
  void emit(StateData& next);

  const Model& model_;
  Executor executor_;
  grains::SweepOptions options_;
  grains::StepRules rules_;
  grains::GrainState now_;
  grains::GrainState next_;  ///< A step writes here, so that one that fails leaves `now_` alone.
  grains::Obstacles obstacles_;
  grains::GrainProblem problem_;
  grains::GrainFinder finder_;
  grains::Census census_;
  Buffer<grains::GrainKind> kinds_;
  Buffer<SetLoad> set_loads_;
  Buffer<ContactLaw> smooth_laws_;  ///< With no friction.
  Buffer<grains::Mover> unbounced_;
  std::vector<Aabb> boxes_;
  std::vector<grains::GrainBody> described_;
  StateData nearby_;          ///< What emitters need to see.
  bool tags_changed_ = true;  ///< The host's two states may differ in their tags.

  Stopwatch stopwatch_;
  StepReport report_;
};

}  // namespace stiction
