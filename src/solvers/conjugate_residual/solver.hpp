// Solves one linearised System. Modes switch between iterations, and each switch restarts them.
#pragma once

#include <functional>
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
  /// Give up on a stall, since a look at the geometry follows and may remove its cause. This is the
  /// part that the paper's second stop test plays (section 4.3).
  bool ends_at_a_stall = false;
};

struct SolveOutcome {
  bool converged = false;
  int iterations = 0;

  double velocity_error = 0;  ///< m/s: the numerator of the common residual.
};

/// The residual after one iteration, by the norms of the paper's Figure 6.
struct Progress {
  int iteration = 0;  ///< Of this solve, from 1.
  double length = 0;
  double preconditioned_length = 0;
  double row_error = 0;  ///< m: the largest.
};

/// What experiments on the method vary and watch. A scene sets only the preconditioner.
struct Study {
  Preconditioner preconditioner = Preconditioner::full;
  bool second_correction = true;  ///< Without it, the full preconditioner is the paper's.
  std::function<void()> before_solve;
  std::function<void(const Progress&)> watch;
};

class Solver {
 public:
  Solver(Executor& executor, System& system, Preconditioner preconditioner)
      : system_(system), krylov_(executor, system), study_{.preconditioner = preconditioner} {}

  void set_study(Study study) { study_ = std::move(study); }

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
  void show(int iteration) const;
  void keep_as_best(const Standing& standing);
  void restore_best();

  System& system_;
  Krylov krylov_;
  Study study_;
  Standing best_;
  std::vector<Vec3> best_velocities_;
  std::vector<std::pair<Vec3, Mode>> best_contacts_;
  std::vector<double> best_rows_;
};

}  // namespace stiction::conjugate_residual
