// When a step's iterations end, and how closely each is solved.
#pragma once

#include "solvers/augmented_lagrangian/subproblem.hpp"
#include "stiction/simulation.hpp"

namespace stiction::lagrangian {

struct Advance {
  double share = 1;      ///< Of the way from the safe state to the trial.
  bool changed = false;  ///< The problem has new constraints.
};

class Progress {
 public:
  /// Affine bodies are rigid only in the trial state, so with them a step must reach it.
  Progress(const SolverSettings& settings, const Study& study, bool affine_bodies);

  /// m: what errors are measured against.
  void set_scale(double motion) { scale_ = motion; }
  void measured(const TermErrors& errors, bool solids_overlap);
  /// Tells whether another Newton step should come before the multipliers' update.
  bool descended(const NewtonStep& step);
  void advanced(const Advance& advance);

  [[nodiscard]] bool ended() const;
  /// The safe state is fit to end the step at, converged or not.
  [[nodiscard]] bool arrived() const;
  /// The geometry has stopped changing, so slow multipliers are what is left.
  [[nodiscard]] bool calm() const;
  /// m: how far ahead a Newton step should feel the contacts that are still open.
  [[nodiscard]] double foresight() const;
  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] double residual() const;
  /// m: an error that is within the tolerance.
  [[nodiscard]] double slack() const { return tolerance_ * scale_; }
  [[nodiscard]] LinearAccuracy accuracy() const;
  /// Doubles after each 50 rounds with no headway (section 5.2).
  [[nodiscard]] double stall_factor() const { return stall_factor_; }
  /// Pairs that began very near are parted gently, unless that leaves too little room to get on.
  [[nodiscard]] double least_room() const;
  void report(double span, StepReport& report) const;

 private:
  [[nodiscard]] double error() const;
  [[nodiscard]] bool may_creep() const;

  const Study& study_;
  bool by_impacts_;  ///< The paper's rule.
  bool affine_bodies_;
  double tolerance_;
  int least_rounds_;
  int most_iterations_;
  double scale_ = 1;
  int iterations_ = 0;
  int rounds_ = -1;  ///< The sweep of the first guess is no round.
  int partial_steps_ = 0;
  int stalled_rounds_ = 0;
  int free_rounds_ = 0;
  int cramped_rounds_ = 0;
  int last_headway_ = 0;  ///< The iteration that last lowered the residual by a fifth.
  double least_residual_ = infinity;
  double stall_factor_ = 1;
  double early_weight_ = 1;  ///< The paper's beta.
  double step_size_ = infinity;
  double released_ = 0;
  TermErrors errors_;
  bool steady_ = false;  ///< The tolerance was met at once.
  bool solids_overlap_ = false;
  Advance last_;
};

}  // namespace stiction::lagrangian
