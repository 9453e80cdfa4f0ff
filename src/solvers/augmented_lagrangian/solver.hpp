// Barrier-free contact that never penetrates (Zheng, Luo and Li), with exact friction, rigid bodies
// and joints. Soft vertices and contacts stay in the executor's memory from step to step.
#pragma once

#include <optional>
#include <vector>

#include "dynamics/deformable/scene_surface.hpp"
#include "dynamics/joint_rows.hpp"
#include "solvers/augmented_lagrangian/active_set.hpp"
#include "solvers/augmented_lagrangian/guides.hpp"
#include "solvers/augmented_lagrangian/links.hpp"
#include "solvers/augmented_lagrangian/progress.hpp"
#include "stiction/simulation.hpp"

namespace stiction::lagrangian {

struct Attempt {
  enum class End : std::uint8_t { finished, blocked, blew_up };

  End end = End::finished;
  StepReport report;
  /// If blocked, the indices of the two bodies that stopped the last sweep first.
  std::optional<std::array<std::uint32_t, 2>> blockers;
};

/// What waits for a step, because it pinches cloth. Such a step forgets the forces of the pinch,
/// and parts no features further than they are, since there is no room.
enum class Hold : std::uint8_t { nothing, bodies, bodies_and_animations };

/// All that lasts from one step to the next in the executor's memory.
struct Resident {
  explicit Resident(Executor& executor)
      : positions(executor),
        velocities(executor),
        pairs(executor),
        duals(executor),
        reactions(executor) {}

  Buffer<Vec3> positions;
  Buffer<Vec3> velocities;
  Buffer<ActivePair> pairs;
  Buffer<Dual> duals;
  Buffer<Vec3> reactions;
  std::size_t lasting_terms = 0;
};

class Solver {
 public:
  Solver(Executor& executor, const Model& model, const StateData& initial, const Study& study = {});

  void load(const StateData& state);
  /// Writes the vertices, the contacts and the forces of the last step.
  void store(StateData& state);
  /// Keeps what a step changes, for `recall`.
  void remember();
  void recall();

  /// `next` starts as a copy of `now` one step on, with its kinematic bodies in place. `model` may
  /// differ from the solver's own in its time step. Unless the attempt finishes, `recall` must
  /// follow.
  Attempt step(const Model& model, const StateData& now, StateData& next,
               Hold hold = Hold::nothing);

  // These two are of the last attempt.
  /// Sorted indices: a kinematic or animated body, and a cloth that it touches.
  [[nodiscard]] std::vector<std::array<std::uint32_t, 2>> pressed_cloth(const StateData& state);
  [[nodiscard]] Lag animation_lag() { return guides_.largest_lag(nodes_); }

  /// J: of the soft bodies.
  [[nodiscard]] double energy(const Vec3& gravity);
  [[nodiscard]] const SceneSurface& surface() const { return surface_; }

 private:
  void begin_step(const Model& model, const StateData& now, const StateData& next, Hold hold);
  /// Tells whether the joints' rows changed by enough to need another iteration.
  bool follow_joints(const StateData& now, JointRows& joints);
  Overlaps linearise();
  /// Sweeps from the safe state to the trial, advances and admits hits.
  Advance advance(double slack, Attempt& attempt);
  void store_contacts(StateData& state);
  void store_pin_forces(StateData& state);

  const Model& model_;
  Study study_;
  SceneSurface surface_;
  FeatureCollider collider_;
  ElementSet elements_;
  Nodes nodes_;
  Guides guides_;
  Terms terms_;
  ActiveSet active_;
  Links links_;
  Subproblem subproblem_;
  Problem problem_;
  ContactRules rules_;
  Resident remembered_;
  Buffer<double> free_masses_;
  Buffer<std::uint32_t> loose_;
  Buffer<Vec3> reactions_;
  Reads<FeatureHit> hits_;

  double size_ = 0;  ///< m: of the largest body that moves.
  std::vector<std::uint32_t> host_loose_;
  std::vector<std::uint8_t> changed_;
  std::vector<Dual> host_duals_;
  std::vector<ActivePair> host_pairs_;
  std::vector<Vec3> host_reactions_;
  std::vector<Vec3> pin_forces_;  ///< For each body.
};

}  // namespace stiction::lagrangian
