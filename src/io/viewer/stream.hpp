// Numbers on their way to the page. viewer/stream.js reads them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

namespace stiction::viewer {

/// The nearest count of steps, kept to what JavaScript holds exactly. NaN gives zero.
[[nodiscard]] inline double in_steps(double value, double step) {
  constexpr double most = 0x1p50;
  return std::isnan(value) ? 0 : std::clamp(std::floor(value / step + 0.5), -most, most);
}

/// The power of two nearest to size / 2^bits. Sums of such steps round alike in any language.
[[nodiscard]] inline double step_for(double size, int bits) {
  const double exponent = size > 0 ? std::round(std::log2(size)) - bits : 0;
  return std::exp2(std::clamp(exponent, -200.0, 200.0));
}

class Stream {
 public:
  /// The sign in the lowest bit, and seven bits in each byte: a small number takes one.
  void integer(std::int64_t value) {
    auto rest = static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value);
    for (; rest >= 0x80; rest >>= 7U) bytes_.push_back(static_cast<char>(rest | 0x80U));
    bytes_.push_back(static_cast<char>(rest));
  }

  void real(double value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

  /// at(0) to at(count - 1), each as its difference from the one before.
  template <class At>
  void differences(std::size_t count, const At& at) {
    std::int64_t before = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const auto value = static_cast<std::int64_t>(at(index));
      integer(value - std::exchange(before, value));
    }
  }

  /// The step, then at(0) to at(count - 1) as multiples of it.
  template <class At>
  void rounded(std::size_t count, double step, const At& at) {
    real(step);
    for (std::size_t index = 0; index < count; ++index) integer(in_steps(at(index), step));
  }

  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

}  // namespace stiction::viewer
