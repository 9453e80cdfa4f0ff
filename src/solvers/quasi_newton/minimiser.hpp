// The quasi-Newton method of Liu, Bouaziz and Kavan, and the baselines of their paper. It holds
// only what it can rebuild to the same bits.
#pragma once

#include <optional>
#include <vector>

#include "solvers/quasi_newton/chebyshev.hpp"
#include "solvers/quasi_newton/lbfgs.hpp"
#include "solvers/quasi_newton/matrices.hpp"
#include "solvers/quasi_newton/objective.hpp"

namespace stiction::quasi_newton {

struct Outcome {
  bool converged = false;
  bool factored = true;  ///< False if the constant matrix is singular to rounding.
  double residual = 0;
  double velocity_error = 0;  ///< m/s
  int iterations = 0;
  int trials = 0;           ///< Points that the line searches tried.
  double first_energy = 0;  ///< J: of the objective.
  double last_energy = 0;
};

class Minimiser {
 public:
  Minimiser(const Objective& objective, const SolverSettings& settings);

  /// Moves `x` toward the minimum, and leaves the force in each contact. The residual is the error
  /// over the change of velocity in the step, or over `least_speed` if that is larger.
  Outcome minimise(Objective& objective, std::vector<Vec3>& x, double least_speed);
  /// Follows `minimise`: whether the objective is lower at `x` than where that ended.
  [[nodiscard]] bool ended_above(Objective& objective, const std::vector<Vec3>& x);

 private:
  void begin(Objective& objective, double least_speed);
  /// Fills in the errors. Returns whether the multipliers are now what is most wrong.
  bool measure(const Objective& objective, Outcome& outcome) const;
  [[nodiscard]] bool prepare_matrix(Objective& objective, int iteration);
  [[nodiscard]] bool newton_is_due(const Objective& objective, int iteration);
  void find_direction(int iteration);
  [[nodiscard]] bool search_line(Objective& objective, int& trials);

  Descent descent_;
  bool may_use_newton_;
  std::optional<int> fixed_count_;
  int most_iterations_;
  double tolerance_;
  ConstantMatrix constant_;
  std::optional<NewtonMatrix> newton_;
  Lbfgs lbfgs_;
  Chebyshev chebyshev_;
  Iterate current_;
  Iterate trial_;             ///< After a line search, the iterate before `current_`.
  std::vector<Vec3> ascent_;  ///< The search goes against this.

  double least_speed_ = 0;
  bool using_newton_ = false;
  int factored_at_ = 0;
};

}  // namespace stiction::quasi_newton
