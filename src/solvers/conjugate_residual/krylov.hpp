// The conjugate residual recurrences on the saddle-point matrix (Verschoor and Jalba, Algorithm 1)
//
//   B = |  A  -L^T |
//       | -L  -C   |
//
// where C holds the rows' compliances. Velocities improve in place, and impulses by a correction.
#pragma once

#include <span>
#include <vector>

#include "solvers/conjugate_residual/active_rows.hpp"
#include "solvers/conjugate_residual/system.hpp"
#include "stiction/scene.hpp"

namespace stiction::conjugate_residual {

/// Sizes of the residual of the linear system.
struct LinearErrors {
  double momentum = 0;  ///< m/s: the largest over a slot's mass.
  double stiff = 0;     ///< m/s: the same over A's diagonal.
  double rows = 0;      ///< m/s: the largest.
  double squares = 0;   ///< The sum of all, with slots in N s and rows in m, as the paper has them.
  double energy = 0;    ///< J, twice over: r . D^-1 r, of the slots.
};

class Krylov {
 public:
  Krylov(Executor& executor, System& system) : system_(system), executor_(executor) {}

  /// Starts afresh from the system's velocities, impulses and modes.
  void restart(Preconditioner preconditioner, bool second_correction, double damping);
  /// False if the recurrences have ended or broken down, so that a restart must follow.
  bool iterate();

  /// Takes back half of all that the iterations since the restart did. A restart must follow.
  void halve();

  /// Whether the last step went toward the unpreconditioned optimum, as switching needs.
  [[nodiscard]] bool went_forward() const { return alpha_ > 0; }
  [[nodiscard]] LinearErrors errors() const;
  /// The root of |r . P r|.
  [[nodiscard]] double preconditioned_length() const;
  /// What the iterations since the restart add to the impulse of each active row.
  [[nodiscard]] std::span<const double> corrections() const { return corrections_; }

 private:
  struct Vector {
    explicit Vector(Executor& executor) : slots(executor) {}
    Buffer<Vec3> slots;
    std::vector<double> rows;
  };

  [[nodiscard]] double inner(const Vector& x, const Vector& y) const;
  void find_residual();
  /// y = B x. Returns x . y.
  double multiply(const Vector& x, Vector& y) const;
  /// y = P x. Returns x . y.
  double precondition(const Vector& x, Vector& y);
  void advance(const Vector& direction, const Vector& product, double length);
  void step_past_breakdown();

  System& system_;
  Executor& executor_;
  ActiveRows rows_;
  Preconditioner preconditioner_ = Preconditioner::full;
  bool second_correction_ = true;
  std::vector<double> corrections_;
  std::vector<double> unmet_;
  Buffer<Vec3> first_velocities_{executor_};
  Buffer<Vec3> first_residual_{executor_};
  Vector r_{executor_};
  Vector z_{executor_};  ///< P r
  Vector bz_{executor_};
  Vector p_{executor_};
  Vector bp_{executor_};
  Vector q_{executor_};  ///< P B p
  double rho_ = 0;       ///< z . B z
  double alpha_ = 0;
};

}  // namespace stiction::conjugate_residual
