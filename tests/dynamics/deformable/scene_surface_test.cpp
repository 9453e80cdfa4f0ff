#include "dynamics/deformable/scene_surface.hpp"

#include <gtest/gtest.h>

#include "collision/features/feature_collider.hpp"
#include "model/build.hpp"
#include "model/population.hpp"
#include "simulation/soft_scenes.hpp"

namespace stiction::scenes {
namespace {

Body named(Body body, std::string name, BodyType type) {
  body.name = std::move(name);
  body.type = type;
  return body;
}

Body cube(std::string name, const Vector3& position) {
  return named(block({1, 1, 1}, 3, position), std::move(name), BodyType::soft);
}

Body fixed_box(const Vector3& position) {
  return named(box("", {1, 1, 1}, position), "table", BodyType::fixed);
}

Body cloth(std::string name, double z, BodyType type = BodyType::cloth) {
  Body sheet = named(body("", shapes::Grid{{2, 2}, {8, 8}}, {0, 0, z}), std::move(name), type);
  if (type == BodyType::cloth) sheet.thickness = 0.001;
  return sheet;
}

Scene scene_with(std::vector<Body> bodies) {
  Scene scene = soft_scene(std::move(bodies), 1e5, 0.3);
  scene.solver.method = Method::augmented_lagrangian;
  return scene;
}

struct Start {
  explicit Start(const Scene& scene)
      : world(build_world(scene)), surface(world.model, world.state) {
    surface.warn(warnings);
  }

  /// The free share of a move of one body from the parted start.
  [[nodiscard]] double free_share(std::uint32_t body, const Vec3& move) const {
    Executor host;
    FeatureCollider collider(host);
    collider.set_surface(surface.features());
    std::vector<Vec3> moved(surface.parted_start().begin(), surface.parted_start().end());
    for (std::size_t i = 0; i < moved.size(); ++i) {
      if (surface.features().vertices[i].body == body) moved[i] += move;
    }
    Buffer<Vec3> from(host);
    Buffer<Vec3> to(host);
    from.upload(surface.parted_start());
    to.upload(moved);
    return collider.sweep(from, to).free_fraction;
  }

  [[nodiscard]] std::size_t ignoring() const {
    const std::vector<SurfaceVertex>& all = surface.features().vertices;
    return std::count_if(all.begin(), all.end(),
                         [](const SurfaceVertex& one) { return one.ignores != no_body; });
  }

  World world;
  SceneSurface surface;
  std::vector<std::string> warnings;
};

TEST(SceneSurface, WhatStartsTouchingLiftsOffButDoesNotSink) {
  const std::vector<Body> below{ground(), fixed_box({0, 0, -0.5}), cube("lower", {0, 0, -0.5}),
                                cloth("lower", 0), cloth("lower", 0, BodyType::fixed)};
  const std::vector<Body> above{cube("upper", {0, 0, 0.5}), box("upper", {1, 1, 1}, {0, 0, 0.5}),
                                cloth("upper", 0), ball("upper", 0.5, {0, 0, 0.5})};
  for (const double far : {0.0, 1e4}) {
    for (std::size_t i = 0; i < below.size() * above.size(); ++i) {
      Scene scene = scene_with({below[i / above.size()], above[i % above.size()]});
      for (Body& one : scene.bodies) one.position[0] += far, one.position[2] += far;
      const Start start(scene);
      EXPECT_EQ(start.warnings, std::vector<std::string>{}) << i;
      EXPECT_EQ(start.ignoring(), 0U) << i;
      EXPECT_EQ(start.free_share(1, {0.1, 0, 1}), 1) << i;
      EXPECT_LT(start.free_share(1, {0, 0, -200}), 1e-3) << i;
    }
  }
}

TEST(SceneSurface, ClothThatTouchesFromBelowStaysBelow) {
  const Start start(scene_with({cloth("curtain", 0), fixed_box({0, 0, 0.5})}));
  EXPECT_TRUE(start.warnings.empty());
  EXPECT_EQ(start.free_share(0, {0, 0, -1}), 1);
  EXPECT_LT(start.free_share(0, {0, 0, 1}), 1e-3);
}

TEST(SceneSurface, LayersOfClothKeepTheirOrderUnderAWeight) {
  const Start start(scene_with(
      {cloth("a", 0), cloth("b", 0), cloth("c", 0), box("weight", {0.1, 0.1, 0.1}, {0, 0, 0.05})}));
  const std::span<const Vec3> parted = start.surface.parted_start();
  EXPECT_TRUE(start.warnings.empty());
  EXPECT_LT(parted[0].z, parted[81].z);
  EXPECT_LT(parted[81].z, parted[162].z);
  EXPECT_LT(parted[162].z, parted[243].z);
}

TEST(SceneSurface, CrossedSheetsAreNamedAndOnlyThePatchIsExempt) {
  Body upright = cloth("upright", 0);
  upright.rotation = to_array(from_rotation_vector({std::numbers::pi / 2, 0, 0}));
  const Start start(scene_with({cloth("level", 0), upright}));
  ASSERT_EQ(start.warnings.size(), 1U);
  EXPECT_NE(start.warnings[0].find("\"level\" and \"upright\" cross at the start (faces "),
            std::string::npos);
  EXPECT_EQ(start.ignoring(), 18U);
  // The patch is one row of cells, and the next vertices are two rows up and one row down.
  EXPECT_EQ(start.free_share(1, {0, 0, 0.2}), 1);
  EXPECT_LT(start.free_share(1, {0, 0, 0.6}), 1);
  EXPECT_LT(start.free_share(1, {0, 0, -0.6}), 1);
}

TEST(SceneSurface, ASunkBodyCanLeave) {
  Body table = fixed_box({0, 0, -2});
  table.shape = shapes::Box{{4, 4, 4}};
  const Start start(scene_with({table, cube("sunk", {0, 0, 0})}));
  EXPECT_EQ(start.warnings.size(), 1U);
  EXPECT_EQ(start.free_share(1, {0, 0, 2}), 1);
  EXPECT_NEAR(start.free_share(1, {0, 0, -1}), 1.0 / 6, 0.01);
}

TEST(SceneSurface, OverlappedRigidBodiesAreExemptUnlessTheOverlapIsSlight) {
  const Start deep(scene_with({fixed_box({}), box("crate", {1, 1, 1}, {0, 0, 0.9})}));
  ASSERT_EQ(deep.warnings.size(), 1U);
  EXPECT_NE(deep.warnings[0].find("exempt from contact with each other"), std::string::npos);
  EXPECT_EQ(deep.free_share(1, {0, 0, -3}), 1);
  const Start slight(scene_with({fixed_box({}), box("crate", {1, 1, 1}, {0, 0, 0.999})}));
  EXPECT_TRUE(slight.warnings.empty());
  EXPECT_LT(slight.free_share(1, {0, 0, -3}), 1e-3);
}

TEST(SceneSurface, ABodyInThePlaneKeepsItsContact) {
  const Start start(scene_with({ground(), box("crate", {1, 1, 1}, {0, 0, 0.48})}));
  ASSERT_EQ(start.warnings.size(), 1U);
  EXPECT_NE(start.warnings[0].find("overlap by 0.02 m"), std::string::npos);
  EXPECT_EQ(start.free_share(1, {0, 0, 1}), 1);
  EXPECT_EQ(start.free_share(1, {0, 0, -1}), 0);
}

TEST(SceneSurface, FixedBodiesMayCross) {
  const Start start(
      scene_with({fixed_box({}), named(fixed_box({0.3, 0.2, 0.1}), "arm", BodyType::kinematic),
                  cube("far", {5, 0, 0})}));
  EXPECT_TRUE(start.warnings.empty());
  EXPECT_EQ(start.free_share(1, {0, 0, -3}), 1);
}

TEST(SceneSurface, PinnedAndBondedFeaturesDoNotBlock) {
  for (const double sunk : {0.0, 0.1}) {
    for (const bool bonded : {false, true}) {
      Body bar = cube("bar", {0.2, 0, 1 - sunk});
      bar.pins.push_back({.min = {-9, -9, -9}, .max = {9, 9, 0.501}});
      Body base = fixed_box({});
      if (bonded) bar.pins[0].body = base.name, base.type = BodyType::rigid;
      const Start start(scene_with({base, bar}));
      EXPECT_TRUE(start.warnings.empty());
      EXPECT_EQ(start.free_share(1, {0.1, 0.2, -0.01}), 1);
      EXPECT_LT(start.free_share(1, {0, 0, -0.5}), 1);
    }
  }
}

TEST(SceneSurface, JoinedBodiesCollideOnlyIfAsked) {
  Scene scene = scene_with({box("a", {1, 1, 1}, {}), box("b", {1, 1, 1}, {0, 0, 2})});
  scene.joints.push_back(joint(JointType::ball, "a", "b", {0, 0, 1}));
  EXPECT_EQ(Start(scene).free_share(1, {0, 0, -2}), 1);
  scene.joints[0].collide = true;
  EXPECT_NEAR(Start(scene).free_share(1, {0, 0, -2}), 0.5, 1e-3);
}

TEST(SceneSurface, ClothThickerThanItsCellsDoesNotPushItself) {
  Body felt = cloth("felt", 0);
  felt.thickness = 0.4;
  const Start start(scene_with({felt}));
  const std::vector<SurfaceVertex>& vertices = start.surface.features().vertices;
  EXPECT_NEAR(clearance(vertices[40], vertices[41]), 0.25 / std::sqrt(2) / 2, 1e-12);
}

TEST(SceneSurface, APairOutlastsOtherBodies) {
  Scene scene = scene_with(
      {ball("gone", 0.1, {9, 0, 0}), box("kept", {1, 1, 1}, {0, 0, 2}), cloth("net", 0)});
  scene.sinks.push_back({.name = "drain", .min = {18, -1, -1}, .max = {20, 1, 1}});
  Start start(scene);
  StateData state = start.world.state;
  EXPECT_TRUE(start.surface.follow(state));
  EXPECT_FALSE(start.surface.follow(state));
  const FeatureContact of_ball =
      start.surface.lasting(FeaturePair::of(PairKind::vertex_face, 81, 7));
  const FeatureContact of_box =
      start.surface.lasting(FeaturePair::of(PairKind::vertex_face, 85, 7));
  state.poses[0].position.x = 19;
  drain_sinks(start.world.model, state);
  EXPECT_TRUE(start.surface.follow(state));
  EXPECT_FALSE(start.surface.pair_of(of_ball));
  EXPECT_EQ(start.surface.pair_of(of_box).value_or(FeaturePair{}).key,
            FeaturePair::of(PairKind::vertex_face, 84, 7).key);
  EXPECT_EQ(start.surface.features().vertices[0].body, 1U);
}

}  // namespace
}  // namespace stiction::scenes
