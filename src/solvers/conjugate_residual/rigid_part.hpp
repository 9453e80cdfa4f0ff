// The share of a System that comes from bodies that do not deform, and from their joints. It rests
// on the rigid methods' own free motion and joint rows, so those mean the same here.
#pragma once

#include <cstdint>
#include <vector>

#include "dynamics/joint_rows.hpp"
#include "dynamics/problem.hpp"
#include "solvers/conjugate_residual/system.hpp"

namespace stiction::conjugate_residual {

class RigidPart {
 public:
  RigidPart(const Model& model, System& system)
      : model_(model), system_(system), joints_(model, JointRows::LoopStress::unbounded) {}

  /// Fills the bodies' slots, and makes the joints' rows the system's first. The kinematic bodies
  /// of `next` are where the step should take them. Returns the change of velocity in m/s that
  /// errors are measured against.
  double begin_step(const StateData& now, const StateData& next);

  /// Moves rigid bodies at the slots' velocities, and kinematic ones `share` of their way.
  void place(const StateData& now, Reads<Vec3> slots, double share, StateData& next) const;
  /// Tells whether the joints need another solve.
  bool relinearise_joints(const StateData& now, bool solved);
  /// Follows the last `place`.
  void finish_step(StateData& next);

 private:
  void load_masses();
  void load_rows();
  void note_impulses();
  void store_solution();

  const Model& model_;
  System& system_;
  Problem problem_;
  JointRows joints_;
  std::vector<Pose> targets_;
  std::vector<std::uint8_t> changed_;
  std::vector<double> solved_impulses_;  ///< Of the rows, after the last solve that was not rough.
};

}  // namespace stiction::conjugate_residual
