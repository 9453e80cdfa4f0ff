// The distance is convex in the time, so Newton's method approaches its first root from before.
#include "collision/sweep.hpp"

#include <algorithm>

namespace stiction {
namespace {

struct Sample {
  Separation at;
  double time = 0;
};

// The pieces approach at `early` and part at `late`. Looks between them for a plane that leaves
// most of the clearance at both ends of the path.
Sample closest_approach(const Convex& a, const Convex& b, const Vec3& travel, Sample early,
                        Sample late) {
  for (int i = 0; i < 24; ++i) {
    const double time = (early.time + late.time) / 2;
    const Sample middle{separation(a.shifted(travel * time), b), time};
    const double rate = dot(middle.at.normal, travel);
    if (std::max(rate * time, -rate * (1 - time)) <= 0.05 * middle.at.distance) {
      return middle;
    }
    (rate < 0 ? early : late) = middle;
  }
  return early;
}

}  // namespace

std::optional<Touch> sweep(const Convex& a, const Convex& b, const Path& path, double flush) {
  const Vec3& travel = path.travel;
  Sample now{separation(a, b, {travel, path.range})};
  const double start_distance = now.at.distance;
  for (int i = 0; i < 24; ++i) {
    const double approach = -dot(now.at.normal, travel);
    if (now.at.distance - (1 - now.time) * std::max(approach, 0.0) > path.range) {
      return std::nullopt;
    }
    if (approach <= 0 || now.at.distance <= flush) {
      break;
    }
    // Stopping just short keeps the normal well defined.
    const double step = std::min(1 - now.time, (now.at.distance - flush / 2) / approach);
    if ((norm_squared(travel) - approach * approach) * step * step <= flush * flush) {
      break;  // Head on: the normal will not change.
    }
    const Sample next{separation(a.shifted(travel * (now.time + step)), b), now.time + step};
    if (dot(next.at.normal, travel) > 0) {
      now = closest_approach(a, b, travel, now, next);
      if (0.95 * now.at.distance > path.range) {
        return std::nullopt;
      }
      break;
    }
    now = next;
  }
  return Touch{now.at, travel * now.time, start_distance};
}

}  // namespace stiction
