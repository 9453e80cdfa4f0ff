#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace stiction {

/// The value that this share of them stays under, or zero if there is none. It reorders them.
[[nodiscard]] inline double quantile(std::vector<double>& values, double share) {
  if (values.empty()) return 0;
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace stiction
