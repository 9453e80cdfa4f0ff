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

  [[nodiscard]] bool has_cycled() const { return cycles_ > 0; }
  /// The measures against the first cycle have not helped.
  [[nodiscard]] bool has_stalled() const { return cycles_ > 1; }
  /// Sweeps untangle rigid contacts, but can unsettle a stiff body that slides.
  [[nodiscard]] bool wants_sweeps() const {
    return cycles_ > 0 && cycles_ / cycles_in_a_try % 2 == 0;
  }
  [[nodiscard]] double damping() const { return damping_; }
  [[nodiscard]] double friction_share() const { return has_cycled() ? 0.7 : 1; }

 private:
  /// After so many the damping starts afresh, and the sweeps are turned off or on.
  static constexpr int cycles_in_a_try = 5;
  static constexpr double first_damping = 0.01;

  double damping_ = first_damping;
  double record_ = infinity;
  int idle_restarts_ = 0;     ///< Since the record was set.
  int restarts_to_calm_ = 0;  ///< Until the damping may fall again.
  int cycles_ = 0;
};

/// One projected Gauss-Seidel sweep over all contacts and rows, with A's diagonal in place of A.
/// It leaves a solution as it is.
void relax(System& system);

/// Lets each contact keep the gap that it has, as far as its leeway goes. Contacts with nearly the
/// same rows but different aims contradict each other, and then no longer do.
void settle_for_present_gaps(System& system);

}  // namespace stiction::conjugate_residual
