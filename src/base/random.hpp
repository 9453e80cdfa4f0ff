#pragma once

#include <cstdint>

#include "base/hash.hpp"

namespace stiction {

/// Counter-based random numbers: draw n of a stream depends on (seed, stream, n) alone, so neither
/// the order of work nor a restart changes it.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed, std::uint64_t stream = 0)
      : key_(mix_bits(mix_bits(seed) ^ stream)) {}

  /// In [low, high).
  constexpr double uniform(double low = 0, double high = 1) {
    const std::uint64_t bits = mix_bits(key_ ^ mix_bits(counter_++));
    return low + (high - low) * (static_cast<double>(bits >> 11U) * 0x1p-53);
  }

 private:
  std::uint64_t key_;
  std::uint64_t counter_ = 0;
};

}  // namespace stiction
