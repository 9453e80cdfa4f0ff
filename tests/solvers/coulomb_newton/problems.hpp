// Contact problems built by hand, with no collision detection.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "dynamics/problem.hpp"
#include "dynamics/residual.hpp"

namespace stiction::testing {

inline constexpr double fall = 9.81 * 0.01;  // m/s gained in a step
inline constexpr double edge = 0.2;          // m: of every cube

/// One island. Body 0 is the ground.
class HandMade {
 public:
  Problem problem;

  explicit HandMade(const ContactLaw& law) {
    problem.laws = {law};
    problem.bodies.emplace_back();
    problem.centers.emplace_back();
    problem.velocities.emplace_back();
  }
  explicit HandMade(double friction) : HandMade(ContactLaw{friction, friction}) {}

  [[nodiscard]] Island island() const { return {bodies_, pairs_, blocks_}; }
  [[nodiscard]] double idle() const { return idle_error(problem, island()); }

  std::uint32_t add_cube(double mass, const Vec3& center, const Twist& velocity = {}) {
    const double turning = 6 / (mass * edge * edge);
    bodies_.push_back(static_cast<std::uint32_t>(problem.bodies.size()));
    problem.bodies.push_back(
        {velocity + Twist{{0, 0, -fall}, {}}, 1 / mass, {turning, turning, turning}});
    problem.centers.push_back(center);
    problem.velocities.push_back(problem.bodies.back().free);
    return bodies_.back();
  }

  void touch(std::uint32_t a, std::uint32_t b, const std::vector<Vec3>& points,
             const Vec3& normal = {0, 0, 1}, double bias = 0) {
    pairs_.push_back(static_cast<std::uint32_t>(problem.pairs.size()));
    problem.pairs.push_back({a, b, static_cast<std::uint32_t>(problem.contacts.size()),
                             static_cast<std::uint32_t>(points.size())});
    for (const Vec3& point : points) {
      problem.contacts.push_back(
          {{normal, point - problem.centers[a], point - problem.centers[b]}, bias});
    }
    if (problem.laws[0].resists_turning()) problem.torques.resize(problem.contacts.size());
  }

  /// Four points where the base of cube `a` overlaps the top of `b`.
  void stack(std::uint32_t a, std::uint32_t b) {
    const Vec3& top = problem.centers[a];
    const double below = b == 0 ? top.x : problem.centers[b].x;
    const double left = std::max(top.x, below) - edge / 2;
    const double right = std::min(top.x, below) + edge / 2;
    const double z = top.z - edge / 2;
    touch(a, b,
          {{left, -edge / 2, z}, {right, -edge / 2, z}, {right, edge / 2, z}, {left, edge / 2, z}});
  }

  void join(std::uint32_t a, std::uint32_t b, const std::vector<Row>& rows) {
    blocks_.push_back(static_cast<std::uint32_t>(problem.blocks.size()));
    problem.blocks.push_back({a, b, static_cast<std::uint32_t>(problem.rows.size()),
                              static_cast<std::uint32_t>(rows.size())});
    problem.rows.insert(problem.rows.end(), rows.begin(), rows.end());
  }

  void pin(std::uint32_t a, std::uint32_t b, const Vec3& anchor) {
    std::vector<Row> rows;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      rows.push_back({{axis, cross(anchor - problem.centers[a], axis)},
                      {-axis, cross(axis, anchor - problem.centers[b])}});
    }
    join(a, b, rows);
  }

 private:
  std::vector<std::uint32_t> bodies_;
  std::vector<std::uint32_t> pairs_;
  std::vector<std::uint32_t> blocks_;
};

/// Ten cubes of 8 kg, but for the top one.
inline HandMade column(double ratio, double friction = 0.5, double shove = 0) {
  HandMade made(friction);
  for (std::uint32_t level = 0; level < 10; ++level) {
    const bool top = level == 9;
    made.add_cube(top ? 8 * ratio : 8, {0.01 * std::sin(3.0 * level), 0, edge * (level + 0.5)},
                  {{top ? shove : 0, 0, 0}, {}});
    made.stack(level + 1, level);
  }
  return made;
}

/// Twenty links of 1 kg, but for the last one, which swings.
inline HandMade chain(double ratio) {
  HandMade made(0.5);
  for (std::uint32_t link = 0; link < 20; ++link) {
    const bool last = link == 19;
    made.add_cube(last ? ratio : 1, {0, 0, -edge * (link + 0.5)}, {{last ? 1.0 : 0.0, 0, 0}, {}});
    made.pin(link + 1, link, {0, 0, -edge * link});
  }
  return made;
}

/// A triangle of cubes. The top one is shoved, and `ratio` times heavier.
inline HandMade wall(std::uint32_t base, double ratio = 1, double shove = 0) {
  HandMade made(0.5);
  for (std::uint32_t row = 0; row < base; ++row) {
    for (std::uint32_t i = 0; i < base - row; ++i) {
      const bool top = row + 1 == base;
      const std::uint32_t cube =
          made.add_cube(top ? 8 * ratio : 8, {0.21 * (i + row / 2.0), 0, edge * (row + 0.5)},
                        {Vec3{1, 0.3, 0} * (top ? shove : 0), {}});
      made.stack(cube, row == 0 ? 0 : cube - (base - row) - 1);
      if (row > 0) made.stack(cube, cube - (base - row));
    }
  }
  return made;
}

/// Eight bodies with masses spread over a factor of 1,000, and 24 contacts at random.
inline HandMade jumble(std::uint64_t seed, const ContactLaw& law) {
  Random random(seed);
  const auto draw = [&](double size) {
    return Vec3{random.uniform(-size, size), random.uniform(-size, size),
                random.uniform(-size, size)};
  };
  HandMade made(law);
  for (int body = 0; body < 8; ++body) {
    const double mass = std::pow(1000.0, random.uniform());
    made.add_cube(mass, draw(0.1), {draw(1), draw(5)});
  }
  for (std::uint32_t contact = 0; contact < 24; ++contact) {
    const std::uint32_t a = 1 + contact % 8;
    const std::uint32_t b = (a + 1 + static_cast<std::uint32_t>(random.uniform(0, 8))) % 9;
    const Vec3 point = draw(0.1);
    made.touch(a, b, {point}, normalized(draw(1)));
  }
  return made;
}

}  // namespace stiction::testing
