// One step of a scene of soft bodies and cloth among fixed and kinematic bodies. They do not touch
// each other, so each is solved on its own. It holds only what it can rebuild to the same bits.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simulation/soft_body_stepper.hpp"

namespace stiction {

class SoftStepper {
 public:
  explicit SoftStepper(const Model& model);

  /// Throws Error if a body's state stops being finite.
  StepReport step(const StateData& now, StateData& next);
  /// J: kinetic, gravitational and elastic.
  [[nodiscard]] double energy(const StateData& state);
  /// Of bodies that start overlapped, and of what this method leaves out.
  void warn(const StateData& state, std::vector<std::string>& warnings);

  /// Of the last step, for each soft body.
  [[nodiscard]] const quasi_newton::Outcome& outcome(std::size_t index) const {
    return bodies_[index]->outcome();
  }

 private:
  /// They travel for `span` seconds.
  void list_obstacles(const StateData& state, double span);
  void check(std::size_t index, const StateData& next) const;

  const Model& model_;
  std::vector<std::unique_ptr<SoftBodyStepper>> bodies_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace stiction
