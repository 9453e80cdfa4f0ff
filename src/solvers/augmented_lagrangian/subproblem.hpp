// Minimises the augmented Lagrangian over the trial state, with the terms as last linearised, and
// updates the multipliers (Zheng, Luo and Li, Algorithm 2).
#pragma once

#include <optional>

#include "elasticity/element_set.hpp"
#include "solvers/augmented_lagrangian/momentum.hpp"
#include "solvers/augmented_lagrangian/newton_system.hpp"
#include "solvers/augmented_lagrangian/study.hpp"

namespace stiction::lagrangian {

struct NewtonStep {
  double size = 0;   ///< m: of the whole step, as the root mean square of the body that moves most.
  double share = 1;  ///< What the line search took of it.
  /// m: how far the forces that the step let go of would move a body. A contact that opens has held
  /// the step back, so `size` alone would say that all is well.
  double released = 0;
  /// m: the motion whose kinetic energy is that of the strain which the step undid.
  double relaxed = 0;
  int linear_iterations = 0;
};

/// How closely PCG solves: to a share of the right-hand side, but no closer than a length needs.
struct LinearAccuracy {
  double least_share = 0;
  double most_share = 0;
  double enough = 0;  ///< m
};

/// In metres.
struct TermErrors {
  double error = 0;  ///< The most that any term sinks, parts or creeps by.
  /// The longest slip, under friction, that is short enough to be the solver's own error.
  double doubtful_slip = 0;
};

class Subproblem {
 public:
  /// Given the elements' shortest edge, a step keeps a Hessian that it has hardly moved from.
  Subproblem(Executor& executor, ElementSet& elements, Nodes& nodes, Terms& terms,
             const Study& study, std::optional<double> shortest_edge);

  /// Evaluates the elements at the first trial state, and readies the multipliers for a new step.
  void begin_step(const Problem& problem, bool warm_start);
  /// Takes the elements' Hessian at the trial state.
  void differentiate();
  /// One Newton step with its line search. It moves the trial state and the terms' gaps.
  NewtonStep descend(const LinearAccuracy& accuracy, double foresight);
  /// Where an update over `slack` metres is most of the one before, the penalty doubles.
  void update_multipliers(double slack);

  /// `slack` is an error that the tolerance allows.
  [[nodiscard]] TermErrors term_errors(double slack);
  /// m: the root mean square, by mass, of the trial state's change of velocity times the step, or a
  /// hundredth of that of its displacement if that is more.
  [[nodiscard]] double motion_scale();

  NewtonSystem system;
  Buffer<Vec3> elastic_gradient;

 private:
  [[nodiscard]] double merit_at(double share);
  [[nodiscard]] double step_size();
  [[nodiscard]] double relaxed_motion(double energy_before);
  /// Overwrites the step.
  [[nodiscard]] double released_motion();

  Executor& executor_;
  ElementSet& elements_;
  Nodes& nodes_;
  Terms& terms_;
  const Study& study_;
  std::optional<double> shortest_edge_;
  linalg::Pcg pcg_;
  MomentumKeeper momentum_;
  double elastic_energy_ = 0;
  double share_ = 1;          ///< What was taken of the last step.
  double drift_ = 0;          ///< m: bounds any node's move since the Hessian was taken.
  double inertia_share_ = 0;  ///< The least share of a diagonal that is inertia, and at most 1%.
  Buffer<Vec3> step_;
  Buffer<Vec3> gap_steps_;
  Buffer<Vec3> probe_;
  Buffer<Imbalance> run_sums_;
  Buffer<Vec3> run_forces_;
};

}  // namespace stiction::lagrangian
