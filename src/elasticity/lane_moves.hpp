// Moves numbers between the lanes of packs and the vertices or blocks that they belong to, as many
// at a time as the target allows. For *_simd.cpp files alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "elasticity/doubles.hpp"
#include "elasticity/element.hpp"
#include "linalg/four.hpp"

namespace stiction::STICTION_TARGET {

/// It may read one number past a vertex.
STICTION_INLINE Vec3Of<Doubles> gather(const Vec3* positions, const std::uint32_t* vertices) {
#if STICTION_PACK_BYTES == 0
  return positions[vertices[0]];
#elif STICTION_PACK_BYTES == 16
  const Vec3& a = positions[vertices[0]];
  const Vec3& b = positions[vertices[1]];
  return {Doubles{a.x, b.x}, Doubles{a.y, b.y}, Doubles{a.z, b.z}};
#else
  // Each half of the lanes gives x and z in pairs, and y in pairs.
  Doubles xz[2];  // NOLINT(*-avoid-c-arrays): a template would drop the attributes
  Doubles y[2];   // NOLINT(*-avoid-c-arrays)
  const auto* first = reinterpret_cast<const char*>(positions);
#pragma GCC unroll 2
  for (std::size_t half = 0; half < 2; ++half, vertices += width / 2) {
    const auto at = [&](std::size_t lane) __attribute__((always_inline)) {
      return *reinterpret_cast<const linalg::Four*>(first + vertices[lane] * sizeof(Vec3));
    };
#if STICTION_PACK_BYTES == 32
    xz[half] = __builtin_shufflevector(at(0), at(1), 0, 4, 2, 6);
    y[half] = __builtin_shufflevector(at(0), at(1), 1, 5, 3, 7);
  }
  return {__builtin_shufflevector(xz[0], xz[1], 0, 1, 4, 5),
          __builtin_shufflevector(y[0], y[1], 0, 1, 4, 5),
          __builtin_shufflevector(xz[0], xz[1], 2, 3, 6, 7)};
#else
    const Doubles even = __builtin_shufflevector(at(0), at(2), 0, 1, 2, 3, 4, 5, 6, 7);
    const Doubles odd = __builtin_shufflevector(at(1), at(3), 0, 1, 2, 3, 4, 5, 6, 7);
    xz[half] = __builtin_shufflevector(even, odd, 0, 8, 2, 10, 4, 12, 6, 14);
    y[half] = __builtin_shufflevector(even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
  }
  return {__builtin_shufflevector(xz[0], xz[1], 0, 1, 4, 5, 8, 9, 12, 13),
          __builtin_shufflevector(y[0], y[1], 0, 1, 4, 5, 8, 9, 12, 13),
          __builtin_shufflevector(xz[0], xz[1], 2, 3, 6, 7, 10, 11, 14, 15)};
#endif
#endif
}

#if STICTION_PACK_BYTES > 0
using Two [[gnu::vector_size(16), gnu::aligned(8), gnu::may_alias]] = double;

/// The even or the odd lanes of two packs, in turn.
template <std::size_t Odd, std::size_t... Index>
STICTION_INLINE Doubles in_pairs(const Doubles& a, const Doubles& b,
                                 std::index_sequence<Index...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (Index / 2 * 2 + Odd + Index % 2 * width)...);
}
#endif

/// Adds each of `width` lanes of `Rows` rows, an odd count, to as many numbers from target(lane)
/// on.
template <std::size_t Rows, class Target>
STICTION_INLINE void add_lanes(const double* rows, const Target& target) {
#if STICTION_PACK_BYTES == 0
  double* const sums = target(0);
  for (std::size_t row = 0; row < Rows; ++row) sums[row] += rows[row * element_lanes];
#else
  const LaneRows<Doubles> packs{rows};
  alignas(64) double pairs[Rows - 1][width];  // NOLINT(*-avoid-c-arrays)
  for (std::size_t row = 0; row + 1 < Rows; row += 2) {
    const Doubles even = in_pairs<0>(packs[row], packs[row + 1], std::make_index_sequence<width>());
    const Doubles odd = in_pairs<1>(packs[row], packs[row + 1], std::make_index_sequence<width>());
    __builtin_memcpy(pairs[row], &even, sizeof even);
    __builtin_memcpy(pairs[row + 1], &odd, sizeof odd);
  }
  for (std::size_t lane = 0; lane < width; ++lane) {
    double* const sums = target(lane);
    for (std::size_t row = 0; row + 1 < Rows; row += 2) {
      *reinterpret_cast<Two*>(sums + row) +=
          *reinterpret_cast<const Two*>(&pairs[row + lane % 2][lane / 2 * 2]);
    }
    sums[Rows - 1] += rows[(Rows - 1) * element_lanes + lane];
  }
#endif
}

}  // namespace stiction::STICTION_TARGET
