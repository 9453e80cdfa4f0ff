#include "io/verify/exact_side.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace stiction {
namespace {

__extension__ using Wide = __int128;

Vec3Of<Wide> whole(const Vec3& v) {
  return {static_cast<Wide>(v.x), static_cast<Wide>(v.y), static_cast<Wide>(v.z)};
}

TEST(ExactSide, AgreesWithIntegersWhereDoublesDoNot) {
  Random random(1);
  const auto any = [&](double size) {
    const auto one = [&] { return std::round(random.uniform(-size, size)); };
    return Vec3{one(), one(), one()};
  };
  int rounded_wrong = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Vec3 a = any(0x1p38);
    const Vec3 u = any(0x1p38);
    const Vec3 v = u + any(2);
    const Vec3 w = u * 3 - v * 2 + any(trial % 2);
    const Wide volume = dot(cross(whole(u), whole(v)), whole(w));
    const int sign = volume > 0 ? 1 : volume < 0 ? -1 : 0;
    ASSERT_EQ(exact_side(a, a + u, a + v, a + w), sign) << trial;
    rounded_wrong += dot(cross(u, v), w) * sign < 0 ? 1 : 0;
  }
  EXPECT_GT(rounded_wrong, 100);
}

TEST(ExactSide, SeesWhatADifferenceRoundsAway) {
  for (const double z : {-1e-40, 0.0, 1e-40}) {
    // The plane is x = z, and every difference from the first point loses z.
    EXPECT_EQ(exact_side({1, 0, 1}, {3, 0, 3}, {1, 1, 1}, {0, 5, z}), z > 0 ? 1 : z < 0 ? -1 : 0);
  }
}

}  // namespace
}  // namespace stiction
