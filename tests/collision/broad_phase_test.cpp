#include "collision/broad_phase.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/random.hpp"
#include "collision/sphere_pair.hpp"

namespace stiction {
namespace {

bool may_touch(const Proxy& a, const Proxy& b) {
  if (!a.moves && !b.moves) return false;
  if (a.radius == 0 || b.radius == 0) return a.box.overlaps(b.box);
  ContactPoint point;
  const Vec3 travel = a.travel - b.travel;
  return collide_spheres(a.box.center() - b.box.center() - travel / 2, travel, a.radius, b.radius,
                         0, point);
}

TEST(BroadPhase, FindsEveryPairThatBruteForceDoes) {
  BroadPhase broad_phase;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const auto any_vector = [&](double size) {
      return Vec3{random.uniform(-size, size), random.uniform(-size, size),
                  random.uniform(-size, size)};
    };
    const double scale = std::pow(10, random.uniform(-3, 2));
    std::vector<Proxy> proxies{
        {{{-infinity, -infinity, -infinity}, {infinity, infinity, -3 * scale}}}};
    const int count = seed < 8 ? static_cast<int>(seed) : 300;
    for (int index = 0; index < count; ++index) {
      // A few are far away, large or fast.
      const Vec3 start = any_vector(scale * (index % 50 == 49 ? 1e9 : seed < 8 ? 1 : 7));
      const double radius = scale * random.uniform(0.4, index % 20 == 0 ? 3 : 0.6);
      const Vec3 travel = any_vector(scale * (index % 15 == 0 ? 5 : 0.3));
      Aabb box{start, start};
      box.include(start + travel);
      proxies.push_back({box.grown(radius), travel, index % 6 == 0 ? 0 : radius, index % 7 != 0});
    }
    const std::span<const BodyPair> found = broad_phase.find(proxies);
    ASSERT_TRUE(std::is_sorted(found.begin(), found.end()));
    ASSERT_EQ(std::adjacent_find(found.begin(), found.end()), found.end());
    std::size_t touching = 0;
    for (std::uint32_t b = 0; b < proxies.size(); ++b) {
      for (std::uint32_t a = 0; a < b; ++a) {
        if (!may_touch(proxies[a], proxies[b])) continue;
        ++touching;
        ASSERT_TRUE(std::binary_search(found.begin(), found.end(), BodyPair{a, b})) << seed;
      }
    }
    EXPECT_LE(found.size(), 3 * touching + 10);

    std::vector<std::uint8_t> wanted(proxies.size());
    for (std::uint8_t& flag : wanted) flag = random.uniform() < 0.3 ? 1 : 0;
    std::vector<BodyPair> expected(found.begin(), found.end());
    std::erase_if(expected,
                  [&](const BodyPair& pair) { return wanted[pair.a] + wanted[pair.b] == 0; });
    const std::span<const BodyPair> some = broad_phase.find(proxies, wanted);
    EXPECT_TRUE(std::equal(some.begin(), some.end(), expected.begin(), expected.end())) << seed;
  }
}

TEST(BroadPhase, BoxesThatCreepJumpAndLeaveGiveExactlyThePairsThatOverlap) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const auto any_vector = [&](double size) {
      return Vec3{random.uniform(-size, size), random.uniform(-size, size),
                  random.uniform(-size, size)};
    };
    std::vector<Proxy> proxies(seed < 3 ? 20 : 280);
    for (Proxy& proxy : proxies) {
      const Vec3 center = any_vector(seed < 3 ? 1 : 3);
      proxy = {Aabb{center, center}.grown(random.uniform(0.3, 0.6)), {}, 0, random.uniform() < 0.8};
    }
    BroadPhase broad_phase;
    for (int step = 0; step < 60; ++step) {
      for (Proxy& proxy : proxies) {
        const Vec3 shift = any_vector(random.uniform() < 0.01 ? 1 : 0.001 * (step % 7));
        proxy.box = {proxy.box.low + shift, proxy.box.high + shift};
        if (random.uniform() < 0.005) proxy.moves = !proxy.moves;
      }
      if (step % 11 == 10) proxies.erase(proxies.begin() + 3);
      std::vector<BodyPair> expected;
      for (std::uint32_t a = 0; a < proxies.size(); ++a) {
        for (std::uint32_t b = a + 1; b < proxies.size(); ++b) {
          if (may_touch(proxies[a], proxies[b])) expected.push_back({a, b});
        }
      }
      ASSERT_TRUE(std::ranges::equal(broad_phase.find(proxies), expected)) << seed << ", " << step;
    }
  }
}

}  // namespace
}  // namespace stiction
