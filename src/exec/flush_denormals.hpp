#pragma once

#include <cstdint>

namespace stiction {

/// While it lives, this thread rounds denormal numbers to zero. The squares of fading corrections
/// reach them in single precision, and some processors then slow down a hundredfold.
class FlushDenormals {
 public:
  FlushDenormals() : before_(control()) {
    if ((before_ & flush_bits) != flush_bits) set_control(before_ | flush_bits);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() {
    if ((before_ & flush_bits) != flush_bits) set_control(before_);
  }

 private:
#if defined(__x86_64__)
  static constexpr std::uint32_t flush_bits = 0x8040;
  static std::uint32_t control() { return __builtin_ia32_stmxcsr(); }
  static void set_control(std::uint32_t bits) { __builtin_ia32_ldmxcsr(bits); }
#elif defined(__aarch64__)
  static constexpr std::uint32_t flush_bits = 1U << 24U;
  static std::uint32_t control() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return static_cast<std::uint32_t>(bits);
  }
  static void set_control(std::uint32_t bits) {
    asm volatile("msr fpcr, %0" : : "r"(std::uint64_t{bits}) : "memory");
  }
#else
  static constexpr std::uint32_t flush_bits = 0;
  static std::uint32_t control() { return 0; }
  static void set_control(std::uint32_t /*bits*/) {}
#endif

  std::uint32_t before_;
};

}  // namespace stiction
