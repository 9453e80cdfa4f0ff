// Every pair of shapes at seeded poses, against distances found triangle by triangle.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "collision/pieces.hpp"
#include "collision/separation.hpp"
#include "collision/shapes.hpp"

namespace stiction::test {
namespace {

constexpr double margin = 0.015;

// a flies along `direction` from `start`, and first touches b after `way`.
struct Flight {
  const Shape& a;
  const Shape& b;
  Pose start;
  Pose target;
  Vec3 direction;
  double way = 0;

  [[nodiscard]] Pose at(double length) const {
    return {start.position + direction * length, start.rotation};
  }
  [[nodiscard]] double distance(double length, double limit) const {
    return surface_distance(a, at(length), b, target, limit);
  }
};

template <class Check>
void for_each_strike(int tries, const Check& check) {
  const std::vector<NamedShape> shapes = every_shape(1);
  int strikes = 0;
  for (std::size_t i = 0; i + 1 < shapes.size(); ++i) {  // The last is a sheet, which cannot fly.
    for (std::size_t j = i; j < shapes.size(); ++j) {
      for (int seed = 0; seed < tries; ++seed) {
        SCOPED_TRACE(shapes[i].name + " on " + shapes[j].name + ", seed " + std::to_string(seed));
        Random random(seed, 100 * i + j);
        const Vec3 direction = random_direction(random);
        const Vec3 start = direction * -3.5 + random_direction(random) * 0.5;
        Flight flight{shapes[i].shape,
                      shapes[j].shape,
                      {start, random_rotation(random)},
                      {{}, random_rotation(random)},
                      direction};
        double gap = 1;
        for (int step = 0; step < 60 && gap > 1e-7 && flight.way < 6; ++step) {
          gap = flight.distance(flight.way, std::min(0.5, 2 * gap));
          flight.way += gap;
        }
        if (gap <= 1e-7) {
          ++strikes;
          check(flight, Collider(flight.a), Collider(flight.b));
        }
      }
    }
  }
  EXPECT_GT(strikes, 40 * tries);
}

TEST(EveryPair, StopsWhereTheSurfacesMeetAndReportsOverlapOnlyWhereThereIsOne) {
  for_each_strike(3, [](const Flight& flight, const Collider& a, const Collider& b) {
    const MovingShape target{&b, flight.target, {}};
    const Twist shot{flight.direction * 7, {}};
    const auto ahead = contacts({&a, flight.start, shot}, target, margin);
    EXPECT_GE(least_gap(ahead), 0);
    EXPECT_LT(7 * closing_time(ahead, shot), flight.way + 1e-4);

    const Twist stride{flight.direction * 0.1, {}};
    const auto near = contacts({&a, flight.at(flight.way - 0.05), stride}, target, margin);
    EXPECT_NEAR(0.1 * closing_time(near, stride), 0.05, 0.005);

    const auto gap_at = [&](double beyond) {
      return least_gap(contacts({&a, flight.at(flight.way + beyond), {}}, target, margin));
    };
    EXPECT_GE(gap_at(-1e-3), 0);
    EXPECT_LE(gap_at(-1e-3), 1.1e-3);
    for (const double depth : {1e-4, 5e-3}) {
      EXPECT_LT(gap_at(depth), 0);
      EXPECT_GT(gap_at(depth), -3 * depth);
    }
  });
}

TEST(EveryPair, IgnoresTheOrderThePlaceAndTheScale) {
  for_each_strike(1, [](const Flight& flight, const Collider& a, const Collider& b) {
    const Pose pose = flight.at(flight.way + 1e-3);
    const double gap = least_gap(contacts({&a, pose, {}}, {&b, flight.target, {}}, margin));
    EXPECT_NEAR(least_gap(contacts({&b, flight.target, {}}, {&a, pose, {}}, margin)), gap, 1e-5);
    const Pose far{{1e4, -7e3, 3e3}, from_rotation_vector({1, 2, 3})};
    EXPECT_NEAR(least_gap(contacts({&a, far * pose, {}}, {&b, far * flight.target, {}}, margin)),
                gap, 1e-5);
  });

  const auto gaps_at_scale = [](double scale) {
    std::vector<double> gaps;
    Random random(5);
    const std::vector<NamedShape> shapes = every_shape(scale);
    for (const NamedShape& a : shapes) {
      for (const NamedShape& b : shapes) {
        const Collider flying(a.shape);
        const Collider still(b.shape);
        const Vec3 start = random_direction(random) * (3 * scale);
        const Twist shot{-start, {}};
        const MovingShape bullet{&flying, {start, random_rotation(random)}, shot};
        gaps.push_back(
            std::min(1.0, closing_time(contacts(bullet, {&still}, margin * scale), shot)));
      }
    }
    return gaps;
  };
  const std::vector<double> expected = gaps_at_scale(1);
  for (const double scale : {1e-3, 100.0}) {
    const std::vector<double> found = gaps_at_scale(scale);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      EXPECT_NEAR(found[i], expected[i], 1e-3) << "pair " << i << " at scale " << scale;
    }
  }
}

// The signed distance is the widest gap between the pieces' extents along any direction.
TEST(Separation, BeatsEveryOtherDirection) {
  const std::vector<NamedShape> shapes = every_shape(1);
  Random random(9);
  for (std::size_t trial = 0; trial < 250; ++trial) {
    const Collider first(shapes[trial % 5].shape);
    const Collider second(shapes[trial / 5 % 5].shape);
    Convex a = first.pieces().convex[0].shifted(random_direction(random) * random.uniform(0.3, 2));
    a.axes = to_mat3(random_rotation(random));
    const Convex& b = second.pieces().convex[0];
    const Separation found = separation(a, b);
    EXPECT_NEAR(a.bottom(found.normal) - b.top(found.normal), found.distance, 1e-8);
    for (int i = 0; i < 200; ++i) {
      const Vec3 other =
          normalized(found.normal + random_direction(random) * std::pow(10, random.uniform(-3, 1)));
      ASSERT_LE(a.bottom(other) - b.top(other), found.distance + 1e-4) << trial;
    }
  }
}

}  // namespace
}  // namespace stiction::test
