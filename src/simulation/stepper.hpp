// One step of rigid bodies, from one State to the next. A stepper holds only what it can rebuild
// to the same bits.
#pragma once

#include <cstdint>
#include <vector>

#include "base/stopwatch.hpp"
#include "dynamics/bounce_limiter.hpp"
#include "dynamics/cohesion.hpp"
#include "dynamics/contact_bias.hpp"
#include "dynamics/contact_finder.hpp"
#include "dynamics/joint_rows.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "simulation/engine.hpp"
#include "simulation/island_solver.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

class Stepper : public Engine {
 public:
  explicit Stepper(const Model& model);

  void adopt(const StateData& state) override { look_ahead(state); }
  /// Throws Error if a body's state stops being finite.
  StepReport step(const StateData& now, StateData& next) override;
  [[nodiscard]] double energy(const StateData& state) override;
  void warn(const StateData& state, std::vector<std::string>& warnings) override;
  /// The first part of `step`: fills `next` with the poses that the problem is posed at.
  void pose_problem(const StateData& now, StateData& next);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] double sweep_seconds() { return solver_.sweep_seconds(); }

 private:
  /// Finds the contacts of `state`. `step` needs those of its `now`, and leaves those of its
  /// `next`.
  void look_ahead(const StateData& state);
  void predict_travel(const StateData& state, double span);
  bool cut_head_starts(const StateData& state);
  void move_to_midpoint(StateData& state);
  void solve_motion(const StateData& state);
  void renew_islands(const StateData& state);
  void take_solved_travel(const StateData& state);
  void move_bodies(std::span<const Twist> velocities, StateData& state) const;
  void remember(StateData& state);
  void part_overlaps(StateData& state);
  void check_finite(const StateData& state) const;

  const Model& model_;
  bool midpoint_;  ///< Moreau's rule: contacts are solved half a step ahead of the stored poses.
  bool islands_are_stale_ = false;  ///< Contacts were added, but no solve has needed them yet.
  Problem problem_;
  ContactFinder finder_;
  Cohesion cohesion_;
  JointRows joints_;
  IslandSolver solver_;
  ContactBias bias_;
  std::vector<Twist> travel_;  ///< For each of the problem's bodies.
  BounceLimiter limiter_;
  std::vector<double> head_starts_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint32_t> scratch_;
  Stopwatch stopwatch_;
  StepReport report_;
};

}  // namespace stiction
