#include "dynamics/contact_bias.hpp"

#include <gtest/gtest.h>

#include "dynamics/contact_finder.hpp"
#include "model/build.hpp"

namespace stiction {
namespace {

/// m: the true gap of two touching balls of radius 1 after a step in which one slides by 0.2 and
/// comes as near as its contact allows.
double gap_after_sliding(std::uint8_t bulk_flag, bool across_a_side) {
  Scene scene;
  scene.duration = 1;
  scene.bodies.resize(2);
  for (Body& body : scene.bodies) body.shape = shapes::Sphere{1};
  scene.bodies[0].position = {across_a_side ? 9.0 : 3.0, 0, 0};
  scene.bodies[1].position = {1, 0, 0};
  scene.bodies[0].velocity = {0, 0.2 / scene.time_step, 0};
  if (across_a_side) scene.periodic.sides[0] = {0, 10};
  const World world = build_world(scene);

  Problem problem;
  const std::vector<Twist> travel{{{0, 0.2, 0}, {}}, {}, {}};
  ContactFinder(world.model).find(world.state, travel, problem);
  const std::vector<std::uint8_t> bulk(3, bulk_flag);
  ContactBias(world.model, bulk).close_gaps(world.state, problem);
  return std::hypot(2 - problem.contacts.at(0).bias * scene.time_step, 0.2) - 2;
}

Scene two_balls(double distance, Method method = Method::automatic) {
  Scene scene;
  scene.duration = 1;
  scene.solver.method = method;
  scene.bodies.resize(2);
  for (Body& body : scene.bodies) body.shape = shapes::Sphere{1};
  scene.bodies[1].position = {distance, 0, 0};
  return scene;
}

/// Of a grain of radius 1 that was expected to rest, but runs `depth` into its neighbour.
Missed miss_in_bulk(Method method, double depth) {
  const World world = build_world(two_balls(2.5, method));

  Problem problem;
  ContactFinder finder(world.model);
  std::vector<Twist> travel(3);
  finder.find(world.state, travel, problem);
  travel[0].linear.x = 0.5 + depth;
  std::vector<std::uint8_t> changed(3);
  return finder.add_missed(world.state, travel, std::vector<std::uint8_t>(3, 1), problem, changed);
}

TEST(ContactFinder, ThePublishedMethodsSolveAgainForAMissThatAutoOnlyParts) {
  EXPECT_EQ(miss_in_bulk(Method::automatic, 0.02), Missed::shallow);
  EXPECT_EQ(miss_in_bulk(Method::automatic, 0.003), Missed::nothing);
  for (const Method method : {Method::cone, Method::prox}) {
    EXPECT_EQ(miss_in_bulk(method, 0.02), Missed::deep);
    EXPECT_EQ(miss_in_bulk(method, 0.003), Missed::shallow);
  }
}

/// m: how far parting is to move two balls of radius 1, whose gap a step took from `gap` down by
/// `sinking`.
double parting_of(double gap, double sinking) {
  const World world = build_world(two_balls(2 + gap));
  Problem problem;
  const std::vector<Twist> travel{{{sinking, 0, 0}, {}}, {}, {}};
  ContactFinder(world.model).find(world.state, travel, problem);
  const std::vector<std::uint8_t> bulk(3, 0);
  ContactBias(world.model, bulk).prepare_to_part(world.state, travel, problem);
  return -problem.contacts.at(0).bias * world.model.time_step;
}

TEST(ContactBias, WhatAStepHasSunkIsPartedAtOnceAndAnOldOverlapByDegrees) {
  EXPECT_NEAR(parting_of(0.01, 0.21), 0.2, 1e-4);
  EXPECT_NEAR(parting_of(-0.2, 0), 0.05, 1e-4);
}

TEST(ContactBias, FlowingSpheresThatSlideOnEachOtherStayInTouch) {
  for (const bool across_a_side : {false, true}) {
    EXPECT_NEAR(gap_after_sliding(1, across_a_side), 0.01, 1e-4);
    EXPECT_NEAR(gap_after_sliding(ContactBias::flowing, across_a_side), 0, 1e-4);
  }
}

}  // namespace
}  // namespace stiction
