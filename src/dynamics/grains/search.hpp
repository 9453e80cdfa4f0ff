// What the kernels that look for contacts share. They append in any order, under keys that a sort
// then puts in one.
#pragma once

#include <array>
#include <cstdint>

#include "dynamics/contact_rules.hpp"
#include "dynamics/grains/problem.hpp"
#include "exec/atomics.hpp"
#include "exec/search.hpp"
#include "math/single.hpp"

namespace stiction::grains {

struct SearchTally {
  std::uint64_t found = 0;
  std::uint64_t urgent = 0;

  STICTION_INLINE SearchTally operator+(const SearchTally& other) const {
    return {found + other.found, urgent + other.urgent};
  }
};

STICTION_INLINE std::uint64_t id_key(std::uint64_t a, std::uint64_t b, unsigned bits = 32) {
  return a < b ? a << bits | b : b << bits | a;
}

struct Search {
  ProblemView problem;
  Reads<std::array<std::uint32_t, 2>> apart;
  Reads<PastContact> past;  ///< Empty for a cold start.
  Reads<Vec3> past_torques;
  Writes<GrainContact> found;
  Writes<std::uint64_t> keys;
  Writes<std::uint32_t> counter;
  std::uint32_t material_count;
  std::uint32_t index_bits;
  bool missed;  ///< The problem has contacts already, and only new ones are wanted.
  double urgent_share;

  [[nodiscard]] STICTION_INLINE bool may_collide(const GrainBody& a, const GrainBody& b) const {
    const std::uint64_t key = id_key(a.id, b.id);
    const auto key_at = [&](std::size_t place) { return id_key(apart[place][0], apart[place][1]); };
    const std::size_t place =
        count_leading(apart.size(), [&](std::size_t index) { return key_at(index) < key; });
    return b.size > 0 && (place == apart.size() || key_at(place) != key);
  }

  /// The most that a known contact between a and b faces along `normal`, or -2 if they have none.
  [[nodiscard]] STICTION_INLINE double known_facing(std::uint32_t a, std::uint32_t b,
                                                    const Vec3& normal) const {
    double facing = -2;
    if (!missed) return facing;
    const std::uint32_t body =
        problem.bodies[b].is_grain() && problem.degree(b) < problem.degree(a) ? b : a;
    for (std::uint32_t place = problem.starts[body]; place < problem.starts[body + 1]; ++place) {
      const GrainContact& contact = problem.contacts[problem.ends[place] / 2];
      if (contact.a == a && contact.b == b) facing = larger(facing, dot(contact.normal, normal));
    }
    return facing;
  }

  [[nodiscard]] STICTION_INLINE GrainContact contact_of(std::uint32_t a, std::uint32_t b,
                                                        const Vec3& normal, double gap) const {
    const GrainBody& first = problem.bodies[a];
    const GrainBody& second = problem.bodies[b];
    return {.a = a,
            .b = b,
            .law = first.material * material_count + second.material,
            .radius_a = first.radius,
            .radius_b = second.radius,
            .normal = normal,
            .gap = gap,
            .size = smaller(first.size, second.size)};
  }

  /// Appends the `count` contacts that point(i) gives, all of one pair.
  template <class Point>
  STICTION_INLINE SearchTally append(std::uint32_t count, const Point& point) const {
    SearchTally tally{count};
    if (count == 0) return tally;
    const std::size_t first = atomic_add(counter[0], count);
    if (first + count > found.size()) return tally;
    for (std::uint32_t index = 0; index < count; ++index) {
      const GrainContact contact = point(index);
      const double urgent_depth = urgent_share * contact_rules::margin_share * contact.size;
      if (missed && problem.gap_after(contact) < smaller(0.0, contact.gap) - urgent_depth) {
        ++tally.urgent;
      }
      found[first + index] = contact;
      keys[first + index] = std::uint64_t{contact.a} << index_bits | contact.b;
    }
    if (!past.empty()) recall(found.part(first, count));
    return tally;
  }

  /// Each past impulse of the pair goes to the contact that faces most nearly the same way.
  STICTION_INLINE void recall(Writes<GrainContact> pair) const {
    const std::uint32_t a = problem.bodies[pair[0].a].id;
    const std::uint32_t b = problem.bodies[pair[0].b].id;
    const double sign = a < b ? 1 : -1;
    const auto key_at = [&](std::size_t place) { return id_key(past[place].a, past[place].b); };
    const std::uint64_t key = id_key(a, b);
    for (std::size_t old =
             count_leading(past.size(), [&](std::size_t index) { return key_at(index) < key; });
         old < past.size() && key_at(old) == key; ++old) {
      std::size_t heir = pair.size();
      double best = 0.7;
      for (std::size_t index = 0; index < pair.size(); ++index) {
        const double facing = sign * dot(pair[index].normal, widened(past[old].normal));
        if (facing > best) heir = index;
        best = larger(best, facing);
      }
      if (heir == pair.size()) continue;
      pair[heir].impulse += past[old].impulse * sign;
      if (!past_torques.empty()) pair[heir].torque += past_torques[old] * sign;
    }
  }
};

}  // namespace stiction::grains
