// The paths of kinematic bodies.
#pragma once

#include "math/pose.hpp"
#include "model/model.hpp"

namespace stiction {

/// Where the body's frame is at `time`.
[[nodiscard]] Pose kinematic_pose(const BodyKind& kind, double time);

/// The constant velocity that takes the body's frame from its pose at `time` to that at
/// `time + span`.
[[nodiscard]] Twist kinematic_velocity(const BodyKind& kind, double time, double span);

}  // namespace stiction
