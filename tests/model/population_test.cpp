#include "model/population.hpp"

#include <numbers>

#include "geometry/solids.hpp"
#include "model/build.hpp"
#include "model/motion.hpp"

namespace stiction {
namespace {

using namespace fixtures;

using std::numbers::pi;

Body grains(const decltype(Body::copies)& copies) {
  return {.name = "grain", .shape = shapes::Sphere{0.1}, .copies = copies};
}

void emit_until(World& world, std::int64_t steps) {
  while (world.state.steps < steps) {
    ++world.state.steps;
    run_emitters(world.model, world.state);
  }
}

TEST(Copies, LatticeRunsAlongXFirstAndJittersWithinItsBound) {
  Scene scene{.bodies = {grains(Lattice{{4, 3, 2}, {1, 2, 3}, 0.01, false, 7})}};
  const World world = build_world(scene);
  ASSERT_EQ(world.state.body_count(), 24U);
  const std::uint32_t index = find_body(world.model, world.state, "grain[21]").value();
  EXPECT_EQ(body_name(world.model, world.state.tags[index]), "grain[21]");
  const double jitter = largest(abs(world.state.poses[index].position - Vec3{1, 4, 3}));
  EXPECT_GT(jitter, 0);
  EXPECT_LE(jitter, 0.01);
  for (const char* name : {"grain", "grain[24]", "grain[]", "grain[-1]", "["}) {
    EXPECT_FALSE(find_body(world.model, world.state, name)) << name;
  }
  EXPECT_EQ(hash_state(build_world(scene).state), hash_state(world.state));
  std::get<Lattice>(*scene.bodies[0].copies).seed = 8;
  EXPECT_NE(hash_state(build_world(scene).state), hash_state(world.state));
}

TEST(Copies, RandomRotationsAreUniform) {
  const World world = build_world({.bodies = {grains(Lattice{{20, 20, 20}, {1, 1, 1}, 0, true})}});
  Mat3 mean;
  double upright = 0;
  for (const Pose& pose : world.state.poses) {
    mean += to_mat3(pose.rotation) * (1.0 / 8000);
    upright += std::pow(to_mat3(pose.rotation).z.z, 2) / 8000;
  }
  EXPECT_LT(distance(mean, {}), 0.07);
  EXPECT_NEAR(upright, 1.0 / 3, 0.015);
}

TEST(Sinks, CountRigidBodiesByTheirOwnMassAndKeepTheOrder) {
  Scene scene{.bodies = {{.type = BodyType::fixed, .shape = shapes::Plane{}},
                         grains(CopyList{{{0, 0, 0}, {5, 0, 0}, {0.5, 0, 0}, {6, 0, 0}},
                                         {0.1, 0.1, 0.2, 0.1}})},
              .sinks = {{"bin", {-1, -1, -1}, {1, 1, 1}}}};
  World world = build_world(scene);
  drain_sinks(world.model, world.state);
  EXPECT_EQ(world.state.sinks[0].count, 2U);
  EXPECT_NEAR(world.state.sinks[0].mass, 4 * pi / 3 * (1 + 8), 1e-12);
  ASSERT_EQ(world.state.contact_forces.size(), 3U);
  EXPECT_EQ(world.state.poses[world.state.index_of(4).value()].position.x, 6);
  EXPECT_EQ(find_body(world.model, world.state, "grain[1]"), 1U);
}

TEST(Emitters, KeepTheirRateFromStartToCount) {
  World world = build_world({.bodies = {grains(Emitter{{9, 9, 9}, 30, 45, 0.2})}});
  for (const auto& [steps, count] : {std::pair{20, 0U}, {21, 1U}, {120, 30U}, {900, 45U}}) {
    emit_until(world, steps);
    EXPECT_EQ(world.state.body_count(), count) << steps;
  }
}

TEST(Emitters, NeverOverlapAndCatchUpOnceThereIsRoom) {
  Scene scene{.bodies = {{.type = BodyType::fixed, .shape = shapes::Plane{}},
                         {.type = BodyType::fixed, .shape = shapes::Box{{0.4, 0.4, 9}}},
                         grains(Emitter{{1, 1, 1}, 1e4, 150})}};
  World world = build_world(scene);
  emit_until(world, 5);
  std::vector<Pose>& poses = world.state.poses;
  EXPECT_GT(poses.size(), 20U);
  EXPECT_LT(poses.size(), 152U);
  for (std::size_t i = 2; i < poses.size(); ++i) {
    const Vec3 p = poses[i].position;
    EXPECT_GE(p.z, 0.1);
    EXPECT_LE(largest(abs(p)), 0.5);
    EXPECT_GE(norm(max(abs(p) - Vec3{0.2, 0.2, 9}, {})), 0.1 - 1e-12);
    for (std::size_t j = 2; j < i; ++j) EXPECT_GE(norm(p - poses[j].position), 0.2);
  }
  for (int round = 0; round < 20; ++round) {
    for (std::size_t i = 2; i < poses.size(); ++i) poses[i].position.z += 10;
    emit_until(world, world.state.steps + 1);
  }
  EXPECT_EQ(poses.size(), 152U);
  EXPECT_EQ(world.state.tags.back().id, 151U);
}

/// A box whose centre is 1 m along x from its shape's origin.
Body paddle() {
  return {.type = BodyType::kinematic,
          .shape = shapes::Compound{{{shapes::Box{{1, 1, 1}}, {1, 0, 0}}}}};
}

TEST(Motion, SteadyBodyTurnsAboutItsShapesOrigin) {
  Body body = paddle();
  body.velocity = {0, 0, 2};
  body.angular_velocity = {0, 0, pi};
  const BodyKind kind = build_world({.bodies = {body}}).model.kinds[0];
  EXPECT_LT(norm(kinematic_pose(kind, 0.5).position - Vec3{0, 1, 1}), 1e-14);
  EXPECT_EQ(kinematic_velocity(kind, 0, 3).angular.z, pi);  // More than a whole turn.
}

TEST(Motion, KeyframesInterpolateEachPartAndHoldAtTheEnds) {
  Body body = paddle();
  body.motion = Motion{{{1, Vector3{0, 0, 0}, Quaternion{1, 0, 0, 0}},
                        {2, Vector3{0, 0, 4}, std::nullopt},
                        {4, std::nullopt, Quaternion{-1, 0, 0, -1}}}};
  const BodyKind kind = build_world({.bodies = {body}}).model.kinds[0];
  const auto at = [&](double time) { return kinematic_pose(kind, time).position; };
  EXPECT_LT(norm(at(0) - Vec3{1, 0, 0}), 1e-14);
  EXPECT_LT(norm(at(1.5) - Vec3{std::cos(pi / 12), std::sin(pi / 12), 2}), 1e-14);
  EXPECT_LT(norm(at(9) - Vec3{0, 1, 4}), 1e-14);
}

TEST(Motion, VelocityCarriesOnePoseToTheNext) {
  Body body = paddle();
  body.velocity = {1, 2, 3};
  body.angular_velocity = {0.3, 0, 1};
  body.motion = Motion{{}, Oscillation{{0, 0.2, 0}, {0.1, 0.4, 0}, 3, 0.5}};
  const World world = build_world({.bodies = {body}});
  const BodyKind& kind = world.model.kinds[0];
  EXPECT_EQ(world.state.velocities[0].linear, kinematic_velocity(kind, 0, 0.01).linear);
  for (const double time : {0.0, 0.37, 12.5}) {
    const Pose from = kinematic_pose(kind, time);
    const Pose to = kinematic_pose(kind, time + 0.01);
    const Twist step = kinematic_velocity(kind, time, 0.01) * 0.01;
    EXPECT_LT(norm(from.position + step.linear - to.position), 1e-13);
    EXPECT_LT(norm((from_rotation_vector(step.angular) * from.rotation * inverse(to.rotation)).v),
              1e-14);
  }
}

}  // namespace
}  // namespace stiction
