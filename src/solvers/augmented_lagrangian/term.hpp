// One form for every constraint: a contact, its rolling friction, a bond or a joint's row.
//
// A term has a gap, linear in the nodes' displacements. Its force is the multiplier less the
// penalty times the gap, projected on what the constraint can carry: an interval along the normal
// and a disc across it. A multiplier that equals its force is exact, so a held body neither sinks
// nor creeps.
#pragma once

#include <cstdint>

#include "exec/buffer.hpp"
#include "math/aabb.hpp"
#include "math/mat3.hpp"
#include "math/pack.hpp"

namespace stiction::lagrangian {

/// How one node moves a gap: a 3 x 3 block of the Jacobian.
struct Slot {
  enum class Form : std::uint32_t {
    /// `value.x` times the identity. The other two say how a move along the normal tilts a face or
    /// an
    /// edge of the contact, about two axes, times the root of a length.
    weight,
    arm,  ///< The node is a turn, which moves the point at `value`.
    row,  ///< The gap's x is the dot product with `value`.
  };

  std::uint32_t index = 0;  ///< The node or, in a node's own list, the term.
  Form form = Form::weight;
  Vec3 value;

  [[nodiscard]] STICTION_INLINE Vec3 times(const Vec3& motion) const {
    if (form == Form::weight) return motion * value.x;
    return form == Form::arm ? cross(motion, value) : Vec3{dot(value, motion), 0, 0};
  }
  [[nodiscard]] STICTION_INLINE Vec3 transposed_times(const Vec3& force) const {
    if (form == Form::weight) return force * value.x;
    return form == Form::arm ? cross(value, force) : value * force.x;
  }
  /// What a term's stiffness adds to the node's diagonal block.
  [[nodiscard]] STICTION_INLINE Mat3 felt(const Sym3& stiffness) const {
    if (form == Form::weight) return to_mat3(stiffness) * (value.x * value.x);
    if (form == Form::row) return outer(value, value * stiffness.xx);
    return skew(value) * to_mat3(stiffness) * skew(-value);
  }
};

struct SlotRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  [[nodiscard]] STICTION_INLINE Vec3 times(Reads<Slot> slots, Reads<Vec3> motions) const {
    Vec3 sum;
    for (std::uint32_t at = first; at < first + count; ++at) {
      sum += slots[at].times(motions[slots[at].index]);
    }
    return sum;
  }
};

struct Term {
  SlotRange slots;  ///< Of the nodes that forces move.
  Vec3 gap;         ///< m
  Vec3 normal{1, 0, 0};
  double penalty = 1;  ///< N/m
  double low = 0;      ///< N, along the normal.
  double high = infinity;
  double compliance = 0;  ///< m/N, along the normal.
  double bound = 0;       ///< N, across the normal.
  /// The disc is an ellipse, shorter along this by the share that is its length squared.
  Vec3 narrowing;
  /// m: if above zero, friction is the paper's, which reaches its bound only at this slip.
  double smoothing = 0;
};

/// What a term carries from one iteration to the next.
struct Dual {
  Vec3 multiplier;   ///< N, on the term's first side.
  Vec3 earlier;      ///< The multiplier before the last update.
  double error = 0;  ///< m: the last update over the penalty.
  /// The penalty has been doubled this often, because updates made slow progress.
  std::uint32_t doublings = 0;
  std::uint32_t idle = 0;  ///< Updates since it last carried force.
};

struct Response {
  double energy = 0;
  Vec3 force;
  Mat3 stiffness;
};

STICTION_INLINE Vec3 across(const Vec3& a, const Vec3& unit) { return a - unit * dot(a, unit); }

/// Li and others, "Incremental Potential Contact", equation 13.
template <bool Stiffness>
STICTION_INLINE Response smoothed_friction(const Term& term, const Dual& dual, const Vec3& slip) {
  const double length = norm(slip);
  const double y = length / term.smoothing;
  const double secant = term.bound * (y < 1 ? (2 - y) / term.smoothing : 1 / length);
  Response response{term.bound * term.smoothing * (y < 1 ? y * y * (1 - y / 3) : y - 1.0 / 3),
                    slip * -secant};
  if constexpr (Stiffness) {
    const Vec3 along = normalized(slip, {});
    const double tangent = y < 1 ? 2 * term.bound * (1 - y) / term.smoothing : 0;
    // The tangent leaps over the narrow range in which a contact sticks, and the line search then
    // cuts the step for every body. The secant never does, so it serves until the force has
    // settled.
    const double lasting = smaller(-dot(dual.multiplier, along), -dot(dual.earlier, along));
    const double settled = lasting > 0 ? smaller(0.9, lasting / (secant * length)) : 0;
    response.stiffness = (Mat3::identity() - outer(term.normal, term.normal)) * secant +
                         outer(along, along * ((tangent - secant) * settled));
  }
  return response;
}

/// Works in axes where the ellipse is a disc, which keeps dissipation at its maximum.
template <bool Stiffness>
STICTION_INLINE Response exact_friction(const Term& term, const Dual& dual, const Vec3& slip) {
  const Vec3& a = term.narrowing;
  const Vec3 held = across(dual.multiplier, term.normal);
  const Vec3 wanted =
      held + a * (dot(a, held) / (1 - dot(a, a))) - (slip - a * dot(a, slip)) * term.penalty;
  const double size = norm(wanted);
  const double share = size > term.bound ? term.bound / size : 1;
  Response response{size * size * share * (1 - share / 2) / term.penalty,
                    (wanted - a * dot(a, wanted)) * share};
  if constexpr (Stiffness) {
    Mat3 stiffness = Mat3::identity() - outer(term.normal, term.normal);
    if (share < 1) {
      // Sliding has no stiffness along the slip, so Newton's method leaps over the narrow range in
      // which a contact sticks. Some is kept until the force has settled on the rim.
      const Vec3 along = wanted / size;
      const double settled = smaller(1.0, dot(dual.earlier, along) / term.bound);
      stiffness = stiffness - outer(along, along * larger(0.0, settled));
    }
    if (dot(a, a) > 0) {
      const Mat3 squeeze = Mat3::identity() - outer(a, a);
      stiffness = squeeze * stiffness * squeeze;
    }
    response.stiffness = stiffness * (term.penalty * share);
  }
  return response;
}

template <bool Stiffness>
STICTION_INLINE Response respond(const Term& term, const Dual& dual, const Vec3& gap) {
  Response response;
  if (term.bound > 0) {
    const Vec3 slip = across(gap, term.normal);
    response = term.smoothing > 0 ? smoothed_friction<Stiffness>(term, dual, slip)
                                  : exact_friction<Stiffness>(term, dual, slip);
  }
  const double wanted = dot(term.normal, dual.multiplier - gap * term.penalty);
  const double give = 1 + term.penalty * term.compliance;
  const double force = larger(term.low, smaller(term.high, wanted / give));
  response.energy += force * (wanted - force * give / 2) / term.penalty;
  response.force += term.normal * force;
  if constexpr (Stiffness) {
    if (force > term.low && force < term.high) {
      response.stiffness += outer(term.normal, term.normal * (term.penalty / give));
    }
  }
  return response;
}

/// N/m: the stiffness of a term's nodes in series. `firmness` has each node's.
STICTION_INLINE double series_stiffness(const SlotRange& range, Reads<Slot> slots,
                                        Reads<double> firmness) {
  double softness = 0;
  for (std::uint32_t at = range.first; at < range.first + range.count; ++at) {
    const Slot& slot = slots[at];
    softness +=
        (slot.form == Slot::Form::weight ? slot.value.x * slot.value.x : norm_squared(slot.value)) /
        firmness[slot.index];
  }
  return softness > 0 ? 1 / softness : 1;
}

STICTION_INLINE double doubled(double penalty, const Dual& dual) {
  return penalty * static_cast<double>(std::uint64_t{1} << dual.doublings);
}

/// The terms of joints and bonds come first, and then those of the active pairs.
struct Terms {
  explicit Terms(Executor& executor) : terms(executor), slots(executor), duals(executor) {}

  Buffer<Term> terms;
  Buffer<Slot> slots;
  Buffer<Dual> duals;
  std::size_t lasting_terms = 0;
  std::size_t lasting_slots = 0;
};

}  // namespace stiction::lagrangian
