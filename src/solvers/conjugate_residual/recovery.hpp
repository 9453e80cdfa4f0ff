// Finding cycles, and the ways out of them. Switching changes all modes at once, and among contacts
// with nearly the same rows each change can undo another.
#pragma once

#include "solvers/conjugate_residual/system.hpp"

namespace stiction::conjugate_residual {

/// Watches the errors from one restart to the next, and sets the damping. That shortens each change
/// of the impulses, and leaves the solution where it is.
class CycleWatch {
 public:
  /// `growth` is the merit after the iterations over that before them.
  void note(double merit, double growth, int switched);

  [[nodiscard]] bool has_cycled() const { return has_cycled_; }
  [[nodiscard]] double damping() const { return damping_; }
  [[nodiscard]] double friction_share() const { return has_cycled_ ? 0.7 : 1; }

 private:
  double damping_ = 0.01;
  double record_ = infinity;
  int idle_restarts_ = 0;     ///< Since the record was set.
  int restarts_to_calm_ = 0;  ///< Until the damping may fall again.
  bool has_cycled_ = false;
};

/// One projected Gauss-Seidel sweep over all contacts and rows, with A's diagonal in place of A.
/// It leaves a solution as it is.
void relax(System& system);

/// Lets each contact keep the gap that it has, as far as its leeway goes. Contacts with nearly the
/// same rows but different aims contradict each other, and then no longer do.
void settle_for_present_gaps(System& system);

}  // namespace stiction::conjugate_residual
