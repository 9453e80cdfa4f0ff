// Elementary functions from basic operations, so that a scalar and a pack get the same bits on any
// machine. For doubles alone.
#pragma once

#include <cstdint>
#include <numbers>
#include <type_traits>

#include "math/pack.hpp"

namespace stiction {

template <class T>
STICTION_INLINE T magnitude(const T& a) {
  return a < T{} ? -a : a;
}

/// z (1 + w / 3 + w^2 / 5 + ...): atanh(z) if w is z^2, and atan(z) if it is -z^2. For |z| < 0.2.
template <class T>
STICTION_INLINE T odd_series(const T& z, const T& w) {
  const T w2 = w * w;
  const T w4 = w2 * w2;
  const T low = (1.0 + w * (1.0 / 3)) + w2 * (1.0 / 5 + w * (1.0 / 7));
  const T middle = (1.0 / 9 + w * (1.0 / 11)) + w2 * (1.0 / 13 + w * (1.0 / 15));
  const T high = (1.0 / 17 + w * (1.0 / 19)) + w2 * (1.0 / 21);
  return z * (low + w4 * (middle + w4 * high));
}

/// Of a positive, normal number.
template <class T>
STICTION_INLINE T logarithm(const T& a) {
  using Bits = std::conditional_t<std::is_same_v<T, double>, std::int64_t, decltype(a < T{})>;
  constexpr std::int64_t one = 0x3ff0000000000000;
  constexpr std::int64_t root_half = 0x3fe6a09e667f3bcd;
  constexpr std::int64_t two_to_52 = 0x4330000000000000;
  // Splits off the power of two that leaves a factor between the roots of a half and of two.
  const Bits shifted = __builtin_bit_cast(Bits, a) + (one - root_half);
  const T power = __builtin_bit_cast(T, (shifted >> 52) | two_to_52) - (0x1p52 + 1023);
  const T factor = __builtin_bit_cast(T, (shifted & 0xfffffffffffff) + root_half);
  const T z = (factor - 1.0) / (factor + 1.0);
  return power * std::numbers::ln2 + 2.0 * odd_series<T>(z, z * z);
}

/// As atan2(sine, cosine).
template <class T>
STICTION_INLINE T angle_of(const T& sine, const T& cosine) {
  T tangent =
      sine / (square_root<T>(sine * sine + cosine * cosine) + magnitude(cosine) + tiny<T>());
  for (int halving = 0; halving < 2; ++halving) {
    tangent = tangent / (1.0 + square_root<T>(1.0 + tangent * tangent));
  }
  const T angle = 8.0 * odd_series<T>(tangent, -tangent * tangent);
  const T half_turn = sine < T{} ? splat<T>(-std::numbers::pi) : splat<T>(std::numbers::pi);
  return cosine < T{} ? half_turn - angle : angle;
}

}  // namespace stiction
