// All that can change the result of the next step. Every field is a plain value, or a vector of
// them, with no padding, so the two tables below drive hashing, checkpoints and removal.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "math/pose.hpp"

namespace stiction {

/// A body's unchanging part.
struct BodyTag {
  std::uint32_t id = 0;    ///< Never reused. Bodies are stored in order of id.
  std::uint32_t kind = 0;  ///< Into Model::kinds.
  std::uint64_t copy = 0;  ///< The n of "name[n]".
  double scale = 1;        ///< Of a sphere's radius.
};

/// A contact point that carried force in the last step, kept to warm-start the next.
struct PastContact {
  std::uint32_t a = 0;  ///< Ids, with a < b. The list is sorted by (a, b).
  std::uint32_t b = 0;
  std::array<float, 3> arm{};     ///< From a's centre of mass, in world axes.
  std::array<float, 3> normal{};  ///< From b to a.
  Vec3 impulse;                   ///< On a, friction included.
};

/// Six for the pose, two limits, a motor, friction and armature.
constexpr int max_joint_rows = 11;

struct JointMemory {
  double position = 0;  ///< The coordinate, counted through whole turns.
  double velocity = 0;
  Twist impulse;  ///< On the first body, about its anchor.
  std::array<double, max_joint_rows> row_impulses{};
};

struct SinkTally {
  std::uint64_t count = 0;
  double mass = 0;
};

/// A vertex that a body pushed on in the last step, kept to warm-start the next.
struct VertexContact {
  std::uint32_t vertex = 0;
  std::uint32_t body = 0;  ///< An id.
  Vec3 normal;
  Vec3 force;
};

/// Two features that a method for deformable bodies keeps apart, and what it knows of them.
struct FeatureContact {
  std::uint32_t a = 0;  ///< Ids.
  std::uint32_t b = 0;
  std::uint32_t feature_a = 0;  ///< Counted within the body.
  std::uint32_t feature_b = 0;
  std::uint32_t kind = 0;  ///< A PairKind.
  std::uint32_t mode = 0;  ///< The method's own, as is `weight`.
  double weight = 0;
  Vec3 force;   ///< On a, friction included.
  Vec3 torque;  ///< On a: rolling and spinning friction.
};

struct StateData {
  std::int64_t steps = 0;  ///< The time is this times the time step.
  std::uint64_t next_id = 0;

  std::vector<BodyTag> tags;
  std::vector<Pose> poses;        ///< Of the body's frame.
  std::vector<Twist> velocities;  ///< Of and about the centre of mass.
  std::vector<Vec3> contact_forces;

  std::vector<PastContact> contacts;
  /// Rolling and spinning impulses on a: one for each contact, or none if no law has them.
  std::vector<Vec3> contact_torques;
  /// Sorted ids of bodies that were wedged: their contacts are reported, but start no solve.
  std::vector<std::uint32_t> wedged;
  std::vector<JointMemory> joints;
  std::vector<std::uint64_t> emitted;  ///< For each kind, the copies made so far.
  std::vector<SinkTally> sinks;

  /// Of all soft bodies and cloth, one body after another.
  std::vector<Vec3> vertex_positions;
  std::vector<Vec3> vertex_velocities;
  /// Those of the step before, for BDF2. Empty until a step has been taken.
  std::vector<Vec3> past_positions;
  std::vector<Vec3> past_velocities;
  std::vector<VertexContact> vertex_contacts;
  std::vector<FeatureContact> feature_contacts;
  std::vector<Vec3> bond_forces;  ///< On each vertex that is pinned to a rigid body, pin by pin.
  std::vector<Vec3> pin_forces;   ///< On each soft body. Empty until a step has been taken.

  [[nodiscard]] std::size_t body_count() const { return tags.size(); }
  /// Empty if a sink has taken the body.
  [[nodiscard]] std::optional<std::uint32_t> index_of(std::uint32_t id) const;
};

/// Calls visit(name, field) for each field that has one entry for each body.
template <class Data, class Visit>
void for_each_body_field(Data& state, Visit&& visit) {
  visit("tags", state.tags);
  visit("poses", state.poses);
  visit("velocities", state.velocities);
  visit("contact_forces", state.contact_forces);
}

/// Calls visit(name, field) for every field.
template <class Data, class Visit>
void for_each_field(Data& state, Visit&& visit) {
  visit("steps", state.steps);
  visit("next_id", state.next_id);
  for_each_body_field(state, visit);
  visit("contacts", state.contacts);
  visit("contact_torques", state.contact_torques);
  visit("wedged", state.wedged);
  visit("joints", state.joints);
  visit("emitted", state.emitted);
  visit("sinks", state.sinks);
  visit("vertex_positions", state.vertex_positions);
  visit("vertex_velocities", state.vertex_velocities);
  visit("past_positions", state.past_positions);
  visit("past_velocities", state.past_velocities);
  visit("vertex_contacts", state.vertex_contacts);
  visit("feature_contacts", state.feature_contacts);
  visit("bond_forces", state.bond_forces);
  visit("pin_forces", state.pin_forces);
}

[[nodiscard]] std::uint64_t hash_state(const StateData& state);

}  // namespace stiction
