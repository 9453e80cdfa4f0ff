#pragma once

#include <span>
#include <vector>

#include "dynamics/problem.hpp"

namespace stiction {

/// With friction, Newton's impact law can create energy, as in Kane's double pendulum. This takes
/// back as much of an island's bounce as is needed to create none.
class BounceLimiter {
 public:
  /// Call it on the solution without bounces.
  void remember(const Problem& problem);
  /// Call it on the solution with them. `fall_speed` is what gravity gives in one step.
  void limit(Problem& problem, std::span<const Island> islands, double fall_speed) const;

  /// For each body, as remembered.
  [[nodiscard]] const std::vector<Twist>& velocities() const { return velocities_; }

 private:
  [[nodiscard]] double share_to_keep(const Problem& problem, const Island& island,
                                     double fall_speed) const;

  std::vector<Twist> velocities_;
  std::vector<Vec3> impulses_;
  std::vector<Vec3> torques_;
};

}  // namespace stiction
