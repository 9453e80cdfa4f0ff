// The paths of kinematic bodies.
#pragma once

#include "math/pose.hpp"
#include "model/model.hpp"

namespace stiction {

/// Interpolates positions and rotations, each among the keyframes that give it, and holds them
/// beyond the ends. What no keyframe gives comes from `rest`.
[[nodiscard]] Pose keyframed_pose(const std::vector<Keyframe>& keyframes, const Pose& rest,
                                  double time);

/// Where the body's frame is at `time`.
[[nodiscard]] Pose kinematic_pose(const BodyKind& kind, double time);

/// The constant velocity that takes the body's frame from its pose at `time` to that at
/// `time + span`.
[[nodiscard]] Twist kinematic_velocity(const BodyKind& kind, double time, double span);

}  // namespace stiction
