// Nearest points in the sets that bound friction, for a scalar or a SIMD pack.
#pragma once

#include <type_traits>

#include "math/pack.hpp"
#include "math/vec3.hpp"

namespace stiction {

/// The part of `a` at right angles to the unit `normal`.
template <class T>
STICTION_INLINE Vec3Of<T> tangential(const Vec3Of<T>& a, const Vec3Of<T>& normal) {
  return a - normal * dot(a, normal);
}

template <class T>
STICTION_INLINE Vec3Of<T> project_on_ball(const Vec3Of<T>& z, const T& radius) {
  const T length = square_root(norm_squared(z));
  return z * smaller<T>(radius / larger(length, tiny<T>()), splat<T>(1));
}

/// The nearest point to `z` in the friction cone about `normal`.
template <class T>
STICTION_INLINE Vec3Of<T> project_on_cone(const Vec3Of<T>& z, const Vec3Of<T>& normal,
                                          const T& friction) {
  const T along = dot(z, normal);
  const Vec3Of<T> tangent = z - normal * along;
  const T across = square_root(norm_squared(tangent));
  // Inside the cone `along` is the larger, and outside it the nearest point of the surface is.
  const T on_surface = (along + friction * across) / (splat<T>(1) + friction * friction);
  const T kept = larger(larger(along, on_surface), T{});
  const T limit = friction * kept;
  return normal * kept +
         tangent * (across > limit ? limit / larger(across, tiny<T>()) : splat<T>(1));
}

/// The nearest point to `z` in the solid ellipsoid with these semi-axes, any of which may be zero
/// (Erleben, section 4). That point is a^2 z / (a^2 + t). Newton's method on 1/|q| - 1, with
/// q = a z / (a^2 + t), finds t in a few steps, since it starts left of the root.
template <class T>
STICTION_INLINE Vec3Of<T> project_on_ellipsoid(const Vec3Of<T>& point, const Vec3Of<T>& semi_axes) {
  constexpr bool single = std::is_same_v<Lane<T>, float>;
  const T one = splat<T>(1);
  // In units of the longest axis, so that squares neither overflow nor vanish.
  const T unit = larger(larger(semi_axes.x, semi_axes.y), semi_axes.z);
  const T per_unit = unit > tiny<T>() ? one / unit : T{};
  const Vec3Of<T> axes = semi_axes * per_unit;
  const Vec3Of<T> z = point * per_unit;
  const Vec3Of<T> squares{axes.x * axes.x, axes.y * axes.y, axes.z * axes.z};
  const Vec3Of<T> pull{axes.x * z.x, axes.y * z.y, axes.z * z.z};

  T t{};
  for (int axis = 0; axis < 3; ++axis)
    t = larger(t, larger(pull[axis], -pull[axis]) - squares[axis]);
  Vec3Of<T> weight;
  for (int iteration = 0; iteration < 16; ++iteration) {
    weight = {one / larger(squares.x + t, tiny<T>()), one / larger(squares.y + t, tiny<T>()),
              one / larger(squares.z + t, tiny<T>())};
    const Vec3Of<T> q{pull.x * weight.x, pull.y * weight.y, pull.z * weight.z};
    const T sum = norm_squared(q);
    const T excess = square_root(sum) - one - splat<T>(single ? 1e-6 : 1e-14);
    if (!(largest_lane(excess > T{} ? one : T{}) > 0)) break;
    const T slope = q.x * q.x * weight.x + q.y * q.y * weight.y + q.z * q.z * weight.z;
    // Finished lanes stay put, so that no lane's result depends on its neighbours.
    t = excess > T{} ? t + (square_root(sum) - one) * sum / slope : t;
  }
  return {point.x * (squares.x * weight.x), point.y * (squares.y * weight.y),
          point.z * (squares.z * weight.z)};
}

}  // namespace stiction
