#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/random.hpp"
#include "dynamics/delassus.hpp"
#include "dynamics/free_motion.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/joint_geometry.hpp"
#include "dynamics/projections.hpp"
#include "dynamics/residual.hpp"
#include "dynamics/sweep/schedule.hpp"

namespace stiction {
namespace {

Vec3 any_vector(Random& random, double size = 1) {
  return {random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
}

Pose any_pose(Random& random) {
  return {any_vector(random), from_rotation_vector(any_vector(random, 2))};
}

TEST(Projection, OnTheConeLeavesARemainderInThePolarConeAtRightAngles) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3 normal = normalized(any_vector(random));
    const Vec3 z = any_vector(random);
    const double friction = trial % 10 == 0 ? 0 : random.uniform(0, 2);
    const Vec3 inside = project_on_cone(z, normal, friction);
    const Vec3 rest = z - inside;
    ASSERT_LE(norm(tangential(inside, normal)), friction * dot(inside, normal) + 1e-14);
    ASSERT_LE(friction * norm(tangential(rest, normal)), -dot(rest, normal) + 1e-14);
    ASSERT_NEAR(dot(inside, rest), 0, 1e-14);
  }
}

Vec3 project_by_bisection(const Vec3& z, const Vec3& axes) {
  const auto point = [&](double t, int power) {
    Vec3 result;
    for (int axis = 0; axis < 3; ++axis) {
      if (axes[axis] > 0)
        result[axis] = std::pow(axes[axis], power) * z[axis] / (axes[axis] * axes[axis] + t);
    }
    return result;
  };
  double low = 0;
  double high = largest(axes) * norm(z);
  for (int step = 0; step < 200; ++step)
    (norm(point((low + high) / 2, 1)) > 1 ? low : high) = (low + high) / 2;
  return point(high, 2);
}

TEST(Projection, OnTheEllipsoidAgreesWithBisection) {
  Random random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const double scale = std::pow(10, random.uniform(-9, 9));
    Vec3 axes;
    for (int axis = 0; axis < 3; ++axis)
      axes[axis] = random.uniform() < 0.1 ? 0 : scale * std::pow(10, random.uniform(-4, 0));
    const Vec3 z = any_vector(random, scale * std::pow(10, random.uniform(-4, 2)));
    ASSERT_LE(norm(project_on_ellipsoid(z, axes) - project_by_bisection(z, axes)),
              1e-11 * largest(axes))
        << trial;
  }
}

TEST(Delassus, MatchesTheResponseToAnImpulse) {
  Random random(3);
  const Mat3 axes = to_mat3(any_pose(random).rotation);
  const ProblemBody body{{}, 0.5, to_sym3(axes * Mat3::diagonal({1, 7, 30}) * transposed(axes))};
  const Vec3 arm = any_vector(random);
  const Vec3 normal = normalized(any_vector(random));
  const Mat3 block = delassus_block(body, arm);
  EXPECT_LT(norm(block * normal - body.response({normal, cross(arm, normal)}).at(arm)), 1e-13);
  EXPECT_NEAR(trace(block) / 3, mobility(body, arm), 1e-13);
  double stiffest = 0;
  for (int step = 0; step < 2000; ++step) {
    const Vec3 tangent = from_rotation_vector(normal * (step * 0.002)) * perpendicular(normal);
    stiffest = std::max(stiffest, dot(tangent, block * tangent));
  }
  EXPECT_NEAR(summarise(block, normal).tangent, stiffest, 1e-5 * stiffest);
}

TEST(Coasting, KeepsEnergyAndMomentumAndIsOfSecondOrder) {
  BodyKind kind;
  kind.inertia = Mat3::diagonal({0.002, 1, 1.001});
  kind.inverse_inertia = inverse(kind.inertia);
  const Flight start{{{}, from_rotation_vector({0.3, 0.2, 0.1})}, {{}, {9, 4, -2}}};
  const auto fly = [&](int steps, double seconds) {
    Flight flight = start;
    for (int step = 0; step < steps; ++step)
      flight = coast(kind, flight.pose, flight.velocity, seconds / steps);
    return flight;
  };
  const auto momentum = [&](const Flight& flight) {
    return world_inertia(kind, {}, flight.pose.rotation) * flight.velocity.angular;
  };
  const Flight late = fly(1000, 200);
  EXPECT_LT(norm(momentum(late) - momentum(start)), 1e-9);
  EXPECT_NEAR(dot(momentum(late), late.velocity.angular),
              dot(momentum(start), start.velocity.angular), 1e-8);

  const auto error = [&](int steps) {
    return norm(fly(steps, 1).velocity.angular - fly(20000, 1).velocity.angular);
  };
  EXPECT_NEAR(error(100) / error(200), 4, 0.1);
}

TEST(JointGeometry, RatesAgreeWithFiniteDifferences) {
  Random random(4);
  for (const JointType type : {JointType::ball, JointType::hinge, JointType::slider,
                               JointType::weld, JointType::distance}) {
    const Pose a = any_pose(random);
    const Pose b = any_pose(random);
    const Pose frame = any_pose(random);
    JointModel joint{"",
                     type,
                     {0, inverse(a) * frame},
                     {1, inverse(b) * (type == JointType::distance ? any_pose(random) : frame)}};
    const Twist speed_a{any_vector(random), any_vector(random)};
    const Twist speed_b{any_vector(random), any_vector(random)};
    const auto at = [&](double time) {
      const auto moved = [&](const Pose& pose, const Twist& speed) {
        return Pose{pose.position + speed.linear * time,
                    from_rotation_vector(speed.angular * time) * pose.rotation};
      };
      return measure_joint(joint, moved(a, speed_a), moved(b, speed_b), 0);
    };
    const auto check = [&](const JointMeasure& now, const JointMeasure& before,
                           const JointMeasure& later) {
      EXPECT_NEAR(dot(now.on_a, speed_a) + dot(now.on_b, speed_b),
                  (later.value - before.value) / 2e-6, 1e-7);
    };
    for (std::size_t row = 0; row < at(0).locked_count; ++row)
      check(at(0).locked[row], at(-1e-6).locked[row], at(1e-6).locked[row]);
    check(at(0).coordinate, at(-1e-6).coordinate, at(1e-6).coordinate);
  }
}

/// A row of bodies that touch their near neighbours, a hub that touches many, and the ground.
Problem chain_with_hub(std::uint32_t count) {
  Random random(5);
  Problem problem;
  for (std::uint32_t body = 0; body <= count; ++body) {
    problem.bodies.push_back({.inverse_mass = body < count ? 1.0 : 0.0, .grain = body % 3 != 0});
    problem.centers.push_back({body * 0.01, random.uniform(), 0});
  }
  const auto touch = [&](std::uint32_t a, std::uint32_t b) {
    const auto points = static_cast<std::uint32_t>(random.uniform(1, 11));
    problem.pairs.push_back({a, b, static_cast<std::uint32_t>(problem.contacts.size()), points});
    problem.contacts.resize(problem.contacts.size() + points);
  };
  for (std::uint32_t body = 1; body + 3 < count; ++body) {
    for (std::uint32_t other = body + 1; other <= body + 3; ++other) touch(body, other);
    if (body % 7 == 0) touch(0, body);
    if (body % 5 == 0) touch(body, count);
    if (body % 500 == 0) touch(body, count - body - 1);
  }
  return problem;
}

TEST(Schedule, VisitsEachContactOnceAndNeverSharesASlot) {
  const Problem problem = chain_with_hub(5000);
  IslandFinder finder;
  std::vector<std::uint32_t> slots(problem.bodies.size());
  Schedule schedule;
  schedule.build(problem, finder.find(problem), slots);
  ASSERT_GE(schedule.slab_count(), 4);
  ASSERT_GT(schedule.slots().size(), schedule.body_count());
  ASSERT_FALSE(schedule.units(schedule.slab_count()).empty());

  std::vector<int> visits(problem.contacts.size());
  std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> owner_in_phase;
  for (std::size_t group = 0; group <= schedule.slab_count(); ++group) {
    std::set<std::pair<int, std::uint32_t>> coloured;
    for (const Schedule::Unit& unit : schedule.units(group)) {
      for (std::uint32_t offset = 0; offset < unit.count; ++offset) ++visits[unit.first + offset];
      for (const std::uint32_t slot : {unit.a, unit.b}) {
        if (slot == Schedule::no_slot) continue;
        ASSERT_TRUE(coloured.emplace(unit.colour, slot).second);
        const std::size_t phase = group == schedule.slab_count() ? 2 : group % 2;
        ASSERT_EQ(owner_in_phase.try_emplace({phase, slot}, group).first->second, group);
      }
    }
  }
  EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), visits.size());
}

TEST(Islands, DoNotJoinThroughBodiesThatDoNotMove) {
  Problem problem;
  for (const double inverse_mass : {0.0, 1.0, 1.0, 1.0, 1.0, 1.0})
    problem.bodies.push_back({.inverse_mass = inverse_mass});
  problem.pairs = {{0, 1}, {0, 2}, {2, 5}};
  problem.blocks = {{5, 3}};
  IslandFinder finder;
  const std::span<const Island> islands = finder.find(problem);
  ASSERT_EQ(islands.size(), 2);
  EXPECT_EQ(std::vector(islands[0].bodies.begin(), islands[0].bodies.end()),
            std::vector<std::uint32_t>{1});
  EXPECT_EQ(std::vector(islands[1].bodies.begin(), islands[1].bodies.end()),
            (std::vector<std::uint32_t>{2, 3, 5}));
  EXPECT_EQ(islands[1].pairs.size(), 2);
  EXPECT_EQ(islands[1].blocks.size(), 1);
}

}  // namespace
}  // namespace stiction
