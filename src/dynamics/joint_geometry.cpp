#include "dynamics/joint_geometry.hpp"

#include <cmath>
#include <numbers>

namespace stiction {
namespace {

JointMeasure along(double value, const Vec3& direction, const Vec3& arm_a, const Vec3& arm_b) {
  return {
      value, {direction, cross(arm_a, direction)}, {-direction, cross(direction, arm_b)}, false};
}

JointMeasure about(double value, const Vec3& axis) {
  return {value, {{}, axis}, {{}, -axis}, true};
}

double hinge_angle(const Quat& frame_a, const Quat& frame_b, double expected) {
  constexpr double turn = 2 * std::numbers::pi;
  const Quat relative = inverse(frame_b) * frame_a;
  const double angle = 2 * std::atan2(relative.v.z, relative.w);
  return std::abs(angle - expected) < turn / 2 ? angle
                                               : expected + std::remainder(angle - expected, turn);
}

}  // namespace

JointGeometry measure_joint(const JointModel& joint, const Pose& a, const Pose& b,
                            double expected) {
  JointGeometry result;
  const Vec3 arm_a = result.arm_a = a.rotation * joint.a.frame.position;
  const Vec3 arm_b = result.arm_b = b.rotation * joint.b.frame.position;
  const Vec3 offset = (a.position - b.position) + (arm_a - arm_b);
  const Quat frame_a = a.rotation * joint.a.frame.rotation;
  const Quat frame_b = b.rotation * joint.b.frame.rotation;
  const Mat3 axes = transposed(to_mat3(frame_b));
  constexpr Mat3 world = Mat3::identity();

  const auto lock = [&](const JointMeasure& measure) {
    result.locked[result.locked_count++] = measure;
  };
  const auto lock_position = [&] {
    for (int axis = 0; axis < 3; ++axis) lock(along(offset[axis], world[axis], arm_a, arm_b));
  };
  const auto lock_rotation = [&] {
    const Vec3 turn = to_rotation_vector(frame_a * inverse(frame_b));
    for (int axis = 0; axis < 3; ++axis) lock(about(turn[axis], world[axis]));
  };
  // The direction turns with b, which therefore acts at a's anchor.
  const auto slide = [&](const Vec3& axis) {
    return along(dot(offset, axis), axis, arm_a, arm_b + offset);
  };

  switch (joint.type) {
    case JointType::ball:
      lock_position();
      break;
    case JointType::weld:
      lock_position();
      lock_rotation();
      break;
    case JointType::slider:
      lock(slide(axes.x));
      lock(slide(axes.y));
      lock_rotation();
      result.coordinate = slide(axes.z);
      break;
    case JointType::hinge: {
      lock_position();
      const Vec3 pin = frame_a * world.z;
      lock(about(dot(pin, axes.x), cross(pin, axes.x)));
      lock(about(dot(pin, axes.y), cross(pin, axes.y)));
      result.coordinate = about(hinge_angle(frame_a, frame_b, expected), axes.z);
      break;
    }
    case JointType::distance:
      result.coordinate = along(norm(offset) - joint.length, normalized(offset), arm_a, arm_b);
      if (!joint.limits && !joint.motor && joint.stiffness + joint.damping == 0)
        lock(result.coordinate);
      break;
    case JointType::tendon:
      break;
  }
  return result;
}

double joint_coordinate(const JointModel& joint, const Pose& a, const Pose& b, double expected) {
  if (joint.type == JointType::ball || joint.type == JointType::weld) return 0;
  if (joint.type != JointType::hinge) return measure_joint(joint, a, b, expected).coordinate.value;
  return hinge_angle(a.rotation * joint.a.frame.rotation, b.rotation * joint.b.frame.rotation,
                     expected);
}

}  // namespace stiction
