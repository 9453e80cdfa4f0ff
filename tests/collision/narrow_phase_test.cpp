// Contacts with known answers.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "collision/pieces.hpp"
#include "collision/shapes.hpp"
#include "collision/sphere_pair.hpp"

namespace stiction::test {
namespace {

constexpr double pi = std::numbers::pi;
constexpr Vec3 up{0, 0, 1};

Quat about(const Vec3& axis, double angle) { return from_rotation_vector(axis * angle); }

std::vector<ContactPoint> resting(const Shape& a, const Pose& pose, const Shape& b,
                                  const Vec3& travel = {}) {
  const Collider moving(a);
  const Collider still(b);
  return contacts({&moving, pose, {travel, {}}}, {&still}, 0.01);
}

void expect_level(const std::vector<ContactPoint>& points, std::size_t count, double gap = 0) {
  EXPECT_EQ(points.size(), count);
  for (const ContactPoint& point : points) {
    EXPECT_LT(norm(point.normal - up), 1e-7);
    EXPECT_NEAR(point.gap, gap, 1e-8);
  }
}

// Each has its top at z = 0.
std::vector<Shape> floors() {
  return {shape_of(Plane{}),
          {{Part{Box{{4, 4, 1}}, {-up, {}}}}},
          {{Part{Cylinder{4, 1}, {-up, {}}}}},
          shape_of(floor_sheet(8, 24))};
}

TEST(Spheres, TakeTheNormalOfTheFirstTouchOrOfTheClosestApproach) {
  ContactPoint point;
  ASSERT_TRUE(collide_spheres({-5, 0.6, 0}, {10, 0, 0}, 0.4, 0.6, 0, point));
  EXPECT_LT(norm(point.normal - Vec3{-0.8, 0.6, 0}), 1e-12);
  EXPECT_NEAR(point.gap, 0.8 * 4.2, 1e-12);
  ASSERT_TRUE(collide_spheres({-5, 1.01, 0}, {10, 0, 0}, 0.4, 0.6, 0.02, point));
  EXPECT_NEAR(point.normal.y, 1, 1e-12);
  EXPECT_NEAR(point.gap, 0.01, 1e-12);
  EXPECT_FALSE(collide_spheres({-5, 1.03, 0}, {10, 0, 0}, 0.4, 0.6, 0.02, point));
}

TEST(NarrowPhase, GivesAPointALineOrAFaceOnEveryKindOfFloor) {
  for (const Shape& floor : floors()) {
    for (const double gap : {0.0, 0.004, -0.05}) {
      const Vec3 at{0.3, -0.2, 0.5 + gap};
      const Quat lying = about(up, 0.4) * about({1, 0, 0}, pi / 2);
      expect_level(resting(shape_of(Sphere{0.5}), {at, lying}, floor), 1, gap);
      expect_level(resting(shape_of(Capsule{0.5, 1}), {at, lying}, floor), 2, gap);
      expect_level(resting(shape_of(Cylinder{0.5, 1}), {at, lying}, floor), 2, gap);
      expect_level(resting(shape_of(Cylinder{1, 0.5}), {at, {}}, floor), 8, gap);
      expect_level(resting(shape_of(Box{{1, 0.5, 0.7}}), {at, lying}, floor), 4, gap);
    }
  }
}

TEST(NarrowPhase, CrossedBeamsMeetAtTheirEdgesHoweverSlightlyTheyAreRolled) {
  const Box beam{{2, 0.1, 0.1}};
  for (double roll = 1e-12; roll < 0.5; roll *= 3) {
    const Quat rolled = about({1, 0, 0}, roll);
    const double height = 0.2 * (std::cos(roll) + std::sin(roll));
    const Shape lower{{Part{beam, {{}, rolled}}}};
    const Pose pose{up * (height + 0.003), about(up, 1) * rolled};
    EXPECT_NEAR(least_gap(resting(shape_of(beam), pose, lower)), 0.003, 2e-6) << roll;
  }
}

TEST(NarrowPhase, FindsTheLowestPointOfATiltedRim) {
  for (const Shape& floor : floors()) {
    for (const double tilt : {1e-3, 0.1, 0.8, 1.5}) {
      const Pose pose{up * (std::sin(tilt) + 0.5 * std::cos(tilt) + 0.002),
                      about({0, 1, 0}, tilt) * about(up, 0.3)};
      EXPECT_NEAR(least_gap(resting(shape_of(Cylinder{1, 0.5}), pose, floor)), 0.002, 1e-8);
    }
  }
}

TEST(NarrowPhase, ClipsEqualCubes) {
  const Shape cube = shape_of(Box{{0.5, 0.5, 0.5}});
  expect_level(resting(cube, {up, {}}, cube), 4);
  expect_level(resting(cube, {up, about(up, pi / 4)}, cube), 8);
  const auto shifted = resting(cube, {{0.6, 0, 1}, {}}, cube);
  expect_level(shifted, 4);
  for (const ContactPoint& point : shifted) {
    EXPECT_NEAR(std::abs(point.arm_b.x - 0.3), 0.2, 1e-12);
    EXPECT_LT(norm(point.arm_a + Vec3{0.6, 0, 1} - point.arm_b), 1e-12);
  }
  EXPECT_TRUE(resting(cube, {{1, 0, 1}, {}}, cube).empty());
}

TEST(NarrowPhase, PlainBoxesMeetAsTheyDoWhenEachIsATurnedPart) {
  Random random(11);
  const Collider plain(shape_of(Box{{0.5, 0.3, 0.2}}));
  const Collider turned({{Part{Box{{0.3, 0.5, 0.2}}, {{}, about(up, pi / 2)}}}});
  ASSERT_TRUE(plain.pieces().plain_box);
  ASSERT_FALSE(turned.pieces().plain_box);
  int met = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Pose pose_b{random_direction(random) * 3, random_rotation(random)};
    const Pose pose_a{pose_b.position + random_direction(random) * 0.8, random_rotation(random)};
    const Twist a{random_direction(random) * 0.1, random_direction(random) * 0.05};
    const Twist b{random_direction(random) * 0.1, random_direction(random) * 0.05};
    const auto found = contacts({&plain, pose_a, a}, {&plain, pose_b, b}, 0.01);
    const auto expected = contacts({&turned, pose_a, a}, {&turned, pose_b, b}, 0.01);
    ASSERT_EQ(found.empty(), expected.empty()) << trial;
    if (found.empty()) continue;
    ++met;
    const auto deepest = [](const std::vector<ContactPoint>& points) {
      return *std::min_element(
          points.begin(), points.end(),
          [](const ContactPoint& p, const ContactPoint& q) { return p.gap < q.gap; });
    };
    EXPECT_NEAR(deepest(found).gap, deepest(expected).gap, 1e-9) << trial;
    EXPECT_LT(norm(deepest(found).normal - deepest(expected).normal), 1e-7) << trial;
    EXPECT_LT(norm(deepest(found).arm_a - deepest(expected).arm_a), 1e-7) << trial;
    EXPECT_LT(norm(deepest(found).arm_b - deepest(expected).arm_b), 1e-7) << trial;
  }
  EXPECT_GT(met, 200);
}

TEST(NarrowPhase, GivesParallelRollersTwoPoints) {
  const Shape roller{{Part{Cylinder{0.5, 1}, {{}, about({1, 0, 0}, pi / 2)}}}};
  expect_level(resting(roller, {{0, 0.3, 1}, {}}, roller), 2);
}

TEST(NarrowPhase, ARidgeThatHasSunkAcrossAFaceIsHeldAtBothEnds) {
  const auto cup = [](double top) {
    return shape_of(
        revolved({{0, -0.3}, {0.2, -0.3}, {top, 0.3}, {top - 0.04, 0.3}, {0.16, -0.2}, {0, -0.2}},
                 12, true));
  };
  const Collider straight(cup(0.2));
  // The rim of its base is sharper than a right angle.
  const Collider tapered(cup(0.1));
  ASSERT_FALSE(straight.pieces().meshes.empty() || tapered.pieces().meshes.empty());
  for (const double tilt : {-0.002, -0.0005, 0.0005, 0.002}) {
    const Pose lying{{0.03, 0, -0.499}, about({1, 0, 0}, pi / 2 + tilt)};
    const Pose upright{{}, about(up, pi / 12)};
    Aabb spread;
    for (const ContactPoint& point : contacts({&straight, lying}, {&tapered, upright}, 0.002)) {
      EXPECT_NEAR(point.gap, -0.001 - tilt * point.arm_b.y, 2e-5);
      spread.include(point.arm_b);
    }
    EXPECT_NEAR(spread.size().y, 0.4 * std::cos(pi / 12), 1e-3) << tilt;
  }
}

TEST(NarrowPhase, NothingCatchesOnSeamsOrOnTheNextTile) {
  const Shape tiles{
      {Part{Box{{2, 4, 1}}, {{-2, 0, -1}, {}}}, Part{Box{{2, 4, 1}}, {{2, 0, -1}, {}}}}};
  const Vec3 slide{0.2, 0.05, -0.002};
  const Shape wheel{{Part{Cylinder{0.5, 0.3}, {{}, about({1, 0, 0}, pi / 2)}}}};
  const Shape flat_ring{{Part{ring(0.6, 0.2, 12, 4), {up * -0.3, {}}}}};
  const Shape sheet = shape_of(floor_sheet(8, 12));
  const auto expect_smooth = [&](const Shape& body, const Shape& floor) {
    for (int i = 0; i < 20; ++i) {
      const auto points = resting(body, {{-0.9 + 0.0713 * i, 0.1, 0.5 - 1e-6}, {}}, floor, slide);
      ASSERT_FALSE(points.empty());
      for (const ContactPoint& point : points) {
        EXPECT_GT(point.gap + dot(point.normal, {slide.x, slide.y, 0}), -2e-6);
      }
    }
  };
  for (const Shape& body : {shape_of(Box{{0.5, 0.5, 0.5}}), shape_of(Sphere{0.5}), wheel}) {
    expect_smooth(body, tiles);
    expect_smooth(body, sheet);
  }
  expect_smooth(flat_ring, sheet);
}

TEST(NarrowPhase, ABallFallsThroughATubeUntouched) {
  const Collider ball(shape_of(Sphere{0.015}));
  const Collider tube(
      shape_of(revolved({{0.02, 0}, {0.03, 0}, {0.03, 0.5}, {0.02, 0.5}}, 24, true)));
  for (int i = 0; i < 20; ++i) {
    EXPECT_TRUE(
        contacts({&ball, {up * (0.55 - 0.03 * i), {}}, {up * -0.06, {}}}, {&tube}, 2e-4).empty());
  }
}

TEST(NarrowPhase, BothSidesOfASheetStopAShot) {
  for (const double side : {1.0, -1.0}) {
    const Vec3 shot = up * (-4 * side);
    const auto points =
        resting(shape_of(Sphere{0.005}), {{0.3, 0.1, side}, {}}, shape_of(floor_sheet(4, 3)), shot);
    EXPECT_NEAR(closing_time(points, {shot, {}}), 0.995 / 4, 1e-12);
  }
}

TEST(NarrowPhase, ABladeThatTurnsFarInOneStepStrikesWhatIsInItsWay) {
  const Collider blade(shape_of(Box{{1, 0.02, 0.2}}));
  const Collider post(shape_of(Capsule{0.05, 1}));
  const Twist swing{{}, up * 2};
  const Pose place{about(up, 1.7) * Vec3{0.8, 0, 0}, {}};
  const double time = closing_time(contacts({&blade, {}, swing}, {&post, place, {}}, 0.001), swing);
  EXPECT_NEAR(2 * time, 1.7 - std::asin(0.07 / 0.8), 0.05);
}

TEST(NarrowPhase, AScaledSphereHasItsArmAlongTheNormal) {
  const Collider grain(shape_of(Sphere{0.25}));
  const Collider wall(shape_of(Box{{1, 1, 1}}));
  const auto points = contacts({&wall}, {&grain, {{1.3, 1.4, 0}, {}}, {}, 2}, 0.01);
  ASSERT_EQ(points.size(), 1);
  EXPECT_NEAR(points[0].gap, 0, 1e-12);
  EXPECT_EQ(points[0].arm_b, points[0].normal * 0.5);
}

TEST(Collider, CoversASimpleSolidWithBoxesAndLeavesARingAMesh) {
  const Collider ell(shape_of(prism({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}, 0.25)));
  ASSERT_EQ(ell.pieces().convex.size(), 2);
  for (const Convex& piece : ell.pieces().convex) {
    EXPECT_EQ(piece.kind, Convex::Kind::box);
    EXPECT_NEAR(8 * piece.half.x * piece.half.y * piece.half.z, 1, 1e-12);
  }
  EXPECT_NEAR(ell.feature_size(), 0.25, 1e-12);
  const Collider hoop(shape_of(ring(1, 0.1, 24, 12)));
  EXPECT_TRUE(hoop.pieces().convex.empty());
  EXPECT_NEAR(hoop.feature_size(), 0.1, 0.005);
  EXPECT_NEAR(hoop.reach(), 1.1, 1e-12);
}

TEST(Collider, BoundsHoldTheShape) {
  Random random(1);
  for (const auto& [name, shape] : every_shape(1)) {
    const Pose pose{random_direction(random), random_rotation(random)};
    const Aabb box = Collider(shape).bounds(pose).grown(1e-12);
    const Aabb tight = exact_bounds(shape, pose);
    EXPECT_TRUE(box.contains(tight.low) && box.contains(tight.high)) << name;
  }
  EXPECT_EQ(Collider(shape_of(Plane{})).bounds({up, {}}).high, (Vec3{infinity, infinity, 1}));
}

}  // namespace
}  // namespace stiction::test
