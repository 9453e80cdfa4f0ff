// PCG keeps momentum only to its tolerance. Elasticity does not resist a translation, so for a soft
// body that nothing holds or touches, that part of a Newton step is known exactly.
#pragma once

#include "solvers/augmented_lagrangian/newton_system.hpp"

namespace stiction::lagrangian {

/// Sums over a run of nodes.
struct Drift {
  Vec3 moment;  ///< kg m: what the step lacks.
  double mass = 0;
  bool tied = false;
};

class MomentumKeeper {
 public:
  MomentumKeeper(Executor& executor, const Nodes& nodes);

  /// Translates each free body's part of `step`, which solves `system` roughly.
  void correct(const NewtonSystem& system, Writes<Vec3> step);

 private:
  Executor& executor_;
  const Nodes& nodes_;
  Buffer<Drift> drifts_;
  Buffer<Vec3> corrections_;  ///< For each run.
};

}  // namespace stiction::lagrangian
