#pragma once

#include "math/quat.hpp"
#include "math/vec3.hpp"

namespace stiction {

/// Maps a frame's own coordinates to those of its parent.
struct Pose {
  Vec3 position;
  Quat rotation;

  STICTION_INLINE constexpr Vec3 operator*(const Vec3& point) const {
    return position + rotation * point;
  }
  STICTION_INLINE constexpr Pose operator*(const Pose& b) const {
    return {*this * b.position, rotation * b.rotation};
  }
};

STICTION_INLINE constexpr Pose inverse(const Pose& pose) {
  const Quat back = inverse(pose.rotation);
  return {-(back * pose.position), back};
}

/// A linear and an angular part, in world axes: a velocity, a displacement or an impulse.
struct Twist {
  Vec3 linear;
  Vec3 angular;

  STICTION_INLINE constexpr Twist operator+(const Twist& b) const {
    return {linear + b.linear, angular + b.angular};
  }
  STICTION_INLINE constexpr Twist operator-(const Twist& b) const {
    return {linear - b.linear, angular - b.angular};
  }
  STICTION_INLINE constexpr Twist operator*(double s) const { return {linear * s, angular * s}; }
  STICTION_INLINE constexpr Twist& operator+=(const Twist& b) { return *this = *this + b; }

  /// The motion of the point at `arm` from the origin.
  [[nodiscard]] STICTION_INLINE constexpr Vec3 at(const Vec3& arm) const {
    return linear + cross(angular, arm);
  }
};

STICTION_INLINE constexpr double dot(const Twist& a, const Twist& b) {
  return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

}  // namespace stiction
