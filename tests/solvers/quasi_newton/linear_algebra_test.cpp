#include <gtest/gtest.h>

#include "base/random.hpp"
#include "linalg/cholesky.hpp"
#include "solvers/quasi_newton/lbfgs.hpp"

namespace stiction {
namespace {

using Points = std::vector<Vec3>;

Points random_points(std::size_t count, Random& random) {
  Points points(count);
  for (Vec3& point : points) point = {random.uniform(), random.uniform(), random.uniform()};
  return points;
}

/// A diagonally dominant matrix on a random graph.
template <class Entry, class Draw>
void expect_solved(std::uint32_t nodes, const Entry& unit, const Draw& draw) {
  Random random(nodes);
  std::vector<linalg::Edge> edges;
  for (std::uint32_t index = 0; index < 3 * nodes; ++index) {
    const linalg::Edge edge{index / 3, static_cast<std::uint32_t>(random.uniform(0, nodes))};
    if (edge.a != edge.b) edges.push_back(edge);
  }
  const Points solution = random_points(nodes, random);
  Points x(nodes);
  linalg::Cholesky<Entry> matrix({nodes, edges});
  for (const auto& [a, b] : edges) {
    const Entry entry = draw(random);
    matrix.add(matrix.slot(a, b), entry);
    x[a] += entry * solution[b];
    x[b] += transposed(Mat3::identity() * entry) * solution[a];
  }
  for (std::uint32_t node = 0; node < nodes; ++node) {
    matrix.set_diagonal(node, unit * 50);
    x[node] += solution[node] * 50;
  }
  // A diagonal that is wrong at first tests the partial factorisation.
  matrix.set_diagonal(nodes / 2, unit * 90);
  ASSERT_TRUE(matrix.factorise());
  matrix.set_diagonal(nodes / 2, unit * 50);
  ASSERT_TRUE(matrix.factorise());
  matrix.solve(x);
  for (std::uint32_t node = 0; node < nodes; ++node)
    EXPECT_LT(norm(x[node] - solution[node]), 1e-12);
  matrix.set_diagonal(0, unit * -1);
  EXPECT_FALSE(matrix.factorise());
}

TEST(Cholesky, SolvesWithNumbersAndWithBlocks) {
  for (const std::uint32_t nodes : {1U, 2U, 7U, 150U}) {
    expect_solved(nodes, 1.0, [](Random& random) { return random.uniform(-1, 1); });
    expect_solved(nodes, Mat3::identity(), [](Random& random) {
      const Points rows = random_points(3, random);
      return Mat3{rows[0], rows[1], rows[2]};
    });
  }
}

TEST(Lbfgs, MapsTheNewestChangeOfGradientToTheNewestStep) {
  Random random(1);
  const Points zero(9);
  quasi_newton::Lbfgs lbfgs(3, zero.size());
  for (int pair = 0; pair < 6; ++pair) {
    const Points step = random_points(zero.size(), random);
    Points change = random_points(zero.size(), random);
    lbfgs.remember(zero, step, zero, change);
    lbfgs.remember(zero, step, change, zero);  // Its curvature is negative.
    lbfgs.apply(change, [](std::span<Vec3> v) { v[0] *= 2; });
    for (std::size_t index = 0; index < zero.size(); ++index) {
      EXPECT_LT(norm(change[index] - step[index]), 1e-12);
    }
  }
}

}  // namespace
}  // namespace stiction
