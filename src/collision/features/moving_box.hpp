// A box at the start of a sweep and one at its end. What moves on straight lines stays inside their
// blend, so two of them never meet if one side parts them at both times. Unlike a box round the
// whole motion, this does not grow when neighbours move together.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/carriers.hpp"

#if defined(__AVX2__) && defined(STICTION_PACK_BYTES)
#include <immintrin.h>
#define STICTION_BOXES_AVX
#elif defined(__SSE2__) && !defined(__CUDA_ARCH__)
#include <emmintrin.h>
#define STICTION_BOXES_SSE
#endif

namespace stiction {

struct alignas(16) MovingBox {
  /// How far it reaches along x, y and z at the start, the same at the end, and then both against
  /// the axes. The fourth of each is zero.
  std::array<std::array<float, 4>, 4> reach;

  /// A bit for each number of `reach` that falls short of `b`.
  [[nodiscard]] STICTION_INLINE std::uint32_t short_of(const MovingBox& b) const {
    std::uint32_t bits = 0;
#if defined(STICTION_BOXES_AVX) && defined(__AVX512DQ__)
    const __m512 other = _mm512_loadu_ps(&b.reach);
    const __m512 facing =
        __builtin_shufflevector(other, other, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7);
    bits = _mm512_movepi32_mask(_mm512_castps_si512(_mm512_loadu_ps(&reach) + facing));
#elif defined(STICTION_BOXES_AVX)
    const auto rows = [&](int row) __attribute__((always_inline)) {
      return _mm256_movemask_ps(_mm256_loadu_ps(reach[row].data()) +
                                _mm256_loadu_ps(b.reach[row ^ 2].data()));
    };
    bits = static_cast<std::uint32_t>(rows(0) | rows(2) << 8);
#elif defined(STICTION_BOXES_SSE)
    const auto one = [&](int row) __attribute__((always_inline)) {
      return _mm_movemask_ps(_mm_load_ps(reach[row].data()) + _mm_load_ps(b.reach[row ^ 2].data()));
    };
    bits = static_cast<std::uint32_t>(one(0) | one(1) << 4 | one(2) << 8 | one(3) << 12);
#else
    for (int row = 0; row < 4; ++row) {
      for (int i = 0; i < 3; ++i) {
        if (reach[row][i] + b.reach[row ^ 2][i] < 0) bits |= 1U << (4 * row + i);
      }
    }
#endif
    return bits;
  }

  /// From those bits, one for each side that is clear at both times: 0 to 2, and 4 to 6.
  STICTION_INLINE static std::uint32_t parting_sides(std::uint32_t short_bits) {
    const std::uint32_t both = short_bits & short_bits >> 4U;
    return (both & 7U) | (both >> 4U & 0x70U);
  }
};

/// Eight boxes side by side, so that one is tested against all at once.
struct alignas(16) BoxNode {
  static constexpr std::uint32_t width = 8;

  static constexpr float nowhere = -1e37F;  ///< The reach of a lane that is not used.

  /// As MovingBox's, without the zeros.
  std::array<std::array<float, width>, 12> reach;
  std::array<std::uint32_t, width> groups;  ///< The one that all inside a box share.

  /// A bit for each lane that meets a lane of another node, and is of another group.
  [[nodiscard]] STICTION_INLINE std::uint32_t lanes_meeting(const BoxNode& other,
                                                            std::uint32_t lane) const {
    const std::uint32_t group = other.groups[lane];
    std::uint32_t parted = 0;
#ifdef STICTION_BOXES_AVX
    const auto side = [&](int own, int facing) __attribute__((always_inline)) {
      return _mm256_and_ps(_mm256_loadu_ps(reach[own].data()) + other.reach[facing][lane],
                           _mm256_loadu_ps(reach[own + 3].data()) + other.reach[facing + 3][lane]);
    };
    const auto axis = [&](int i) __attribute__((always_inline)) {
      return _mm256_or_ps(side(i, i + 6), side(i + 6, i));
    };
    parted = static_cast<std::uint32_t>(
        _mm256_movemask_ps(_mm256_or_ps(_mm256_or_ps(axis(0), axis(1)), axis(2))));
#elif defined(STICTION_BOXES_SSE)
    __m128 low = _mm_setzero_ps();
    __m128 high = low;
    const auto side = [&](int own, int facing) {
      const __m128 start = _mm_set1_ps(other.reach[facing][lane]);
      const __m128 end = _mm_set1_ps(other.reach[facing + 3][lane]);
      const auto behind = [&](int first) {
        return _mm_and_ps(_mm_add_ps(_mm_load_ps(&reach[own][first]), start),
                          _mm_add_ps(_mm_load_ps(&reach[own + 3][first]), end));
      };
      low = _mm_or_ps(low, behind(0));
      high = _mm_or_ps(high, behind(4));
    };
    side(0, 6), side(1, 7), side(2, 8), side(6, 0), side(7, 1), side(8, 2);
    parted = static_cast<std::uint32_t>(_mm_movemask_ps(low) | _mm_movemask_ps(high) << 4);
#else
    for (int side = 0; side < 6; ++side) {
      const int own = side < 3 ? side : side + 3;
      const int facing = (own + 6) % 12;
      for (std::uint32_t i = 0; i < width; ++i) {
        const bool clear = reach[own][i] + other.reach[facing][lane] < 0 &&
                           reach[own + 3][i] + other.reach[facing + 3][lane] < 0;
        parted |= clear ? 1U << i : 0;
      }
    }
#endif
    if (group != no_group) {
      for (std::uint32_t i = 0; i < width; ++i) parted |= groups[i] == group ? 1U << i : 0;
    }
    return ~parted & 0xffU;
  }
};

/// The index of the lowest bit that is set.
STICTION_INLINE std::uint32_t lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return static_cast<std::uint32_t>(__builtin_ctzll(bits));
#endif
}

STICTION_INLINE constexpr std::uint32_t count_bits(std::uint64_t bits) {
  bits -= bits >> 1U & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + (bits >> 2U & 0x3333333333333333U);
  return ((bits + (bits >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56U;
}

}  // namespace stiction
