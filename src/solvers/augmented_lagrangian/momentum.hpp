// PCG keeps momentum only to its tolerance. Elasticity and joints do not resist a translation, so
// for a soft body or a mechanism that nothing holds or touches, that part of a Newton step is known
// exactly.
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

  /// Finds the groups of rigid bodies that joints tie to each other, and to nothing else.
  void set_mechanisms(const Problem& problem);
  /// Translates each free body's part of `step`, which solves `system` roughly.
  void correct(const NewtonSystem& system, Writes<Vec3> step);

 private:
  Executor& executor_;
  const Nodes& nodes_;
  Buffer<Drift> drifts_;
  Buffer<Vec3> corrections_;     ///< For each run.
  Buffer<NodeRun> mechanisms_;   ///< Into `links_`.
  Buffer<std::uint32_t> links_;  ///< The node that shifts each of their bodies.
};

}  // namespace stiction::lagrangian
