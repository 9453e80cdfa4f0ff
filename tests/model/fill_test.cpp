#include <functional>
#include <numbers>

#include "collision/narrow_phase.hpp"
#include "geometry/solids.hpp"
#include "model/build.hpp"
#include "model/population.hpp"
#include "model/size_law.hpp"

namespace stiction {
namespace {

using std::numbers::pi;

Body balls(const decltype(Body::copies)& copies, const std::optional<Sizes>& sizes = {}) {
  return {.name = "grain", .shape = shapes::Sphere{0.5}, .copies = copies, .sizes = sizes};
}

/// By brute force, for spheres of 0.5 times their scale from `first` on.
double least_gap(const StateData& state, std::size_t first = 0) {
  double least = infinity;
  for (std::size_t i = first; i < state.body_count(); ++i) {
    for (std::size_t j = first; j < i; ++j) {
      const double apart = norm(state.poses[i].position - state.poses[j].position);
      least = std::min(least, apart - (state.tags[i].scale + state.tags[j].scale) / 2);
    }
  }
  return least;
}

double share_under(const SizeLaw& law, double scale, double power) {
  double under = 0;
  double all = 0;
  for (std::uint64_t copy = 0; copy < 20000; ++copy) {
    const double drawn = law.scale(copy);
    all += std::pow(drawn, power);
    under += drawn < scale ? std::pow(drawn, power) : 0;
  }
  return under / all;
}

TEST(Sizes, HoldTheirSharesByMassOrByNumber) {
  const Item item("", "");
  for (const auto& [by, power] : {std::pair{ShareBy::mass, 3}, {ShareBy::number, 0}}) {
    const SizeLaw classes(item, {by, {{1, 30}, {3, 70}}}, 0.5, 1);
    EXPECT_NEAR(share_under(classes, 2, power), 0.3, 0.002);
    const SizeLaw sieved(item, {by, {}, {{1, 0}, {2, 0.2}, {2.5, 0.2}, {4, 1}}}, 0.5, 2);
    EXPECT_NEAR(share_under(sieved, std::sqrt(2), power), 0.1, 0.002);
    EXPECT_NEAR(share_under(sieved, 2.3, power), 0.2, 0.002);
    EXPECT_NEAR(share_under(sieved, std::sqrt(10), power), 0.6, 0.003);
    EXPECT_EQ(share_under(sieved, 1, power), 0);
    EXPECT_EQ(share_under(sieved, 4.000001, power), 1);
  }
}

TEST(Sizes, AnEmitterWithLittleRoomPassesOverNoLargeCopy) {
  const Sizes sizes{ShareBy::number, {{0.5, 1}, {2, 1}}};
  World world = build_world({.bodies = {balls(Emitter{{6, 6, 6}, 1e6}, sizes)}});
  for (world.state.steps = 1; world.state.steps < 20; ++world.state.steps) {
    run_emitters(world.model, world.state);
  }
  const std::vector<BodyTag>& tags = world.state.tags;
  const auto large =
      std::count_if(tags.begin(), tags.end(), [](auto tag) { return tag.scale > 1; });
  EXPECT_GT(tags.size(), 40U);
  EXPECT_NEAR(static_cast<double>(large), static_cast<double>(tags.size()) / 2, 4);
  EXPECT_GE(least_gap(world.state), 0);
}

TEST(Fill, PacksAsDenselyAsDroppedSpheresAndStaysInside) {
  Scene scene{.bodies = {balls(Fill{shapes::Cylinder{6, 12}})}};
  scene.bodies[0].position = {100, 0, 0};
  const World world = build_world(scene);
  double core = 0;
  for (const Pose& pose : world.state.poses) {
    const Vec3 at = pose.position - Vec3{100, 0, 0};
    EXPECT_LE(std::max(std::hypot(at.x, at.y), std::abs(at.z)), 5.5);
    core += std::hypot(at.x, at.y) < 4 && std::abs(at.z) < 4 ? pi / 6 : 0;
  }
  EXPECT_NEAR(core / (pi * 16 * 8), 0.58, 0.025);  // Visscher and Bolsterli's figure.
  EXPECT_GE(least_gap(world.state), 0);
  EXPECT_EQ(hash_state(build_world(scene).state), hash_state(world.state));
  std::get<Fill>(*scene.bodies[0].copies).seed = 1;
  EXPECT_NE(hash_state(build_world(scene).state), hash_state(world.state));
}

TEST(Fill, GathersAMassOnTheSideThatGravityPullsTo) {
  const Sizes sizes{ShareBy::mass, {}, {{0.5, 0}, {2, 1}}};
  const World world = build_world(
      {.gravity = {3, 0, 0}, .bodies = {balls(Fill{shapes::Box{{40, 6, 6}}, {}, 9e4}, sizes)}});
  double mass = 0;
  for (const BodyTag& tag : world.state.tags) {
    mass += body_mass(world.model, tag);
    EXPECT_GT(world.state.poses[tag.id].position.x, 13);
  }
  EXPECT_NEAR(mass, 9e4, 1000 * pi / 6 * 8 / 2);
  EXPECT_GE(least_gap(world.state), 0);
}

TEST(Fill, EveryShapeKeepsClearOfBodiesListedBeforeAndAfterIt) {
  const shapes::Compound pair{{{shapes::Sphere{0.4}}, {shapes::Sphere{0.3}, {0.4, 0, 0}}}, true};
  std::uint64_t seed = 0;
  for (const shapes::Any& shape : std::vector<shapes::Any>{
           shapes::Sphere{0.4}, shapes::Box{{0.9, 0.6, 0.5}}, shapes::Capsule{0.3, 0.8}, pair}) {
    const World world = build_world(
        {.bodies = {
             {.type = BodyType::fixed, .shape = shapes::Plane{{0.3, 0, 1}}, .position = {0, 0, -1}},
             {.shape = shape, .copies = Fill{shapes::Sphere{2.5}, {}, {}, true, ++seed}},
             {.type = BodyType::fixed, .shape = shapes::Grid{{2, 2}}, .position = {1, 1, 1}},
             {.shape = shapes::Cylinder{0.7, 1}}}});
    const StateData& state = world.state;
    EXPECT_GT(state.body_count(), 30U);
    const auto shape_of = [&](std::size_t body) -> MovingShape {
      const BodyKind& kind = world.model.kinds[state.tags[body].kind];
      return {&world.model.colliders[kind.shape], state.poses[body], {}};
    };
    NarrowPhase narrow_phase;
    std::vector<ContactPoint> points;
    for (std::size_t i = 1; i + 2 < state.body_count(); ++i) {
      EXPECT_EQ(find_body(world.model, state, fmt::format("body1[{}]", i - 1)), state.tags[i].id);
      for (std::size_t j = 0; j < state.body_count(); ++j) {
        if (i != j) narrow_phase.collide(shape_of(i), shape_of(j), 0.01, points);
      }
    }
    EXPECT_GT(points.size(), state.body_count());
    for (const ContactPoint& point : points) EXPECT_GE(point.gap, -1e-9) << seed;
  }
}

TEST(Clump, TwoSpheresWeighAsTheirUnion) {
  // Each is a sphere of radius 1 from x = -1 to the waist at x = a.
  const double a = 0.6;
  const auto integral = [&](const std::function<double(double)>& slice) {
    double sum = 0;
    for (int i = 0; i < 2000; ++i) sum += slice(-1 + (i + 0.5) * (1 + a) / 2000);
    return 2000 * pi * sum * (1 + a) / 2000;
  };
  const double mass = integral([](double x) { return 1 - x * x; });
  const double along = integral([](double x) { return std::pow(1 - x * x, 2) / 2; });
  const double across =
      along / 2 + integral([&](double x) { return (1 - x * x) * (x - a) * (x - a); });
  const Vec3 axis = normalized(Vec3{1, 2, 3});
  const shapes::Part second{shapes::Sphere{1}, to_array(axis * (2 * a))};
  const shapes::Compound clump{{{shapes::Sphere{0.3}}, {shapes::Sphere{1}}, second, second}, true};
  const BodyKind kind = build_world({.bodies = {{.shape = clump}}}).model.kinds[0];
  EXPECT_NEAR(kind.mass / mass, 1, 1e-4);
  EXPECT_LT(norm(kind.center - axis * a), 1e-4);
  EXPECT_NEAR(dot(axis, kind.inertia * axis) / along, 1, 2e-4);
  EXPECT_NEAR(trace(kind.inertia) / (along + 2 * across), 1, 2e-4);
}

}  // namespace
}  // namespace stiction
