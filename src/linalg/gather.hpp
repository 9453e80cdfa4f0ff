// Fills the lanes of packs from records that lie anywhere. For *_simd.cpp files alone.
#pragma once

#include <cstddef>
#include <utility>

#include "linalg/doubles.hpp"
#include "linalg/four.hpp"
#include "math/vec3.hpp"

namespace stiction::STICTION_TARGET {

/// Four consecutive numbers of each lane's record. One that goes unused costs nothing.
struct Gathered {
  Doubles first;
  Doubles second;
  Doubles third;
  Doubles fourth;

  [[nodiscard]] STICTION_INLINE Vec3Of<Doubles> front() const { return {first, second, third}; }
  [[nodiscard]] STICTION_INLINE Vec3Of<Doubles> back() const { return {second, third, fourth}; }
};

template <class Value, std::size_t... Lane>
STICTION_INLINE Doubles gather_one(const Value& value, std::index_sequence<Lane...> /*lanes*/) {
  return Doubles{value(Lane)...};
}

/// value(lane) in each lane.
template <class Value>
STICTION_INLINE Doubles gather_one(const Value& value) {
  return gather_one(value, std::make_index_sequence<width>());
}

/// start(lane) points at the first of the four.
template <class Start>
STICTION_INLINE Gathered gather_four(const Start& start) {
#if STICTION_PACK_BYTES == 0
  const double* a = start(0);
  return {a[0], a[1], a[2], a[3]};
#elif STICTION_PACK_BYTES == 16
  const double* a = start(0);
  const double* b = start(1);
  return {Doubles{a[0], b[0]}, Doubles{a[1], b[1]}, Doubles{a[2], b[2]}, Doubles{a[3], b[3]}};
#elif STICTION_PACK_BYTES == 32
  const auto at = [&](std::size_t lane) __attribute__((always_inline)) {
    return *reinterpret_cast<const linalg::Four*>(start(lane));
  };
  const Doubles low_even = __builtin_shufflevector(at(0), at(1), 0, 4, 2, 6);
  const Doubles low_odd = __builtin_shufflevector(at(0), at(1), 1, 5, 3, 7);
  const Doubles high_even = __builtin_shufflevector(at(2), at(3), 0, 4, 2, 6);
  const Doubles high_odd = __builtin_shufflevector(at(2), at(3), 1, 5, 3, 7);
  return {__builtin_shufflevector(low_even, high_even, 0, 1, 4, 5),
          __builtin_shufflevector(low_odd, high_odd, 0, 1, 4, 5),
          __builtin_shufflevector(low_even, high_even, 2, 3, 6, 7),
          __builtin_shufflevector(low_odd, high_odd, 2, 3, 6, 7)};
#else
  const auto two_from = [&](std::size_t lane) __attribute__((always_inline)) {
    return __builtin_shufflevector(*reinterpret_cast<const linalg::Four*>(start(lane)),
                                   *reinterpret_cast<const linalg::Four*>(start(lane + 2)), 0, 1, 2,
                                   3, 4, 5, 6, 7);
  };
  const Doubles a = two_from(0);
  const Doubles b = two_from(1);
  const Doubles c = two_from(4);
  const Doubles d = two_from(5);
  const Doubles low_even = __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14);
  const Doubles low_odd = __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15);
  const Doubles high_even = __builtin_shufflevector(c, d, 0, 8, 2, 10, 4, 12, 6, 14);
  const Doubles high_odd = __builtin_shufflevector(c, d, 1, 9, 3, 11, 5, 13, 7, 15);
  return {__builtin_shufflevector(low_even, high_even, 0, 1, 4, 5, 8, 9, 12, 13),
          __builtin_shufflevector(low_odd, high_odd, 0, 1, 4, 5, 8, 9, 12, 13),
          __builtin_shufflevector(low_even, high_even, 2, 3, 6, 7, 10, 11, 14, 15),
          __builtin_shufflevector(low_odd, high_odd, 2, 3, 6, 7, 10, 11, 14, 15)};
#endif
}

}  // namespace stiction::STICTION_TARGET
