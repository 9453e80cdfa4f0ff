// Arithmetic that reads the same for a scalar and for a SIMD pack (a GCC vector), and gives each
// lane the bits that the scalar gets. Select with `mask ? a : b`.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "math/vec3.hpp"

namespace stiction {

template <class T>
struct LaneType {
  using Type = std::remove_cvref_t<decltype(std::declval<T>()[0])>;
};
template <>
struct LaneType<double> {
  using Type = double;
};
template <>
struct LaneType<float> {
  using Type = float;
};

template <class T>
using Lane = typename LaneType<T>::Type;

template <class T>
STICTION_INLINE T splat(double value) {
  return static_cast<Lane<T>>(value) - T{};
}

#if defined(__AVX__) && defined(STICTION_PACK_BYTES)
#define STICTION_WIDE_BOUNDS
/// The selections below in one instruction. GCC makes a comparison and a blend of them, which take
/// three times as long.
template <bool Larger, class T>
STICTION_INLINE T wide_bound(const T& a, const T& b) {
  T bound;
  if constexpr (Larger && sizeof(Lane<T>) == 4) {
    asm("vmaxps %2, %1, %0" : "=v"(bound) : "v"(a), "v"(b));
  } else if constexpr (Larger) {
    asm("vmaxpd %2, %1, %0" : "=v"(bound) : "v"(a), "v"(b));
  } else if constexpr (sizeof(Lane<T>) == 4) {
    asm("vminps %2, %1, %0" : "=v"(bound) : "v"(a), "v"(b));
  } else {
    asm("vminpd %2, %1, %0" : "=v"(bound) : "v"(a), "v"(b));
  }
  return bound;
}
#endif

template <class T>
STICTION_INLINE T larger(const T& a, const T& b) {
#ifdef STICTION_WIDE_BOUNDS
  if constexpr (!std::is_arithmetic_v<T>) return wide_bound<true>(a, b);
#endif
  return a > b ? a : b;
}

template <class T>
STICTION_INLINE T smaller(const T& a, const T& b) {
#ifdef STICTION_WIDE_BOUNDS
  if constexpr (!std::is_arithmetic_v<T>) return wide_bound<false>(a, b);
#endif
  return a < b ? a : b;
}

template <class T>
STICTION_INLINE T square_root(const T& a) {
  if constexpr (std::is_same_v<T, double>) {
    return __builtin_sqrt(a);
  } else if constexpr (std::is_same_v<T, float>) {
    return __builtin_sqrtf(a);
  } else {
    T root{};
    // The compiler turns this loop into one instruction.
    for (std::size_t lane = 0; lane < sizeof(T) / sizeof(Lane<T>); ++lane) {
      root[lane] = square_root<Lane<T>>(a[lane]);
    }
    return root;
  }
}

template <class T>
STICTION_INLINE Lane<T> largest_lane(const T& a) {
  if constexpr (std::is_floating_point_v<T>) {
    return a;
  } else {
    Lane<T> result = a[0];
    for (std::size_t lane = 1; lane < sizeof(T) / sizeof(Lane<T>); ++lane) {
      result = larger<Lane<T>>(result, a[lane]);
    }
    return result;
  }
}

template <class Mask, class T>
STICTION_INLINE Vec3Of<T> select(const Mask& mask, const Vec3Of<T>& a, const Vec3Of<T>& b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}

/// Keeps a divisor from zero, and is far below any real value.
template <class T>
STICTION_INLINE T tiny() {
  return splat<T>(std::is_same_v<Lane<T>, float> ? 1e-30 : 1e-290);
}

}  // namespace stiction
