// The rules of a rigid step that the CPU's stepper and the GPU's grains share. docs/solvers.md
// gives the reasons at length. A `size` is that of the smaller of two bodies.
#pragma once

#include <cmath>

#include "math/pack.hpp"
#include "math/vec3.hpp"

namespace stiction::contact_rules {

// Of the size. A wider margin costs sweeps over idle contacts, and a narrower one more searches for
// missed contacts.
constexpr double margin_share = 0.05;
// Of a body's travel. Grains that fall together close up when the first of them lands.
constexpr double braking_share = 0.7;
// Each round can pass an impact on to one more body that had no contact yet.
constexpr int most_rounds = 8;
// What the later solves of a step get of the sweeps that bulk material gets in the first.
constexpr double missed_share = 0.3;
constexpr double bounce_share = 0.5;
constexpr double parting_share = 0.15;

/// A missed contact is worth another solve from this depth. In bulk material a solve is dear.
STICTION_INLINE double urgent_depth(double margin, bool bulk, int round) {
  return margin * (bulk ? 0.06 * round * round : 0.004);
}

/// Mending an overlap through the velocity throws the body, but up to this depth gravity takes that
/// speed back within the next step.
STICTION_INLINE double stabilised_depth(double gravity, double time_step, double size) {
  return smaller(0.5 * gravity * time_step * time_step, 0.02 * size);
}

/// Parting ends at half this depth, so that it leaves a body at rest alone.
STICTION_INLINE double tolerated_depth(double size, bool bulk) {
  return (bulk ? 2.5e-3 : 2e-5) * size;
}

/// The gap that a solve on positions closes, or opens if it is negative. Moves are small, so that
/// no body is pushed into something that it has no contact with yet. What has sunk since the gap
/// `before` the step may also be undone, as the way back is known.
STICTION_INLINE double parting_gap(double gap, double before, double size, bool bulk) {
  const double most = larger(0.05 * size, smaller(before, 0.0) - gap);
  return gap > 0 ? gap : larger(-most, smaller(gap + tolerated_depth(size, bulk) / 2, 0.0));
}

/// A contact that a solve has closed.
struct Impact {
  double before;  ///< m/s: the speed of approach at the start of the step.
  double gain;    ///< m/s: what the step's forces add to it.
  double gap;

  /// What one step of gravity gives is resting contact, not an impact.
  [[nodiscard]] STICTION_INLINE bool bounces(double gravity, double time_step) const {
    return before > larger(std::abs(gain), 0.1 * gravity * time_step);
  }

  /// Newton's law. Velocities belong half a step from the positions, and these terms keep the
  /// energy of a perfect bounce. The body flies for `head_start` before the next solve.
  [[nodiscard]] STICTION_INLINE double rebound(double restitution, double step,
                                               double head_start) const {
    const double room = larger(gap, 0.0);
    const double at_start = before + gain / 2;
    const double squared =
        restitution * restitution * larger(at_start * at_start + 2 * gain / step * room, 0.0);
    const double fall = gain * head_start / step;
    const double leaving =
        std::sqrt(larger(squared + fall * (fall - 2 * room / step - gain), 0.0)) - fall;
    return larger(leaving + gain / 2, 0.0);
  }
};

/// A contact's work is its impulse times the mean of its velocity before and after, which leaves
/// out what a moving wall supplies. Over a blend of the impulses from before and after a bounce
/// that is a parabola: these are its coefficients of 1, the second's share and its square.
STICTION_INLINE Vec3 blended_work(const Vec3& first, const Vec3& second, const Vec3& mean,
                                  const Vec3& change) {
  return {dot(first, mean), dot(first, change) + dot(second - first, mean),
          dot(second - first, change)};
}

/// The largest share of a bounce that creates no energy.
inline double share_without_work(Vec3 work) {
  work.x = smaller(work.x, 0.0);
  if (work.x + work.y + work.z <= 0 || work.z <= 0) return 1;
  return (std::sqrt(work.y * work.y - 4 * work.x * work.z) - work.y) / (2 * work.z);
}

}  // namespace stiction::contact_rules
