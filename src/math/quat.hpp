#pragma once

#include <array>
#include <cmath>

#include "math/mat3.hpp"
#include "math/vec3.hpp"

namespace stiction {

/// A rotation, as a unit quaternion.
struct Quat {
  double w = 1;
  Vec3 v;

  STICTION_INLINE constexpr Quat operator*(const Quat& b) const {
    return {w * b.w - dot(v, b.v), b.v * w + v * b.w + cross(v, b.v)};
  }
  STICTION_INLINE constexpr Vec3 operator*(const Vec3& a) const {
    const Vec3 twice = cross(v, a) * 2;
    return a + twice * w + cross(v, twice);
  }
  constexpr bool operator==(const Quat&) const = default;
};

STICTION_INLINE constexpr Quat inverse(const Quat& q) { return {q.w, -q.v}; }

STICTION_INLINE Quat normalized(const Quat& q) {
  const double length = std::sqrt(q.w * q.w + dot(q.v, q.v));
  return {q.w / length, q.v / length};
}

/// The rotation by the length of `turn` about its direction.
STICTION_INLINE Quat from_rotation_vector(const Vec3& turn) {
  const double angle = norm(turn);
  return angle > 0 ? Quat{std::cos(angle / 2), turn * (std::sin(angle / 2) / angle)} : Quat{};
}

/// The shortest rotation vector that gives `q`.
STICTION_INLINE Vec3 to_rotation_vector(const Quat& q) {
  const double sine = norm(q.v);
  return sine > 0 ? q.v * (std::copysign(2 * std::atan2(sine, std::abs(q.w)), q.w) / sine) : Vec3{};
}

STICTION_INLINE constexpr Mat3 to_mat3(const Quat& q) {
  const auto [x, y, z] = q.v;
  return {{1 - 2 * (y * y + z * z), 2 * (x * y - q.w * z), 2 * (x * z + q.w * y)},
          {2 * (x * y + q.w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - q.w * x)},
          {2 * (x * z - q.w * y), 2 * (y * z + q.w * x), 1 - 2 * (x * x + y * y)}};
}

constexpr Quat to_quat(const std::array<double, 4>& a) { return {a[0], {a[1], a[2], a[3]}}; }
constexpr std::array<double, 4> to_array(const Quat& q) { return {q.w, q.v.x, q.v.y, q.v.z}; }

}  // namespace stiction
