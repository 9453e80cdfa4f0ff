// Whether one pair blocks a sweep, by the rules of FeatureSweep.
#pragma once

#include "collision/features/pair_path.hpp"

namespace stiction {

/// A pair that stays this many roundings beyond its clearance is never reported.
constexpr double roundings_in_reach = 32;

struct PairSweep {
  double time = 2;           ///< As FeatureHit's: 2 or more for a pair that is no hit.
  double free_fraction = 1;  ///< As FeatureSweep's.
  Vec3 normal;               ///< At the end.
};

STICTION_INLINE double distance_rounding(const std::array<Vec3, 4>& from,
                                         const std::array<Vec3, 4>& to) {
  Vec3 reach;
  for (int i = 0; i < 4; ++i) reach = max(reach, max(abs(from[i]), abs(to[i])));
  return distance_rounding(larger(reach.x, larger(reach.y, reach.z)));
}

/// `core` is the sum of both cores, and is below `clearance`.
STICTION_INLINE PairSweep sweep_pair(PairKind kind, const std::array<Vec3, 4>& from,
                                     const std::array<Vec3, 4>& to, double core, double clearance) {
  const bool plane = kind == PairKind::vertex_plane;
  const Proximity end = proximity(kind, to);
  const PairSweep unblocked{1 + larger(end.distance, 0.0) / clearance, 1, end.normal};
  const PairSweep stuck{0, 0, end.normal};
  const double rounding = distance_rounding(from, to);
  const double room = larger(clearance - core, 20 * rounding);
  if (!plane && smaller(separation_along(kind, end.normal, from),
                        separation_along(kind, end.normal, to)) > core + 0.25 * room) {
    return unblocked;
  }

  const double start = proximity(kind, from).distance;
  if (!plane && start <= 4 * rounding) return stuck;  // Which side is which has been lost.
  const double gap = start - core;
  const bool overlaps = gap <= 4 * rounding;
  const bool withered = !overlaps && gap < larger(1e-3 * room, 20 * rounding);
  // What already overlaps has no gap to protect, and a solver needs play to push it out.
  const double play = plane ? room : smaller(room, start / 4);
  const double spare = overlaps ? play : withered ? gap / 2 : 0.1 * smaller(gap, room);
  const double floor = overlaps ? start - play : core + spare;

  const PairPath path(kind, from, to);
  const double time = path.time_above(floor, floor + spare / 4, clearance);
  if (time == 1 && !(withered && end.distance < start - rounding)) return unblocked;
  // Features that slide and turn may part first and close later. Halfway there, the gap has healed.
  const int looks = withered ? 6 : gap < 0.25 * room ? 1 : 0;
  for (int look = 1; look <= looks; ++look) {
    const double early = time / (1 << look);
    if (path.distance_at(early) > start + rounding)
      return {smaller(time, 0.999), early, end.normal};
  }
  if (withered || overlaps) return stuck;
  const double left = smaller(gap / 6, room);
  const double stop = path.time_above(core + left, core + 1.1 * left, clearance);
  return {time, smaller(time, stop), end.normal};
}

}  // namespace stiction
