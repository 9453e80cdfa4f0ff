// One step of a scene of soft bodies and cloth among fixed and kinematic bodies. They do not touch
// each other, so each is solved on its own. It holds only what it can rebuild to the same bits.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simulation/engine.hpp"
#include "simulation/soft_body_stepper.hpp"

namespace stiction {

class SoftStepper : public Engine {
 public:
  explicit SoftStepper(const Model& model);

  void adopt(const StateData& /*state*/) override {}
  /// Throws Error if a body's state stops being finite.
  StepReport step(const StateData& now, StateData& next) override;
  [[nodiscard]] double energy(const StateData& state) override;
  void warn(const StateData& state, std::vector<std::string>& warnings) override;

  /// Of the last step, for each soft body.
  [[nodiscard]] const quasi_newton::Outcome& outcome(std::size_t index) const {
    return bodies_[index]->outcome();
  }
  [[nodiscard]] SoftBodyStepper& body(std::size_t index) { return *bodies_[index]; }

 private:
  /// They travel for `span` seconds.
  void list_obstacles(const StateData& state, double span);
  void check(std::size_t index, const StateData& next) const;

  const Model& model_;
  std::vector<std::unique_ptr<SoftBodyStepper>> bodies_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace stiction
