// What each contact's normal velocity must be, in the three solves of a step: the one that moves
// the bodies, the one for bounces and the one that parts overlapping bodies.
#pragma once

#include <cstdint>
#include <span>

#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

class ContactBias {
 public:
  /// With `stabilise`, the first solve mends shallow overlaps too, as in Anitescu and Tasora.
  ContactBias(const Model& model, bool stabilise) : model_(model), stabilise_(stabilise) {}

  /// Lets each gap close within the step, and no further.
  void close_gaps(const StateData& state, Problem& problem) const;

  /// Newton's impact law for the contacts that the first solve closed at speed. `state` has the
  /// velocities from before it. A bounced body flies for `head_start` before the next solve.
  /// Flags the bodies that bounce, and tells whether there are any.
  bool bounce(const StateData& state, double head_start, Problem& problem,
              std::span<std::uint8_t> changed) const;

  /// Flags the bodies with an overlap that `close_gaps` left alone, and tells whether there are
  /// any.
  bool find_overlaps(const StateData& state, const Problem& problem,
                     std::span<std::uint8_t> changed) const;

  /// Makes the problem one of displacements, with no friction, that undoes a part of each overlap.
  void prepare_to_part(const StateData& state, std::span<const Twist> travel,
                       Problem& problem) const;

 private:
  [[nodiscard]] double shallow_depth(const StateData& state, const ContactPair& pair) const;
  /// A belt runs along its surface, whichever way that faces.
  [[nodiscard]] Vec3 belt_velocity(const StateData& state, const ContactPair& pair) const;

  const Model& model_;
  bool stabilise_;
};

}  // namespace stiction
