// One step's frictional contact problem: find impulses p and velocities v = free + M^-1 J^T p
// such that every contact obeys Coulomb's law and every row its bounds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/contact_point.hpp"
#include "exec/memory.hpp"
#include "math/aabb.hpp"
#include "math/mat3.hpp"
#include "math/pose.hpp"
#include "model/contact_law.hpp"

namespace stiction {

/// Fixed and kinematic bodies have no inverse mass, and keep their free velocity.
struct ProblemBody {
  Twist free;
  double inverse_mass = 0;
  Sym3 inverse_inertia;  ///< In world axes.
  bool grain = false;    ///< A sphere with isotropic inertia: its arms lie along the normals.

  [[nodiscard]] bool moves() const { return inverse_mass > 0; }
  /// The change of velocity that an impulse about the centre of mass causes.
  [[nodiscard]] Twist response(const Twist& impulse) const {
    return {impulse.linear * inverse_mass, inverse_inertia * impulse.angular};
  }
};

/// Its velocity is u = v_a.at(arm_a) - v_b.at(arm_b) + bias * normal.
struct Contact : ContactPoint {
  double bias = 0;  ///< m/s
  Vec3 impulse;     ///< On a, in world axes; b takes the opposite.
};

/// The contacts between two bodies, of which at least one moves.
struct ContactPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t law = 0;
};

/// Its velocity is u = dot(on_a, v_a) + dot(on_b, v_b) + bias + compliance * impulse. That is zero
/// while the impulse is inside its bounds, at least zero at `low` and at most zero at `high`.
struct Row {
  Twist on_a;
  Twist on_b;
  double bias = 0;
  double compliance = 0;
  double low = -infinity;
  double high = infinity;
  double impulse = 0;
};

/// The rows of one joint. Its first `locked` rows have neither bounds nor compliance. Rows about
/// an axis are multiplied by a length, so that every row's velocity is in m/s.
struct RowBlock {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t locked = 0;
};

/// A row over more than two bodies: the sum of row `row` of `count` blocks from `first`. Each of
/// those rows has neither bias nor compliance, and is pinned (low = high = impulse) to the impulse
/// that they share, so only what changes that impulse needs to know of couplings.
struct RowCoupling {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t row = 0;
  double bias = 0;
  double compliance = 0;
  double low = -infinity;
  double high = infinity;
};

inline bool has_turning_friction(std::span<const ContactLaw> laws) {
  return std::any_of(laws.begin(), laws.end(),
                     [](const ContactLaw& law) { return law.resists_turning(); });
}

struct Problem {
  std::vector<ProblemBody> bodies;
  std::vector<Vec3> centers;  ///< For each body. Solvers use them only to order their work.
  std::vector<ContactLaw> laws;
  std::vector<ContactPair> pairs;
  std::vector<Contact> contacts;
  /// Rolling and spinning impulses on a: one for each contact, or none if no law has them.
  std::vector<Vec3> torques;
  /// For each body in world axes, zero where it has none; or none if no law is anisotropic.
  std::vector<Vec3> friction_axes;
  std::vector<RowBlock> blocks;
  std::vector<Row> rows;
  std::vector<RowCoupling> couplings;  ///< In order of `first`.
  /// For each body: what the present impulses give. See `update_velocities`.
  std::vector<Twist> velocities;

  [[nodiscard]] std::span<Contact> contacts_of(const ContactPair& pair) {
    return {contacts.data() + pair.first, pair.count};
  }
  [[nodiscard]] std::span<const Contact> contacts_of(const ContactPair& pair) const {
    return {contacts.data() + pair.first, pair.count};
  }
  [[nodiscard]] std::span<Row> rows_of(const RowBlock& block) {
    return {rows.data() + block.first, block.count};
  }
  [[nodiscard]] std::span<const Row> rows_of(const RowBlock& block) const {
    return {rows.data() + block.first, block.count};
  }
};

/// Asks for a pair's first contact, and for its second body's entry in each array. Pairs are sorted
/// by their first body, which is therefore at hand.
template <class... Arrays>
STICTION_INLINE void prefetch_pair(const Problem& problem, std::size_t pair,
                                   const Arrays&... arrays) {
  if (pair >= problem.pairs.size()) return;
  prefetch_entries(problem.pairs[pair].first, problem.contacts);
  prefetch_entries(problem.pairs[pair].b, arrays...);
}

/// Moving bodies that contacts and joints tie together, as ascending indices into a Problem.
struct Island {
  std::span<const std::uint32_t> bodies;
  std::span<const std::uint32_t> pairs;
  std::span<const std::uint32_t> blocks;
  std::span<const std::uint32_t> couplings;
};

}  // namespace stiction
