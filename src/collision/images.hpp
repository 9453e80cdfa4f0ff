// The images of a box in a space that repeats.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "math/aabb.hpp"

namespace stiction {

/// Calls visit(shift) for each whole number of periods that brings `box` onto `target`. Axes with
/// a period of zero are neither shifted nor tested. Of a box that is swept over many periods, only
/// a few images about the middle are visited.
template <class Visit>
void for_each_image(const Aabb& box, const Aabb& target, const Vec3& period, const Visit& visit) {
  constexpr double most_images = 8;
  Vec3 first;
  std::array<int, 3> counts{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) continue;
    first[axis] = std::ceil((target.low[axis] - box.high[axis]) / period[axis]);
    const double count =
        std::floor((target.high[axis] - box.low[axis]) / period[axis]) - first[axis] + 1;
    if (!(count > 0)) return;
    if (count > most_images) first[axis] += std::floor((count - most_images) / 2);
    counts.at(axis) = static_cast<int>(std::min(count, most_images));
  }
  for (int x = 0; x < counts[0]; ++x) {
    for (int y = 0; y < counts[1]; ++y) {
      for (int z = 0; z < counts[2]; ++z)
        visit(scaled(first + Vec3{1.0 * x, 1.0 * y, 1.0 * z}, period));
    }
  }
}

}  // namespace stiction
