// Solves one linearised System. Modes switch between iterations, and each switch restarts them.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "solvers/conjugate_residual/krylov.hpp"
#include "solvers/conjugate_residual/switching.hpp"

namespace stiction::conjugate_residual {

struct Goal {
  double speed = 0;  ///< m/s: the error that may remain.
  /// The paper's test instead: this bounds the residual's length, and `speed` the contacts and
  /// rows, with their impulses measured against A's diagonal.
  std::optional<double> residual_length;
  int most_iterations = 0;
};

struct SolveOutcome {
  bool converged = false;
  int iterations = 0;

  double velocity_error = 0;  ///< m/s: the numerator of the common residual.
};

class Solver {
 public:
  Solver(Executor& executor, System& system, Preconditioner preconditioner)
      : system_(system), krylov_(executor, system), preferred_(preconditioner) {}

  /// Starts from the system's velocities, impulses and modes, and leaves the best that it met.
  SolveOutcome solve(const Goal& goal);

 private:
  /// By default, that of an iteration that has blown up.
  struct Standing {
    double linear = infinity;     ///< The residual for the present modes, over its tolerance.
    double violation = infinity;  ///< Of the laws, over its tolerance.
    double unsolved = infinity;   ///< m/s: the linear error.
    double velocity_error = infinity;
    double merit = infinity;  ///< Sums the squares of all errors.
    bool is_clear = false;    ///< The violation stands clear of the linear error.

    [[nodiscard]] double error() const;
  };

  [[nodiscard]] Standing measure(const Goal& goal) const;
  /// Until the goal is met, the modes are due to switch, or the iteration breaks down.
  Standing iterate(const Goal& goal, const Standing& first, bool careful, int& iterations);
  /// Goes back toward the restart while that was far better.
  Standing shorten(const Goal& goal, const Standing& first, Standing last);
  void keep_as_best(const Standing& standing);
  void restore_best();

  System& system_;
  Krylov krylov_;
  Preconditioner preferred_;
  Standing best_;
  std::vector<Vec3> best_velocities_;
  std::vector<std::pair<Vec3, Mode>> best_contacts_;
  std::vector<double> best_rows_;
};

}  // namespace stiction::conjugate_residual
