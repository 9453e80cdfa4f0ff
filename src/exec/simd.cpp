#include "exec/simd.hpp"

#include <array>
#include <cstdlib>
#include <string_view>

#include "base/errors.hpp"

namespace stiction {

SimdTarget widest_simd_target() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    return SimdTarget::avx512;
  }
  if (__builtin_cpu_supports("avx2")) return SimdTarget::avx2;
#endif
  return SimdTarget::baseline;
}

SimdTarget chosen_simd_target() {
  constexpr std::array<std::string_view, 4> names{"scalar", "baseline", "avx2", "avx512"};
  const SimdTarget widest = widest_simd_target();
  const char* wanted = std::getenv("STICTION_SIMD");
  if (wanted == nullptr || *wanted == '\0') return widest;
  const auto last = static_cast<std::size_t>(widest);
  for (std::size_t index = 0; index <= last; ++index) {
    if (names[index] == wanted) return static_cast<SimdTarget>(index);
  }
  refuse(R"(STICTION_SIMD is "{}", but this processor runs "scalar" up to "{}". Unset it.)", wanted,
         names[last]);
}

}  // namespace stiction
