#pragma once

#include <cstddef>

#include "math/vec3.hpp"

namespace stiction {

/// A binary search for kernels: how many indices below `count` pass a test that the first ones pass
/// and the rest fail.
template <class Test>
STICTION_INLINE std::size_t count_leading(std::size_t count, const Test& test) {
  std::size_t low = 0;
  while (low < count) {
    const std::size_t middle = low + (count - low) / 2;
    if (test(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

}  // namespace stiction
