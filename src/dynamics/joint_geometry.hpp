// What a joint holds at zero, and its coordinate, as functions of its two bodies' poses.
#pragma once

#include <array>
#include <cstddef>

#include "math/pose.hpp"
#include "model/model.hpp"

namespace stiction {

/// A quantity, and its rate of change for each body's velocity.
struct JointMeasure {
  double value = 0;
  Twist on_a;
  Twist on_b;
  bool angular = false;
};

struct JointGeometry {
  std::array<JointMeasure, 6> locked;
  std::size_t locked_count = 0;
  JointMeasure coordinate;  ///< Zero for ball and weld joints.
  Vec3 arm_a;               ///< From each centre of mass to its anchor.
  Vec3 arm_b;
};

/// A hinge's angle is counted through whole turns, to the one nearest `expected`.
[[nodiscard]] JointGeometry measure_joint(const JointModel& joint, const Pose& a, const Pose& b,
                                          double expected);

/// Its coordinate alone.
[[nodiscard]] double joint_coordinate(const JointModel& joint, const Pose& a, const Pose& b,
                                      double expected);

}  // namespace stiction
