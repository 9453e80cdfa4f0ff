// Picks, at run time, among the builds of a *_simd.cpp file. Every target gives the same bits.
#pragma once

namespace stiction {

enum class SimdTarget { scalar, baseline, avx2, avx512 };

/// The widest that this processor runs.
[[nodiscard]] SimdTarget widest_simd_target();

/// The widest, unless the environment variable STICTION_SIMD names another.
[[nodiscard]] SimdTarget chosen_simd_target();

}  // namespace stiction

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations and names
#define STICTION_DECLARE_FOR_EACH_TARGET(declaration) \
  namespace scalar {                                  \
  declaration;                                        \
  }                                                   \
  namespace baseline {                                \
  declaration;                                        \
  }                                                   \
  namespace avx2 {                                    \
  declaration;                                        \
  }                                                   \
  namespace avx512 {                                  \
  declaration;                                        \
  }

#ifdef __x86_64__
#define STICTION_FOR_TARGET(target, name)              \
  ((target) == SimdTarget::avx512     ? avx512::name   \
   : (target) == SimdTarget::avx2     ? avx2::name     \
   : (target) == SimdTarget::baseline ? baseline::name \
                                      : scalar::name)
#else
#define STICTION_FOR_TARGET(target, name) \
  ((target) == SimdTarget::scalar ? scalar::name : baseline::name)
#endif
// NOLINTEND(bugprone-macro-parentheses)
