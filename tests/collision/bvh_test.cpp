#include "collision/bvh.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.hpp"

namespace stiction {
namespace {

void expect_same_as_every_pair(Bvh& tree, const std::vector<Aabb>& boxes) {
  tree.build(boxes);
  for (const Aabb& probe : boxes) {
    std::vector<std::uint32_t> found;
    tree.query(probe, [&](std::uint32_t index) { found.push_back(index); });
    std::sort(found.begin(), found.end());
    std::vector<std::uint32_t> expected;
    for (std::uint32_t index = 0; index < boxes.size(); ++index) {
      if (boxes[index].overlaps(probe)) {
        expected.push_back(index);
      }
    }
    ASSERT_EQ(found, expected);

    // A box that moves through the probe's place meets them too.
    const Vec3 travel{0.003, 0, -0.002};
    found.clear();
    tree.query({probe.low - travel, probe.high - travel}, travel * 2,
               [&](std::uint32_t index) { found.push_back(index); });
    std::sort(found.begin(), found.end());
    ASSERT_TRUE(std::includes(found.begin(), found.end(), expected.begin(), expected.end()));
  }
}

TEST(Bvh, FindsWhatBruteForceFindsFarFromTheOrigin) {
  Random random(1);
  Bvh tree;
  for (const int count : {500, 1, 2, 4, 5, 17, 0}) {
    std::vector<Aabb> boxes;
    for (int i = 0; i < count; ++i) {
      const Vec3 at{1e4 + random.uniform(0, 0.01), random.uniform(0, 0.01),
                    random.uniform(0, 0.01)};
      boxes.push_back(Aabb{at, at}.grown(random.uniform(0, 0.001)));
    }
    expect_same_as_every_pair(tree, boxes);
  }
}

TEST(Bvh, TakesEqualBoxesAndBoxesThatCrowdTowardsAPoint) {
  Bvh tree;
  expect_same_as_every_pair(tree, std::vector<Aabb>(100, Aabb{{0, 0, 0}, {1, 1, 1}}));
  std::vector<Aabb> crowd;
  for (int i = 0; i < 400; ++i) {
    crowd.push_back({{std::ldexp(i % 2 == 0 ? 1 : -1, -i / 2), 0, 0}, {2, 0, 0}});
  }
  expect_same_as_every_pair(tree, crowd);
}

}  // namespace
}  // namespace stiction
