#include <cstddef>

#include "dynamics/cone_errors.hpp"
#include "dynamics/residual.hpp"
#include "linalg/gather.hpp"

namespace stiction::STICTION_TARGET {
namespace {

/// The records that one member of a pack of ConeContact points at.
template <class Record>
struct Pointed {
  const ConeContact* list;
  const Record* ConeContact::*member;

  /// Four numbers from `field` on, which is a part of the first lane's record.
  STICTION_INLINE Gathered from(const double& field) const {
    const std::ptrdiff_t offset =
        reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&first());
    return gather_four([&](std::size_t lane) __attribute__((always_inline)) {
      return reinterpret_cast<const double*>(reinterpret_cast<const char*>(list[lane].*member) +
                                             offset);
    });
  }
  [[nodiscard]] STICTION_INLINE const Record& first() const { return *(list->*member); }
};

STICTION_INLINE Vec3Of<Doubles> velocity_at(const Pointed<Twist>& twists,
                                            const Vec3Of<Doubles>& arm) {
  const Vec3& linear = twists.first().linear;
  return twists.from(linear.x).front() + cross(twists.from(linear.z).back(), arm);
}

STICTION_INLINE Doubles mobility_at(const Pointed<ProblemBody>& bodies,
                                    const Vec3Of<Doubles>& arm) {
  const Gathered diagonal = bodies.from(bodies.first().inverse_mass);
  const Gathered mixed = bodies.from(bodies.first().inverse_inertia.zz);
  return mobility<Doubles>(
      diagonal.first,
      {diagonal.second, diagonal.third, diagonal.fourth, mixed.second, mixed.third, mixed.fourth},
      arm);
}

template <bool Idle>
STICTION_INLINE Doubles squared_errors(const ConeContact* list, bool exact) {
  const Pointed<Contact> contacts{list, &ConeContact::contact};
  const Vec3Of<Doubles> normal = contacts.from(contacts.first().normal.x).front();
  const Vec3Of<Doubles> arm_a = contacts.from(contacts.first().arm_a.x).front();
  const Vec3Of<Doubles> arm_b = contacts.from(contacts.first().arm_b.x).front();
  const Gathered bias_and_impulse = contacts.from(contacts.first().bias);
  const Vec3Of<Doubles> velocity = velocity_at({list, &ConeContact::velocity_a}, arm_a) -
                                   velocity_at({list, &ConeContact::velocity_b}, arm_b) +
                                   normal * bias_and_impulse.first;
  const Doubles friction = gather_one([&](std::size_t lane) __attribute__((always_inline)) {
    return list[lane].friction;
  });
  if constexpr (Idle) return squared_idle_error(velocity, normal, friction);
  const Vec3Of<Doubles> scaled_impulse =
      bias_and_impulse.back() *
      (mobility_at({list, &ConeContact::a}, arm_a) + mobility_at({list, &ConeContact::b}, arm_b));
  return norm_squared(coulomb_defect(scaled_impulse, velocity, normal, friction, exact));
}

template <bool Idle>
double largest_error(const ConeErrorTask& task) {
  Doubles largest{};
  Doubles sum{};  // A maximum would drop a NaN.
  for (std::size_t first = 0; first < task.count; first += width) {
    const Doubles squares = squared_errors<Idle>(task.list + first, task.exact);
    largest = larger(largest, squares);
    sum += squares;
  }
  const bool faulty = largest_lane<Doubles>(sum >= Doubles{} ? Doubles{} : splat<Doubles>(1)) > 0;
  return faulty ? __builtin_nan("") : square_root(largest_lane(largest));
}

}  // namespace

double largest_cone_error(const ConeErrorTask& task) {
  return task.idle ? largest_error<true>(task) : largest_error<false>(task);
}

}  // namespace stiction::STICTION_TARGET
