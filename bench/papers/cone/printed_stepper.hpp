// Algorithm 2 of Anitescu and Tasora as printed: one solve of a fixed number of sweeps, whose gap
// term also mends overlaps. It has no joints, and no parting after the step.
#pragma once

#include <cstdint>
#include <ctime>
#include <vector>

#include "dynamics/contact_finder.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/sweep/sweeper.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction::papers {

class CpuClock {
 public:
  /// s: since the last call.
  double lap() {
    const std::clock_t before = last_;
    last_ = std::clock();
    return static_cast<double>(last_ - before) / CLOCKS_PER_SEC;
  }

 private:
  std::clock_t last_ = std::clock();
};

/// Has the calls of `Stepper` that the probe uses.
class PrintedStepper {
 public:
  /// The model's solver must give `max_iterations`.
  explicit PrintedStepper(const Model& model);

  /// Finds the contacts of `state`.
  void adopt(const StateData& state);
  /// The report's times are CPU seconds, and those of the solve leave out posing and moving.
  StepReport step(const StateData& now, StateData& next);
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// CPU seconds of the last step that went into widening the envelope.
  [[nodiscard]] double widening_seconds() const { return widening_seconds_; }

 private:
  void pose(const StateData& state);
  double solve();
  bool widen_envelope(const StateData& state);
  void move(StateData& state) const;

  const Model& model_;
  int sweeps_;
  double widening_seconds_ = 0;
  Problem problem_;
  ContactFinder finder_;
  IslandFinder islands_;
  Sweeper<float> sweeper_;
  std::vector<Twist> travel_;
  std::vector<std::uint32_t> scratch_;
  std::vector<std::uint8_t> flags_;
};

}  // namespace stiction::papers
