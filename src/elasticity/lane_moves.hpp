// Moves numbers between the lanes of packs and the vertices or blocks that they belong to, as many
// at a time as the target allows. For *_simd.cpp files alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "elasticity/element.hpp"
#include "linalg/gather.hpp"

namespace stiction::STICTION_TARGET {

/// It may read one number past a vertex.
STICTION_INLINE Vec3Of<Doubles> gather(const Vec3* positions, const std::uint32_t* vertices) {
  return gather_four([&](std::size_t lane)
                         __attribute__((always_inline)) { return &positions[vertices[lane]].x; })
      .front();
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
