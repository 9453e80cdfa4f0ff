// Turns joints into rows, and keeps them from drifting.
//
// A row is linear in the velocities, but bodies move on curves. After a solve, `relinearise` puts
// what the line missed into the bias, until the joint holds at the end of the step. That is the
// SHAKE integrator: it neither drifts nor damps.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/joint_geometry.hpp"
#include "dynamics/joint_laws.hpp"
#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

class JointRows {
 public:
  /// A loop's redundant rows disagree a little, and some solvers answer that by stressing the loop
  /// against itself without bound. Such impulses must neither stiffen links nor start a solve.
  enum class LoopStress : std::uint8_t { bounded, unbounded };

  explicit JointRows(const Model& model, LoopStress loop_stress = LoopStress::bounded)
      : model_(model), loop_stress_(loop_stress) {}

  /// Replaces the problem's rows. Its bodies must be set.
  void build(const StateData& state, Problem& problem);

  /// Once after `build`: makes the contacts of jointed bodies follow the same curves as the joints.
  void carry_contacts(const StateData& state, Problem& problem) const;

  /// Flags the bodies whose joints need another solve, and tells whether there are any.
  bool relinearise(const StateData& state, Problem& problem, std::span<std::uint8_t> changed);

  /// Keeps the impulses, and measures each coordinate in the state after the step.
  void remember(const Problem& problem, StateData& state) const;

  /// Leaves rows that keep joints whole while overlapping bodies are moved apart.
  void prepare_to_part(Problem& problem, std::span<const Twist> travel) const;

 private:
  struct ActiveJoint {
    std::uint32_t joint = 0;
    double length = 0;  ///< Turns an angle into a distance.
    JointGeometry geometry;
    /// The range of the impulse at the anchor, over the last step and this one so far.
    double least_pull = 0;
    double largest_pull = 0;
    /// What the line missed at the last estimate: for each locked row, then the coordinate.
    std::array<double, 7> curvature{};
    CoordinateMotion motion;

    /// What the coordinate's rows are multiplied by.
    [[nodiscard]] double scale() const { return geometry.coordinate.angular ? length : 1; }
    /// What the rows of a block put on the first body.
    [[nodiscard]] Twist impulse_at_anchor(const Problem& problem, std::size_t block) const;
  };

  struct ActiveTendon {
    std::uint32_t joint = 0;
    std::uint32_t first_block = 0;
    std::uint32_t first_coupling = 0;
    double length = 0;  ///< Turns its coordinate into a distance.
    double curvature = 0;
  };

  /// Where a body will be after the step.
  struct BodyEnd {
    Twist velocity;
    Pose pose;
  };

  /// How a body's joints turn it back.
  struct Spring {
    Sym3 own_inverse_inertia;
    Mat3 stiffness;               ///< Times the step squared.
    double steady_stiffness = 0;  ///< The trace that the least pull gives.
    double treated_ratio = 0;
    double treated_steadiness = 0;
  };

  /// Whether the problem's blocks close a loop. All that does not move counts as one body.
  static bool has_loop(const Problem& problem);
  /// Tells whether it changed any body, and flags those in `changed` unless that is empty.
  bool stiffen_against_tension(const StateData& state, Problem& problem,
                               std::span<std::uint8_t> changed);
  void add_rows(const StateData& state, ActiveJoint& active, RowBlock& block,
                Problem& problem) const;
  void find_ends(const StateData& state, std::span<const Twist> velocities, const Problem& problem);
  /// Returns the largest change of a bias, in m/s.
  double follow_curve(ActiveJoint& active, const RowBlock& block, Problem& problem) const;
  static void keep_impulses(const JointModel& joint, std::span<const Row> rows, std::size_t locked,
                            double scale, JointMemory& memory);

  // These are in joint_tendons.cpp.
  void add_tendons(const StateData& state, Problem& problem);
  void add_tendon(const StateData& state, std::uint32_t index, Problem& problem);
  double follow_curve(ActiveTendon& tendon, Problem& problem) const;
  void remember_tendons(const Problem& problem, StateData& state) const;
  void part_tendons(Problem& problem, std::span<const Twist> travel) const;

  static constexpr std::uint32_t inactive = ~std::uint32_t{0};

  const Model& model_;
  LoopStress loop_stress_;
  bool trusts_impulses_ = true;
  std::vector<ActiveJoint> active_;  ///< One for each of the problem's first blocks.
  std::vector<ActiveTendon> tendons_;
  std::vector<std::uint32_t> places_;   ///< Of each joint in `active_`.
  std::vector<std::uint32_t> jointed_;  ///< The bodies of the active joints.
  std::vector<Spring> springs_;         ///< For each body.
  std::vector<BodyEnd> ends_;           ///< For each body.
};

}  // namespace stiction
