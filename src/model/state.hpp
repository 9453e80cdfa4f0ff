// All that can change the result of the next step. Every field is a plain value, or a vector of
// them, with no padding, so the tables below drive hashing, checkpoints and removal.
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

/// Six for the pose, two limits, a motor, a spring, friction and armature.
constexpr int max_joint_rows = 12;

struct JointMemory {
  double position = 0;  ///< The coordinate, counted through whole turns.
  double velocity = 0;
  Twist impulse;  ///< On the first body, about its anchor.
  std::array<double, max_joint_rows> row_impulses{};
  double motor_impulse = 0;  ///< Along the coordinate.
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

/// A load that replaces the scene's.
struct SetLoad {
  std::uint64_t body = 0;  ///< An id. The list is sorted by it.
  Twist load;
};

/// Targets that replace those of a joint's motor, and a force along its coordinate.
struct SetMotor {
  double position = 0;
  double velocity = 0;
  double force = 0;
  std::uint64_t given = 0;  ///< Until this is set, the motor follows the scene and its keyframes.
};

/// A steady move that replaces the scene's motion of a kinematic body or a pin. It ends at rest.
struct SetMove {
  static constexpr std::uint32_t whole_body = ~std::uint32_t{0};

  std::uint32_t body = 0;  ///< An id. The list is sorted by (body, pin).
  std::uint32_t pin = whole_body;
  std::int64_t first_step = 0;
  std::int64_t steps = 1;
  Pose from;  ///< Of the body's frame, or of a frame at the pin's centroid.
  Pose to;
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

  /// What the user has set between steps. Read these through model/controls.hpp. They are always
  /// on the host, and a step's `next` already has them.
  std::vector<Vec3> set_gravity;  ///< None or one.
  std::vector<SetLoad> set_loads;
  std::vector<SetMotor> set_motors;  ///< None, or one for each joint.
  std::vector<SetMove> set_moves;

  [[nodiscard]] std::size_t body_count() const { return tags.size(); }
  /// Empty if a sink or its `until` has taken the body.
  [[nodiscard]] std::optional<std::uint32_t> index_of(std::uint32_t id) const;
};

/// Calls visit(name, pointer to member) for each field that has one entry for each body.
template <class Visit>
void for_each_body_member(Visit&& visit) {
  visit("tags", &StateData::tags);
  visit("poses", &StateData::poses);
  visit("velocities", &StateData::velocities);
  visit("contact_forces", &StateData::contact_forces);
}

/// The same for each field that the user sets.
template <class Visit>
void for_each_control_member(Visit&& visit) {
  visit("set_gravity", &StateData::set_gravity);
  visit("set_loads", &StateData::set_loads);
  visit("set_motors", &StateData::set_motors);
  visit("set_moves", &StateData::set_moves);
}

/// The same for every field.
template <class Visit>
void for_each_member(Visit&& visit) {
  visit("steps", &StateData::steps);
  visit("next_id", &StateData::next_id);
  for_each_body_member(visit);
  visit("contacts", &StateData::contacts);
  visit("contact_torques", &StateData::contact_torques);
  visit("wedged", &StateData::wedged);
  visit("joints", &StateData::joints);
  visit("emitted", &StateData::emitted);
  visit("sinks", &StateData::sinks);
  visit("vertex_positions", &StateData::vertex_positions);
  visit("vertex_velocities", &StateData::vertex_velocities);
  visit("past_positions", &StateData::past_positions);
  visit("past_velocities", &StateData::past_velocities);
  visit("vertex_contacts", &StateData::vertex_contacts);
  visit("feature_contacts", &StateData::feature_contacts);
  visit("bond_forces", &StateData::bond_forces);
  visit("pin_forces", &StateData::pin_forces);
  for_each_control_member(visit);
}

/// Calls visit(name, field) for each field that has one entry for each body.
template <class Data, class Visit>
void for_each_body_field(Data& state, Visit&& visit) {
  for_each_body_member([&](const char* name, auto member) { visit(name, state.*member); });
}

/// Calls visit(name, field) for every field.
template <class Data, class Visit>
void for_each_field(Data& state, Visit&& visit) {
  for_each_member([&](const char* name, auto member) { visit(name, state.*member); });
}

/// Copies all but the contacts between rigid bodies, which are bulky and which each step rewrites.
void copy_without_contacts(const StateData& from, StateData& to);

[[nodiscard]] std::uint64_t hash_state(const StateData& state);

}  // namespace stiction
