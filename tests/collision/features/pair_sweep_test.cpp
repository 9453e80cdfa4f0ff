#include "collision/features/pair_sweep.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "math/quat.hpp"

namespace stiction {
namespace {

using Corners = std::array<Vec3, 4>;
constexpr std::array finite_kinds{PairKind::vertex_face, PairKind::edge_edge};

// One copy each of what is always inlined.
Proximity closest_of(PairKind kind, const Corners& x) { return proximity(kind, x); }
PairSweep swept(PairKind kind, const Corners& from, const Corners& to, double core,
                double clearance) {
  return sweep_pair(kind, from, to, core, clearance);
}

Vec3 any_vector(Random& random) {
  return {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
}

/// Often on a coarse lattice, or next to one, where features are parallel, flat or collapsed.
Corners any_corners(Random& random) {
  const double mode = random.uniform();
  const double noise = mode < 0.3 ? 0 : std::pow(10, random.uniform(-16, -3));
  Corners x;
  for (Vec3& corner : x) {
    corner = any_vector(random);
    if (mode > 0.7) continue;
    corner =
        Vec3{std::round(corner.x), std::round(corner.y), std::round(corner.z)} + corner * noise;
  }
  return x;
}

Corners blend(const Corners& from, const Corners& to, double share) {
  Corners x;
  for (int i = 0; i < 4; ++i) x[i] = from[i] + (to[i] - from[i]) * share;
  return x;
}

Corners placed(Corners x, const Quat& turn, const Vec3& shift) {
  for (Vec3& corner : x) corner = turn * corner + shift;
  return x;
}

// The weights give an upper bound on the distance and the normal a lower one, so together they
// prove it.
TEST(Proximity, ItsTwoBoundsOnTheDistanceAgree) {
  Random random(1);
  for (int trial = 0; trial < 40000; ++trial) {
    const PairKind kind = finite_kinds[trial % 2];
    const Corners x = any_corners(random);
    const Proximity near = closest_of(kind, x);
    Vec3 between;
    std::array<double, 2> sums{};
    for (int i = 0; i < 4; ++i) {
      const bool first = i < (kind == PairKind::edge_edge ? 2 : 1);
      ASSERT_GE(first ? near.weights[i] : -near.weights[i], -1e-15) << trial;
      sums[first ? 0 : 1] += near.weights[i];
      between += x[i] * near.weights[i];
    }
    ASSERT_NEAR(sums[0], 1, 1e-14);
    ASSERT_NEAR(sums[1], -1, 1e-14);
    ASSERT_NEAR(norm(near.normal), 1, 1e-14);
    ASSERT_NEAR(norm(between), near.distance, 1e-10) << trial;
    if (near.distance > 1e-6) {
      ASSERT_NEAR(separation_along(kind, near.normal, x), near.distance, 1e-7) << trial;
    }
  }
}

TEST(PairSweep, FindsEveryPlantedHitEvenTenKilometresAway) {
  Random random(2);
  for (int trial = 0; trial < 6000; ++trial) {
    const PairKind kind = finite_kinds[trial % 2];
    Corners touching = any_corners(random);
    const double s = trial % 5 == 0 ? 0 : random.uniform();
    const double t = trial % 7 == 0 ? 0 : random.uniform(0, 1 - s);
    if (kind == PairKind::vertex_face) {
      touching[0] = touching[1] * (1 - s - t) + touching[2] * s + touching[3] * t;
    } else {
      const Vec3 miss =
          touching[2] * (1 - t) + touching[3] * t - touching[0] * (1 - s) - touching[1] * s;
      for (const int i : {0, 1}) touching[i] += miss;
    }
    touching = placed(touching, {}, trial % 3 == 0 ? Vec3{1e4, -1e4, 3e3} : Vec3{});
    const double when = random.uniform();
    const double speed = std::pow(10, random.uniform(-6, 2));
    const Corners move = any_corners(random);
    Corners from;
    Corners to;
    for (int i = 0; i < 4; ++i) {
      from[i] = touching[i] - move[i] * (speed * when);
      to[i] = touching[i] + move[i] * (speed * (1 - when));
    }
    const PairSweep sweep = swept(kind, from, to, 0, 1e-4);
    ASSERT_LT(sweep.time, 1) << trial;
    ASSERT_LT(sweep.free_fraction, when) << trial;
  }
}

TEST(PairSweep, LeavesATenthOfTheGapAndBlocksOnlyWhatComesNear) {
  Random random(3);
  int blocked = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const auto kind = static_cast<PairKind>(trial % 3);
    Corners from = any_corners(random);
    Corners to = any_corners(random);
    if (kind == PairKind::vertex_plane) {
      from[3] = from[2] = from[1] + Vec3{0, 0, 1} + any_vector(random) * 0.5;
      to[3] = to[2] = to[1] + Vec3{0, 0, 1} + any_vector(random) * 0.5;
    }
    const double core = trial % 2 == 0 ? 0 : 0.2;
    const double room = 0.1;
    const double gap = closest_of(kind, from).distance - core;
    if (gap < room / 100) continue;
    const PairSweep sweep = swept(kind, from, to, core, core + room);
    const double tenth = 0.1 * std::min(gap, room);
    for (int i = 1; i <= 40; ++i) {
      const Corners x = blend(from, to, sweep.free_fraction * i / 40);
      ASSERT_GT(closest_of(kind, x).distance - core, tenth * (1 - 1e-9)) << trial;
    }
    if (sweep.time >= 1) continue;
    ++blocked;
    ASSERT_LT(closest_of(kind, blend(from, to, sweep.time)).distance - core, 1.26 * tenth) << trial;
  }
  EXPECT_GT(blocked, 200);
}

const Corners hovering{{{0.2, 0.3, 1e-7}, {-1, -1, 0}, {2, 0, 0}, {0, 2, 0}}};

TEST(PairSweep, AHeadOnImpactKeepsASixthOfItsGap) {
  Corners to = hovering;
  to[0].z = -1e-7;
  const PairSweep sweep = swept(PairKind::vertex_face, hovering, to, 0, 1e-6);
  EXPECT_NEAR(sweep.free_fraction, 5.0 / 12, 1e-9);
  EXPECT_NEAR(sweep.time, 0.45, 1e-9);
}

TEST(PairSweep, SlidingAndTurningTogetherAtATinyGapIsFree) {
  Corners slid = hovering;
  slid[0] += Vec3{0.5, -0.3, 0};
  const Corners turned = placed(hovering, from_rotation_vector({0.3, 0.2, 0.1}), {5, 0, 1});
  EXPECT_EQ(swept(PairKind::vertex_face, hovering, slid, 0, 2e-7).free_fraction, 1);
  EXPECT_NEAR(swept(PairKind::vertex_face, hovering, turned, 0, 2e-7).time, 1.5, 1e-6);
}

TEST(PairSweep, ASmallGapThatOpensAndThenClosesStopsWhileItIsOpen) {
  // The plane tips about the origin, and the vertex passes over the axis on its way.
  const Corners from{{{1, 0, 1e-7}, {}, {0, 0, 1}, {0, 0, 1}}};
  const Corners to{{{-1, 0, 1e-7}, {}, {0.1, 0, 1}, {0.1, 0, 1}}};
  const PairSweep sweep = swept(PairKind::vertex_plane, from, to, 0, 1e-3);
  EXPECT_NEAR(sweep.time, 0.5, 1e-3);
  EXPECT_NEAR(sweep.free_fraction, 0.25, 1e-3);
}

TEST(PairSweep, AnOverlapMayOpenButNotGrowMuch) {
  const auto spheres = [](double x) { return Corners{{{x, 0, 0}, {}, {}, {}}}; };
  const auto plane = [](double z) { return Corners{{{3, 1, z}, {}, {0, 0, 1}, {0, 0, 1}}}; };
  EXPECT_EQ(swept(PairKind::vertex_face, spheres(1), spheres(1.1), 1.6, 2).free_fraction, 1);
  EXPECT_EQ(swept(PairKind::vertex_face, spheres(1), spheres(0.7), 1.6, 2).free_fraction, 0);
  EXPECT_EQ(swept(PairKind::vertex_face, spheres(1), spheres(-5), 1.6, 2).free_fraction, 0);
  EXPECT_EQ(swept(PairKind::vertex_plane, plane(-1), plane(-0.5), 0, 0.01).time, 1);
  EXPECT_EQ(swept(PairKind::vertex_plane, plane(-1), plane(-1.001), 0, 0.01).time, 1);
  EXPECT_EQ(swept(PairKind::vertex_plane, plane(-1), plane(-1.02), 0, 0.01).time, 0);
  // A gap that has almost gone may not close at all.
  EXPECT_EQ(swept(PairKind::vertex_plane, plane(1e-6), plane(0.9e-6), 0, 0.01).time, 0);
}

}  // namespace
}  // namespace stiction
