// One step of rigid bodies, joints, soft solids and cloth by the conjugate residual method
// (Verschoor and Jalba, Algorithm 1). It holds only what it can rebuild to the same bits.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/stopwatch.hpp"
#include "simulation/engine.hpp"
#include "solvers/conjugate_residual/contact_set.hpp"
#include "solvers/conjugate_residual/rigid_part.hpp"
#include "solvers/conjugate_residual/soft_part.hpp"
#include "solvers/conjugate_residual/solver.hpp"

namespace stiction {

class ConjugateStepper : public Engine {
 public:
  ConjugateStepper(const Model& model, const StateData& initial);

  void adopt(const StateData& /*state*/) override {}
  /// Throws Error if the state stops being finite.
  StepReport step(const StateData& now, StateData& next) override;
  [[nodiscard]] double energy(const StateData& state) override;
  void warn(const StateData& state, std::vector<std::string>& warnings) override;

  void set_study(conjugate_residual::Study study) { solver_.set_study(std::move(study)); }

 private:
  /// What the geometry makes of the latest velocities.
  struct Verdict {
    bool arrived = true;   ///< A free path leads to them.
    bool settled = true;   ///< And every gap is within its tolerance.
    bool changed = false;  ///< The system is no longer the one that was solved.
  };

  void begin(const StateData& now, StateData& next);
  /// Writes where these velocities lead into `next`, and makes that the path's trial.
  void place(const StateData& now, Reads<Vec3> slots, double share, StateData& next);
  /// Returns whether the result meets the step's own tolerance.
  bool solve(bool roughly, int round);
  Verdict review(const StateData& now, const StateData& trial, int round, bool solved);
  /// Ends the step short of its trial, at positions that cross nothing.
  void retreat(const StateData& now, StateData& next);
  void finish(const StateData& now, StateData& next);

  const Model& model_;
  Executor executor_;
  SceneSurface surface_;
  conjugate_residual::System system_;
  conjugate_residual::SoftPart soft_;
  conjugate_residual::RigidPart rigid_;
  conjugate_residual::SafePath path_;
  conjugate_residual::ContactSet contacts_;
  conjugate_residual::Solver solver_;
  std::vector<Vec3> initial_positions_;
  std::vector<Vec3> positions_;
  double scale_ = 0;  ///< m/s: the residual is the velocity error over this.
  int budget_ = 0;    ///< Iterations for the next solve.
  int blocked_rounds_ = 0;
  Stopwatch stopwatch_;
  StepReport report_;
};

}  // namespace stiction
