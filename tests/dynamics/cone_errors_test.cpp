#include "dynamics/cone_errors.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "base/random.hpp"
#include "dynamics/residual.hpp"

namespace stiction {
namespace {

struct RandomContacts {
  static constexpr std::size_t count = 2 * ConeErrorTask::widest_pack;

  explicit RandomContacts(std::uint64_t seed) {
    Random random(seed);
    const auto any_vector = [&] {
      return Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    };
    for (ProblemBody& body : bodies) {
      const Mat3 root{any_vector(), any_vector(), any_vector()};
      body = {
          {any_vector(), any_vector()}, random.uniform(0.1, 2), to_sym3(root * transposed(root))};
    }
    for (std::size_t at = 0; at < count; ++at) {
      contacts[at] = {{normalized(any_vector()), any_vector(), any_vector()},
                      random.uniform(-1, 1),
                      any_vector()};
      const ProblemBody& a = bodies[at];
      const ProblemBody& b = bodies[(5 * at + 3) % count];
      list[at] = {&contacts[at], &a, &b, &a.free, &b.free, random.uniform(0, 1.5)};
    }
  }

  std::array<ProblemBody, count> bodies;
  std::array<Contact, count> contacts;
  std::array<ConeContact, count> list{};
};

template <class Check>
void for_each_kernel(const Check& check) {
  for (int target = 0; target <= static_cast<int>(widest_simd_target()); ++target)
    check(STICTION_FOR_TARGET(static_cast<SimdTarget>(target), largest_cone_error));
}

TEST(ConeErrors, EveryTargetGivesTheBitsOfOneContactAtATime) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const RandomContacts made(seed);
    const ConeErrorTask task{made.list.data(), made.list.size(), false, seed % 2 == 0};
    double expected = 0;
    for (const ConeContact& item : made.list) {
      const Contact& contact = *item.contact;
      expected = std::max(
          expected,
          coulomb_error(contact.impulse,
                        contact_velocity(contact, *item.velocity_a, *item.velocity_b),
                        contact.normal, item.friction,
                        mobility(*item.a, contact.arm_a) + mobility(*item.b, contact.arm_b),
                        task.exact ? FrictionCone::exact : FrictionCone::relaxed));
    }
    for_each_kernel([&](const auto& kernel) { EXPECT_EQ(kernel(task), expected) << seed; });
  }
}

TEST(ConeErrors, TheIdleErrorIsThatOfAZeroImpulse) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const RandomContacts made(seed);
    double largest = 0;
    for (const ConeContact& item : made.list) {
      const Vec3& normal = item.contact->normal;
      const Vec3 velocity = contact_velocity(*item.contact, *item.velocity_a, *item.velocity_b);
      const double error = std::sqrt(squared_idle_error(velocity, normal, item.friction));
      EXPECT_NEAR(error, coulomb_error({}, velocity, normal, item.friction, 1), 1e-14) << seed;
      largest = std::max(largest, error);
    }
    for_each_kernel([&](const auto& kernel) {
      EXPECT_EQ(kernel({made.list.data(), made.list.size(), true, true}), largest) << seed;
    });
  }
}

TEST(ConeErrors, AFaultInAnyLaneIsNotHidden) {
  for (std::size_t faulty = 0; faulty < RandomContacts::count; ++faulty) {
    RandomContacts made(faulty);
    made.contacts[faulty].bias = NAN;
    for_each_kernel([&](const auto& kernel) {
      EXPECT_TRUE(std::isnan(kernel({made.list.data(), made.list.size(), faulty % 2 == 0, true})));
    });
  }
}

}  // namespace
}  // namespace stiction
