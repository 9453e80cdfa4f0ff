// A box at the start of a sweep and one at its end. What moves on straight lines stays inside their
// blend, so two of them never meet if one side parts them at both times. Unlike a box round the
// whole motion, this does not grow when neighbours move together.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/carriers.hpp"

#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
#include <emmintrin.h>
#define STICTION_BOXES_SSE
#endif

namespace stiction {

struct alignas(16) MovingBox {
  /// How far it reaches along x, y and z at the start, the same at the end, and then all six along
  /// the opposite directions.
  std::array<float, 12> reach;

  STICTION_INLINE static MovingBox none() {
    MovingBox box;  // NOLINT(*-member-init)
    for (float& side : box.reach) side = -1e37F;
    return box;
  }

  STICTION_INLINE MovingBox operator|(const MovingBox& b) const {
    MovingBox box;  // NOLINT(*-member-init)
#ifdef STICTION_BOXES_SSE
    const auto part = [&](int i) {
      _mm_store_ps(&box.reach[i], _mm_max_ps(_mm_load_ps(&reach[i]), _mm_load_ps(&b.reach[i])));
    };
    part(0), part(4), part(8);
#else
    for (int i = 0; i < 12; ++i) box.reach[i] = reach[i] > b.reach[i] ? reach[i] : b.reach[i];
#endif
    return box;
  }

  [[nodiscard]] STICTION_INLINE bool meets(const MovingBox& b) const {
#ifdef STICTION_BOXES_SSE
    const auto behind = [](const MovingBox& p, const MovingBox& q) {
      const __m128 first = _mm_loadu_ps(&p.reach[0]) + _mm_loadu_ps(&q.reach[6]);
      const __m128 last = _mm_loadu_ps(&p.reach[2]) + _mm_loadu_ps(&q.reach[8]);
      return _mm_movemask_ps(first) & (_mm_movemask_ps(last) >> 1);
    };
    return (behind(*this, b) | behind(b, *this)) == 0;
#else
    for (int i = 0; i < 3; ++i) {
      if (reach[i] + b.reach[i + 6] < 0 && reach[i + 3] + b.reach[i + 9] < 0) return false;
      if (b.reach[i] + reach[i + 6] < 0 && b.reach[i + 3] + reach[i + 9] < 0) return false;
    }
    return true;
#endif
  }
};

/// Eight boxes side by side, so that one is tested against all at once.
struct alignas(16) BoxNode {
  static constexpr std::uint32_t width = 8;

  std::array<std::array<float, width>, 12> reach;
  std::array<std::uint32_t, width> groups;  ///< The one that all inside a box share.

  STICTION_INLINE void set(std::uint32_t lane, const MovingBox& box, std::uint32_t group) {
    for (int i = 0; i < 12; ++i) reach[i][lane] = box.reach[i];
    groups[lane] = group;
  }

  [[nodiscard]] STICTION_INLINE MovingBox box(std::uint32_t lane) const {
    MovingBox box;  // NOLINT(*-member-init)
    for (int i = 0; i < 12; ++i) box.reach[i] = reach[i][lane];
    return box;
  }

  /// A bit for each lane that meets a lane of another node, and is of another group.
  [[nodiscard]] STICTION_INLINE std::uint32_t lanes_meeting(const BoxNode& other,
                                                            std::uint32_t lane) const {
    const std::uint32_t group = other.groups[lane];
    std::uint32_t parted = 0;
#ifdef STICTION_BOXES_SSE
    __m128 low = _mm_setzero_ps();
    __m128 high = low;
    const auto side = [&](int own, int facing) {
      const __m128 start = _mm_set1_ps(other.reach[facing][lane]);
      const __m128 end = _mm_set1_ps(other.reach[facing + 3][lane]);
      const auto behind = [&](int first) {
        return _mm_and_ps(_mm_load_ps(&reach[own][first]) + start,
                          _mm_load_ps(&reach[own + 3][first]) + end);
      };
      low = _mm_or_ps(low, behind(0));
      high = _mm_or_ps(high, behind(4));
    };
    side(0, 6), side(1, 7), side(2, 8), side(6, 0), side(7, 1), side(8, 2);
    parted = static_cast<std::uint32_t>(_mm_movemask_ps(low) | _mm_movemask_ps(high) << 4);
#else
    const MovingBox probe = other.box(lane);
    for (std::uint32_t i = 0; i < width; ++i) parted |= box(i).meets(probe) ? 0 : 1U << i;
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
