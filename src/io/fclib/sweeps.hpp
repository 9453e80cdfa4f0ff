// Gauss-Seidel sweeps of `cone` and `prox` on a matrix, with the step sizes that they use on
// bodies.
#pragma once

#include <span>
#include <vector>

#include "dynamics/sweep/rule.hpp"
#include "io/fclib/system.hpp"

namespace stiction::fclib {

/// Starts from zero impulses.
class Sweeps {
 public:
  /// `automatic` sweeps as `prox` does, but never rolls back.
  Sweeps(const System& system, Method method);

  void sweep();
  [[nodiscard]] std::span<double> impulses() { return impulses_; }

 private:
  [[nodiscard]] Vec3 velocity(std::size_t law) const;
  [[nodiscard]] Vec3 projected(std::size_t law, const Vec3& impulse, const Vec3& velocity) const;
  void push(std::size_t law, const Vec3& change);
  /// Returns the largest change, as a velocity.
  double update_all();

  const System& system_;
  Method method_;
  std::vector<StepSizes> steps_;
  std::vector<double> impulses_;
  std::vector<linalg::Vec6> motion_;  // Of each body, and last of whatever does not move.
  double gain_ = 1;
  double accepted_change_ = infinity;
};

}  // namespace stiction::fclib
