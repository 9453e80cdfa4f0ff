#pragma once

#include <algorithm>

namespace stiction {

/// A part of a segment or of a step, as fractions of it.
struct Interval {
  double from = 0;
  double to = 1;

  [[nodiscard]] bool empty() const { return from > to; }

  /// Keeps the part where a linear function is not negative, given its values at 0 and 1. An end
  /// that is within `slack` of zero stays.
  void keep_positive(double at_start, double at_end, double slack = 0) {
    if (at_start < -slack && at_end < -slack) {
      to = -1;
    } else if (at_start < -slack) {
      from = std::max(from, std::min(1.0, at_start / (at_start - at_end)));
    } else if (at_end < -slack) {
      to = std::min(to, std::max(0.0, at_start / (at_start - at_end)));
    }
  }
};

}  // namespace stiction
