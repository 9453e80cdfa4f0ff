// From a separating plane to the points that span a contact patch: the face, line or point that
// each piece turns to the other, clipped against each other as seen along the normal.
#pragma once

#include "collision/convex.hpp"
#include "collision/pair_frame.hpp"
#include "collision/sweep.hpp"

namespace stiction {

/// Adds the patch round a touch, and the touch's own point if the patch misses it.
void add_manifold(const PairFrame& frame, const Convex& a, const Convex& b, const Touch& touch);

/// Adds what overlaps as seen along `normal` once a has moved by `shift`, which may be nothing.
/// No gap is less than `least_gap`.
void add_overlap(const PairFrame& frame, const Convex& a, const Convex& b, const Vec3& normal,
                 const Vec3& shift, double least_gap);

}  // namespace stiction
