// One step's contact problem among grains, in an executor's memory. All of it is one island.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/grains/state.hpp"
#include "model/contact_law.hpp"

namespace stiction::grains {

/// A body's state in a sweep: one cache line.
struct alignas(32) Mover {
  Twist velocity;
  double inverse_mass = 0;
  double inverse_inertia = 0;
};

/// Between a grain a and a later grain, or any obstacle, b. Each line of members fills one of a
/// GPU's 32-byte sectors.
struct alignas(32) GrainContact {
  std::uint32_t a = 0, b = 0, law = 0;
  std::uint16_t hub_a = 0, hub_b = 0;  ///< Set where the body has too many contacts to colour.
  double radius_a = 0, radius_b = 0;

  Vec3 normal;
  double bias = 0;

  Vec3 impulse;
  double gap = 0;

  Vec3 torque;
  double size = 0;

  [[nodiscard]] STICTION_INLINE bool has_obstacle() const { return radius_b == 0; }
};

struct ProblemView {
  Reads<GrainBody> bodies;
  Reads<Pose> poses;
  Reads<ContactLaw> laws;
  Writes<GrainContact> contacts;
  /// Grain i's contacts are `ends` from starts[i] to starts[i + 1]: each is twice the contact's
  /// index, plus one if the grain is its b.
  Reads<std::uint32_t> starts;
  Reads<std::uint32_t> ends;
  Writes<Mover> movers;
  Writes<Twist> free;  ///< The velocities that no impulse would give.
  Writes<Twist> travel;

  [[nodiscard]] STICTION_INLINE std::uint32_t degree(std::size_t body) const {
    return starts[body + 1] - starts[body];
  }
  [[nodiscard]] STICTION_INLINE Vec3 obstacle_arm(const GrainContact& contact) const {
    return poses[contact.a].position - poses[contact.b].position -
           contact.normal * (contact.radius_a + contact.gap);
  }
  /// Of a's surface past b's, for velocities or for displacements.
  [[nodiscard]] STICTION_INLINE Vec3 motion(const GrainContact& contact, const Twist& a,
                                            const Twist& b) const {
    const Vec3 result =
        a.linear - b.linear +
        cross(contact.normal, a.angular * contact.radius_a + b.angular * contact.radius_b);
    if (!contact.has_obstacle() || b.angular == Vec3{}) return result;
    return result - cross(b.angular, obstacle_arm(contact));
  }
  [[nodiscard]] STICTION_INLINE double gap_after(const GrainContact& contact) const {
    return contact.gap + dot(contact.normal, motion(contact, travel[contact.a], travel[contact.b]));
  }
  /// The sum of the contacts' impulses on a grain.
  [[nodiscard]] STICTION_INLINE Twist impulse_on(std::size_t body) const {
    Twist sum;
    for (std::uint32_t place = starts[body]; place < starts[body + 1]; ++place) {
      const GrainContact& contact = contacts[ends[place] / 2];
      const bool second = ends[place] % 2 != 0;
      const double sign = second ? -1 : 1;
      const Vec3 moment =
          cross(contact.impulse, contact.normal) * (second ? contact.radius_b : contact.radius_a);
      sum += {contact.impulse * sign, moment + contact.torque * sign};
    }
    return sum;
  }
};

class GrainProblem {
 public:
  GrainProblem(Executor& owner, std::span<const ContactLaw> contact_laws);

  /// Stale once a buffer's size changes.
  [[nodiscard]] ProblemView view(const GrainState& state);
  void resize(std::size_t body_count);

  /// Makes room in `spare` and `keys` for a search to fill in any order.
  void reserve(std::size_t count);
  /// Appends the first `count` of them, in the order of their keys.
  void admit(std::size_t count, int key_bits);
  /// Orders the contacts by colour, so that no two of a colour share a grain unless it is a hub,
  /// and lists each grain's.
  void arrange();

  Executor& executor;
  Buffer<ContactLaw> laws;
  Buffer<Mover> movers;
  Buffer<Twist> free;
  Buffer<Twist> travel;
  Buffer<GrainContact> contacts;
  std::vector<std::uint32_t> colour_starts;  ///< With the end of the last colour.
  Buffer<std::uint32_t> hubs;

  // Scratch, for whoever works on the problem.
  Buffer<GrainContact> spare;
  Buffer<std::uint64_t> keys;
  Buffer<std::uint32_t> order;
  Buffer<std::uint32_t> counter;

 private:
  void count_ends();
  void colour();

  Buffer<std::uint32_t> starts_;
  Buffer<std::uint32_t> ends_;
  Buffer<std::uint64_t> claims_;
  Buffer<std::uint64_t> taken_;  ///< For each body, a bit for each colour of its contacts.
};

}  // namespace stiction::grains
