// Moves lanes and slots in and out of SIMD registers. For *_simd.cpp files alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "dynamics/sweep/lanes.hpp"
#include "math/pack.hpp"

namespace stiction::STICTION_TARGET {

template <class Real, std::size_t Bytes>
struct VectorType {
  using Type [[gnu::vector_size(Bytes)]] = Real;
};
template <class Real>
struct VectorType<Real, 0> {
  using Type = Real;
};

template <class Real>
using Pack = typename VectorType<Real, STICTION_PACK_BYTES>::Type;

template <class Real>
constexpr std::size_t pack_width = sizeof(Pack<Real>) / sizeof(Real);

template <class Real>
STICTION_INLINE Pack<Real> load(const Lanes<Real>& lanes, std::size_t first) {
  Pack<Real> pack;
  __builtin_memcpy(&pack, &lanes.lane[first], sizeof pack);
  return pack;
}

template <class Real>
STICTION_INLINE Vec3Of<Pack<Real>> load(const Vec3Of<Lanes<Real>>& lanes, std::size_t first) {
  return {load(lanes.x, first), load(lanes.y, first), load(lanes.z, first)};
}

template <class Real>
STICTION_INLINE Sym3Of<Pack<Real>> load(const Sym3Of<Lanes<Real>>& lanes, std::size_t first) {
  return {load(lanes.xx, first), load(lanes.yy, first), load(lanes.zz, first),
          load(lanes.xy, first), load(lanes.xz, first), load(lanes.yz, first)};
}

template <class Real>
STICTION_INLINE void store(Lanes<Real>& lanes, std::size_t first, Pack<Real> pack) {
  __builtin_memcpy(&lanes.lane[first], &pack, sizeof pack);
}

template <class Real>
STICTION_INLINE void store(Vec3Of<Lanes<Real>>& lanes, std::size_t first,
                           const Vec3Of<Pack<Real>>& pack) {
  store(lanes.x, first, pack.x);
  store(lanes.y, first, pack.y);
  store(lanes.z, first, pack.z);
}

/// The slots of one side of a pack of pairs.
template <class T>
struct Side {
  Vec3Of<T> linear;
  Vec3Of<T> angular;
  T inverse_mass;
  T inverse_inertia;
};

template <class T>
struct Sides {
  Side<T> a;
  Side<T> b;
};

/// One stage of a transposition: swaps the off-diagonal squares of side `Stride`.
template <std::size_t Stride, class T, std::size_t... Index>
STICTION_INLINE void exchange(T& a, T& b, std::index_sequence<Index...> /*lanes*/) {
  constexpr std::size_t width = sizeof...(Index);
  const T low =
      __builtin_shufflevector(a, b, ((Index & Stride) ? width + Index - Stride : Index)...);
  b = __builtin_shufflevector(a, b, ((Index & Stride) ? width + Index : Index + Stride)...);
  a = low;
}

/// Of each four lanes, the two from `First` on, of `a` and `b` in turn.
template <std::size_t First, class T, std::size_t... Index>
STICTION_INLINE T interleaved(const T& a, const T& b, std::index_sequence<Index...> /*lanes*/) {
  return __builtin_shufflevector(
      a, b, (Index / 4 * 4 + First + Index % 4 / 2 + Index % 2 * sizeof...(Index))...);
}

/// Transposes each square of up to 8 x 8 values in eight packs.
template <class Real, std::size_t Stride = 1>
STICTION_INLINE void transpose(std::array<Pack<Real>, 8>& rows) {
  constexpr auto lanes = std::make_index_sequence<pack_width<Real>>();
  if constexpr (Stride == 1 && sizeof(Real) == 4 && pack_width<Real> >= 4) {
    // No single instruction exchanges odd and even floats, but one interleaves them.
#pragma GCC unroll 2
    for (std::size_t row = 0; row < 8; row += 4) {
      const std::array<Pack<Real>, 4> from{rows[row], rows[row + 1], rows[row + 2], rows[row + 3]};
      rows[row] = interleaved<0>(from[0], from[1], lanes);
      rows[row + 1] = interleaved<0>(from[2], from[3], lanes);
      rows[row + 2] = interleaved<2>(from[0], from[1], lanes);
      rows[row + 3] = interleaved<2>(from[2], from[3], lanes);
      exchange<2>(rows[row], rows[row + 1], lanes);
      exchange<2>(rows[row + 2], rows[row + 3], lanes);
    }
    transpose<Real, 4>(rows);
  } else if constexpr (Stride < pack_width<Real> && Stride < 8) {
#pragma GCC unroll 8
    for (std::size_t row = 0; row < 8; ++row) {
      if ((row & Stride) == 0) {
        exchange<Stride>(rows[row], rows[row + Stride], lanes);
      }
    }
    transpose<Real, 2 * Stride>(rows);
  }
}

template <class Item>
STICTION_INLINE auto* slot_at(Item* slots, std::uint32_t address) {
  using Byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
  return reinterpret_cast<Byte*>(slots) + std::size_t{address} * slot_address_unit;
}

/// The bytes of row `row` within its slot, for packs no wider than a slot.
template <class Real>
constexpr std::size_t row_offset(std::size_t row) {
  return (row - row % pack_width<Real>)*sizeof(Real);
}

template <class Real>
STICTION_INLINE Side<Pack<Real>> gather(const Slot<Real>* slots, const std::uint32_t* index) {
  std::array<Pack<Real>, 8> rows;
#pragma GCC unroll 8
  for (std::size_t row = 0; row < 8; ++row) {
    if constexpr (pack_width<Real> == 16) {
      typename VectorType<Real, 32>::Type low;
      typename VectorType<Real, 32>::Type high;
      __builtin_memcpy(&low, slot_at(slots, index[row]), sizeof low);
      __builtin_memcpy(&high, slot_at(slots, index[row + 8]), sizeof high);
      rows[row] =
          __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    } else {
      const auto* slot = slot_at(slots, index[row % pack_width<Real>]);
      Pack<Real> values;
      __builtin_memcpy(&values, slot + row_offset<Real>(row), sizeof values);
      rows[row] = values;
    }
  }
  transpose<Real>(rows);
  return {{rows[0], rows[1], rows[2]}, {rows[3], rows[4], rows[5]}, rows[6], rows[7]};
}

template <class Real>
STICTION_INLINE void scatter(Slot<Real>* slots, const std::uint32_t* index,
                             const Side<Pack<Real>>& side) {
  std::array<Pack<Real>, 8> rows{side.linear.x,     side.linear.y,       side.linear.z,
                                 side.angular.x,    side.angular.y,      side.angular.z,
                                 side.inverse_mass, side.inverse_inertia};
  transpose<Real>(rows);
#pragma GCC unroll 8
  for (std::size_t row = 0; row < 8; ++row) {
    const Pack<Real> values = rows[row];
    if constexpr (pack_width<Real> == 16) {
      const auto low = __builtin_shufflevector(values, values, 0, 1, 2, 3, 4, 5, 6, 7);
      const auto high = __builtin_shufflevector(values, values, 8, 9, 10, 11, 12, 13, 14, 15);
      __builtin_memcpy(slot_at(slots, index[row]), &low, sizeof low);
      __builtin_memcpy(slot_at(slots, index[row + 8]), &high, sizeof high);
    } else {
      auto* slot = slot_at(slots, index[row % pack_width<Real>]);
      __builtin_memcpy(slot + row_offset<Real>(row), &values, sizeof values);
    }
  }
}

template <class Real>
STICTION_INLINE Sides<Pack<Real>> gather(const Slot<Real>* slots, const PairBlock<Real>& block,
                                         std::size_t lane) {
  return {gather(slots, &block.a[lane]), gather(slots, &block.b[lane])};
}

}  // namespace stiction::STICTION_TARGET
