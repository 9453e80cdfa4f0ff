// What each contact's normal velocity must be, in the three solves of a step: the one that moves
// the bodies, the one for bounces and the one that parts overlapping bodies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

class ContactBias {
 public:
  /// The flag of bulk material that flows, in place of 1.
  static constexpr std::uint8_t flowing = 2;

  /// `bulk` flags the bodies in islands of bulk material. Its owner keeps it up to date.
  ContactBias(const Model& model, const std::vector<std::uint8_t>& bulk)
      : model_(model), bulk_(bulk) {}

  /// Lets each gap close within the step, and no further. Under `cone` it opens shallow overlaps
  /// too.
  void close_gaps(const StateData& state, Problem& problem) const;

  [[nodiscard]] bool may_bounce() const;
  /// Newton's impact law for the contacts that the first solve closed at speed. `state` has the
  /// velocities from before it. A bounced body flies for `head_start` before the next solve.
  /// Flags the bodies that bounce, and tells whether there are any.
  bool bounce(const StateData& state, double head_start, Problem& problem,
              std::span<std::uint8_t> changed) const;

  /// Flags the bodies that their travel leaves too deep in each other, and tells whether there are
  /// any.
  bool find_overlaps(const StateData& state, std::span<const Twist> travel, const Problem& problem,
                     std::span<std::uint8_t> changed) const;

  /// Makes the problem one of displacements, with no friction, that undoes a part of each overlap.
  void prepare_to_part(const StateData& state, std::span<const Twist> travel,
                       Problem& problem) const;

 private:
  [[nodiscard]] bool in_bulk(const ContactPair& pair) const {
    return (bulk_[pair.a] | bulk_[pair.b]) != 0;
  }
  [[nodiscard]] double stabilised_depth(const StateData& state, const ContactPair& pair) const;
  [[nodiscard]] double tolerated_depth(const StateData& state, const ContactPair& pair) const;
  [[nodiscard]] bool are_flowing_spheres(const StateData& state, const ContactPair& pair) const;
  /// m: what their true gap gains on the contact's, after this relative travel from `state`.
  [[nodiscard]] double room_from_sliding(const StateData& state, const ContactPair& pair,
                                         const Contact& contact, const Vec3& travel) const;
  /// A belt runs along its surface, whichever way that faces.
  [[nodiscard]] Vec3 belt_velocity(const StateData& state, const ContactPair& pair) const;

  const Model& model_;
  const std::vector<std::uint8_t>& bulk_;
};

}  // namespace stiction
