// One implicit step of one soft body or cloth.
#pragma once

#include <span>
#include <vector>

#include "simulation/vertex_collider.hpp"
#include "solvers/quasi_newton/minimiser.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

class SoftBodyStepper {
 public:
  SoftBodyStepper(const Model& model, const SoftBody& body);

  /// `next` starts as a copy of `now`, with the kinematic bodies moved on. This writes the body's
  /// own vertices and its own entries there, and nothing else.
  void step(const StateData& now, std::span<const Obstacle> obstacles, StateData& next);
  /// Follows `step`. Adds its contacts to `next`, and its forces to the bodies that it touches.
  void share_forces(StateData& next) const;

  [[nodiscard]] const quasi_newton::Outcome& outcome() const { return outcome_; }
  /// What the last step minimised. The next step sets it afresh, so a probe may solve it again.
  [[nodiscard]] quasi_newton::Objective& objective() { return objective_; }
  [[nodiscard]] double collision_seconds() const { return collision_seconds_; }
  [[nodiscard]] VertexCollider& collider() { return collider_; }
  /// J: kinetic, gravitational and elastic.
  [[nodiscard]] double energy(const StateData& state);

 private:
  void predict(const StateData& now, bool touching);
  void add_loads(const Twist& load, std::span<const Vec3> positions);
  void place_pins(const StateData& next);
  void recall_forces(std::span<const VertexContact> past);
  void solve(std::span<const Vec3> start, std::span<const Obstacle> obstacles, double least_speed);
  [[nodiscard]] bool abandon_guess(std::span<const Vec3> start);
  [[nodiscard]] double least_speed(const StateData& now) const;

  const Model& model_;
  const SoftBody& body_;
  double size_ = 0;  ///< m: across the bounds at rest.
  quasi_newton::Objective objective_;
  quasi_newton::Minimiser minimiser_;
  VertexCollider collider_;
  std::vector<Vec3> x_;
  std::vector<Vec3> base_;       ///< The new velocity is the way from here over the span.
  std::vector<Vec3> reactions_;  ///< Empty unless a pin follows a body.
  Vec3 free_center_;  ///< Where the centre of mass would end with no pins and no contacts.
  quasi_newton::Outcome outcome_;
  double collision_seconds_ = 0;
};

}  // namespace stiction
