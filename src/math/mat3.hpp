#pragma once

#include "math/vec3.hpp"

namespace stiction {

/// A 3 x 3 matrix, by rows.
struct Mat3 {
  Vec3 x;
  Vec3 y;
  Vec3 z;

  STICTION_INLINE static constexpr Mat3 diagonal(const Vec3& d) {
    return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
  }
  STICTION_INLINE static constexpr Mat3 identity(double scale = 1) {
    return diagonal({scale, scale, scale});
  }

  STICTION_INLINE constexpr Vec3& operator[](int row) { return row == 0 ? x : row == 1 ? y : z; }
  STICTION_INLINE constexpr const Vec3& operator[](int row) const {
    return row == 0 ? x : row == 1 ? y : z;
  }
  [[nodiscard]] STICTION_INLINE constexpr Vec3 column(int j) const { return {x[j], y[j], z[j]}; }

  STICTION_INLINE constexpr Mat3 operator+(const Mat3& b) const {
    return {x + b.x, y + b.y, z + b.z};
  }
  STICTION_INLINE constexpr Mat3 operator-(const Mat3& b) const {
    return {x - b.x, y - b.y, z - b.z};
  }
  STICTION_INLINE constexpr Mat3& operator+=(const Mat3& b) { return *this = *this + b; }
  STICTION_INLINE constexpr Mat3 operator*(double s) const { return {x * s, y * s, z * s}; }
  STICTION_INLINE constexpr Vec3 operator*(const Vec3& v) const {
    return {dot(x, v), dot(y, v), dot(z, v)};
  }
  /// The transpose times `v`.
  [[nodiscard]] STICTION_INLINE constexpr Vec3 transposed_times(const Vec3& v) const {
    return x * v.x + y * v.y + z * v.z;
  }
  STICTION_INLINE constexpr Mat3 operator*(const Mat3& b) const {
    return {b.transposed_times(x), b.transposed_times(y), b.transposed_times(z)};
  }
};

STICTION_INLINE constexpr Mat3 transposed(const Mat3& a) {
  return {a.column(0), a.column(1), a.column(2)};
}

STICTION_INLINE constexpr double trace(const Mat3& a) { return a.x.x + a.y.y + a.z.z; }

STICTION_INLINE constexpr double determinant(const Mat3& a) { return dot(a.x, cross(a.y, a.z)); }

STICTION_INLINE constexpr Mat3 inverse(const Mat3& a) {
  return transposed({cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)}) * (1 / determinant(a));
}

STICTION_INLINE constexpr Mat3 outer(const Vec3& a, const Vec3& b) {
  return {b * a.x, b * a.y, b * a.z};
}

/// The matrix that maps v to cross(a, v).
STICTION_INLINE constexpr Mat3 skew(const Vec3& a) {
  return {{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}};
}

/// A symmetric 3 x 3 matrix of a scalar or of a SIMD pack.
template <class T>
struct Sym3Of {
  T xx{};
  T yy{};
  T zz{};
  T xy{};
  T xz{};
  T yz{};

  STICTION_INLINE constexpr Vec3Of<T> operator*(const Vec3Of<T>& v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z,
            xz * v.x + yz * v.y + zz * v.z};
  }
};

using Sym3 = Sym3Of<double>;

STICTION_INLINE constexpr Sym3 to_sym3(const Mat3& a) {
  return {a.x.x, a.y.y, a.z.z, a.x.y, a.x.z, a.y.z};
}

STICTION_INLINE constexpr Mat3 to_mat3(const Sym3& a) {
  return {{a.xx, a.xy, a.xz}, {a.xy, a.yy, a.yz}, {a.xz, a.yz, a.zz}};
}

}  // namespace stiction
