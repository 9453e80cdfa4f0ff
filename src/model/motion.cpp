#include "model/motion.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include "model/timeline.hpp"

namespace stiction {
namespace {

Vector3 blend(const Vector3& from, const Vector3& to, double share) {
  return to_array(to_vec3(from) + (to_vec3(to) - to_vec3(from)) * share);
}

/// Along the shorter arc, at a steady rate.
Quaternion blend(const Quaternion& from, const Quaternion& to, double share) {
  const Vec3 turn = to_rotation_vector(to_quat(to) * inverse(to_quat(from)));
  return to_array(from_rotation_vector(turn * share) * to_quat(from));
}

template <class Value>
Value sample(const std::vector<Keyframe>& frames, std::optional<Value> Keyframe::*channel,
             const Value& rest, double time) {
  const auto gives = [&](const Keyframe& frame) { return (frame.*channel).has_value(); };
  const auto value = [&](const Keyframe& frame) { return (frame.*channel).value_or(rest); };
  const auto split = std::partition_point(frames.begin(), frames.end(),
                                          [&](const Keyframe& f) { return f.time <= time; });
  const auto before = std::find_if(std::make_reverse_iterator(split), frames.rend(), gives);
  const auto after = std::find_if(split, frames.end(), gives);
  if (before == frames.rend()) return after == frames.end() ? rest : value(*after);
  if (after == frames.end()) return value(*before);
  return blend(value(*before), value(*after), (time - before->time) / (after->time - before->time));
}

/// The shape's own frame, leaving out the steady translation.
Pose pose_without_drift(const BodyKind& kind, double time) {
  Pose pose = kind.placement;
  pose.rotation = from_rotation_vector(kind.velocity.angular * time) * pose.rotation;
  if (!kind.motion) return pose;
  pose = keyframed_pose(kind.motion->keyframes, pose, time);
  if (kind.displacement) pose.position += kind.displacement->at(time);
  if (kind.acceleration) pose.position += kind.acceleration->travel(time);
  if (const std::optional<Oscillation>& wave = kind.motion->oscillation) {
    const double swing = std::sin(2 * std::numbers::pi * wave->frequency * time + wave->phase);
    pose.position += to_vec3(wave->amplitude) * swing;
    pose.rotation = from_rotation_vector(to_vec3(wave->angular_amplitude) * swing) * pose.rotation;
  }
  return pose;
}

}  // namespace

Pose keyframed_pose(const std::vector<Keyframe>& keyframes, const Pose& rest, double time) {
  return {to_vec3(sample(keyframes, &Keyframe::position, to_array(rest.position), time)),
          to_quat(sample(keyframes, &Keyframe::rotation, to_array(rest.rotation), time))};
}

Pose kinematic_pose(const BodyKind& kind, double time) {
  const Pose own = pose_without_drift(kind, time);
  return {own * kind.center + kind.velocity.linear * time, own.rotation};
}

Twist kinematic_velocity(const BodyKind& kind, double time, double span) {
  // Steady parts are added as they are: a difference of poses would round them, and would lose
  // whole turns.
  const Pose from = pose_without_drift(kind, time);
  const Pose to = pose_without_drift(kind, time + span);
  const Vec3 shift =
      (to.position - from.position) + (to.rotation * kind.center - from.rotation * kind.center);
  return {kind.velocity.linear + shift / span,
          kind.motion ? to_rotation_vector(to.rotation * inverse(from.rotation)) / span
                      : kind.velocity.angular};
}

}  // namespace stiction
