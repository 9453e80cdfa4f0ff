// For kernels. Integers only, so that the final value does not depend on the order. Each returns
// the old value.
#pragma once

#include <cstdint>
#include <type_traits>

#include "exec/strict/launch.hpp"
#include "math/vec3.hpp"

namespace stiction {

template <class Word>
STICTION_INLINE Word atomic_least(Word& target, std::type_identity_t<Word> value) {
  static_assert(std::is_same_v<Word, std::uint32_t> || std::is_same_v<Word, std::uint64_t>);
#ifdef __CUDA_ARCH__
  using Native = std::conditional_t<sizeof(Word) == 4, unsigned, unsigned long long>;
  return atomicMin(reinterpret_cast<Native*>(&target), static_cast<Native>(value));
#else
  if (atomic_watch != nullptr) atomic_watch->touch(&target, sizeof target);
  Word old = __atomic_load_n(&target, __ATOMIC_RELAXED);
  while (value < old && !__atomic_compare_exchange_n(&target, &old, value, true, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED)) {
  }
  return old;
#endif
}

STICTION_INLINE std::uint32_t atomic_add(std::uint32_t& target, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&target, value);
#else
  if (atomic_watch != nullptr) atomic_watch->touch(&target, sizeof target);
  return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
#endif
}

}  // namespace stiction
