// Three-vectors of a scalar or of a SIMD pack.
#pragma once

#include <array>
#include <cmath>

// Forced inlining keeps code built for a wide SIMD target out of the symbols that the linker
// shares between targets.
#ifdef __CUDACC__
#define STICTION_INLINE __host__ __device__ __forceinline__
#else
#define STICTION_INLINE __attribute__((always_inline)) inline
#endif

namespace stiction {

template <class T>
struct Vec3Of {
  T x{};
  T y{};
  T z{};

  STICTION_INLINE constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  STICTION_INLINE constexpr const T& operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  STICTION_INLINE constexpr Vec3Of operator-() const { return {-x, -y, -z}; }
  STICTION_INLINE constexpr Vec3Of operator+(const Vec3Of& b) const {
    return {x + b.x, y + b.y, z + b.z};
  }
  STICTION_INLINE constexpr Vec3Of operator-(const Vec3Of& b) const {
    return {x - b.x, y - b.y, z - b.z};
  }
  STICTION_INLINE constexpr Vec3Of operator*(const T& s) const { return {x * s, y * s, z * s}; }
  STICTION_INLINE constexpr Vec3Of operator/(const T& s) const { return {x / s, y / s, z / s}; }
  STICTION_INLINE constexpr Vec3Of& operator+=(const Vec3Of& b) { return *this = *this + b; }
  STICTION_INLINE constexpr Vec3Of& operator-=(const Vec3Of& b) { return *this = *this - b; }
  STICTION_INLINE constexpr Vec3Of& operator*=(const T& s) { return *this = *this * s; }
  STICTION_INLINE friend constexpr Vec3Of operator*(const T& s, const Vec3Of& a) { return a * s; }
  constexpr bool operator==(const Vec3Of&) const = default;
};

using Vec3 = Vec3Of<double>;

template <class T>
STICTION_INLINE constexpr T dot(const Vec3Of<T>& a, const Vec3Of<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
STICTION_INLINE constexpr Vec3Of<T> cross(const Vec3Of<T>& a, const Vec3Of<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
STICTION_INLINE constexpr T norm_squared(const Vec3Of<T>& a) {
  return dot(a, a);
}

STICTION_INLINE double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }

/// The unit vector along `a`, or `fallback` if `a` is zero.
STICTION_INLINE Vec3 normalized(const Vec3& a, const Vec3& fallback = {0, 0, 1}) {
  const double length = norm(a);
  return length > 0 ? a / length : fallback;
}

STICTION_INLINE constexpr Vec3 min(const Vec3& a, const Vec3& b) {
  return {a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

STICTION_INLINE constexpr Vec3 max(const Vec3& a, const Vec3& b) {
  return {a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

STICTION_INLINE Vec3 abs(const Vec3& a) {
  return {__builtin_fabs(a.x), __builtin_fabs(a.y), __builtin_fabs(a.z)};
}

/// The product of each pair of components.
STICTION_INLINE constexpr Vec3 scaled(const Vec3& a, const Vec3& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

STICTION_INLINE constexpr int largest_axis(const Vec3& a) {
  return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
}

STICTION_INLINE constexpr double largest(const Vec3& a) {
  const double first = a.x > a.y ? a.x : a.y;
  return first > a.z ? first : a.z;
}

STICTION_INLINE bool is_finite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// A unit vector at right angles to `a`.
STICTION_INLINE Vec3 perpendicular(const Vec3& a) {
  return normalized(std::abs(a.x) > std::abs(a.z) ? Vec3{-a.y, a.x, 0} : Vec3{0, -a.z, a.y});
}

constexpr Vec3 to_vec3(const std::array<double, 3>& a) { return {a[0], a[1], a[2]}; }
constexpr std::array<double, 3> to_array(const Vec3& a) { return {a.x, a.y, a.z}; }

}  // namespace stiction
