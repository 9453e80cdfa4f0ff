#include "linalg/block_lu.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/random.hpp"

namespace stiction::linalg {
namespace {

using Dense = std::vector<std::vector<double>>;

// Gaussian elimination with row exchanges. The right-hand side is the last column.
std::vector<double> solve_dense(Dense a) {
  const std::size_t size = a.size();
  for (std::size_t k = 0; k < size; ++k) {
    std::swap(a[k],
              *std::max_element(a.begin() + static_cast<std::ptrdiff_t>(k), a.end(),
                                [&](auto& x, auto& y) { return std::abs(x[k]) < std::abs(y[k]); }));
    const double* const pivot = a[k].data();
    for (std::size_t i = 0; i < size; ++i) {
      double* const row = a[i].data();
      const double factor = i == k ? 0 : row[k] / pivot[k];
      for (std::size_t j = k; factor != 0 && j <= size; ++j) row[j] -= factor * pivot[j];
    }
  }
  std::vector<double> x;
  for (std::size_t k = 0; k < size; ++k) x.push_back(a[k][size] / a[k][k]);
  return x;
}

std::vector<Edge> random_edges(std::uint32_t nodes, std::uint32_t count, Random& random) {
  std::vector<Edge> edges;
  while (nodes > 1 && edges.size() < count) {
    const Edge edge{static_cast<std::uint32_t>(random.uniform(0, nodes)),
                    static_cast<std::uint32_t>(random.uniform(0, nodes))};
    if (edge.a != edge.b) edges.push_back(edge);
  }
  return edges;
}

// Fills the same unsymmetric values into `lu` and its twin, and leaves a third of the edges out.
Dense fill(BlockLu& lu, std::uint32_t nodes, const std::vector<Edge>& edges, Random& random) {
  Dense dense(block_size * nodes, std::vector<double>(block_size * nodes + 1));
  const auto add = [&](std::uint32_t a, std::uint32_t b, Block& block, bool transposed) {
    for (std::size_t i = 0; i < block_size; ++i) {
      for (std::size_t j = 0; j < block_size; ++j) {
        const double value = random.uniform(-1, 1) + (a == b && i == j ? 9 : 0);
        dense[block_size * a + i][block_size * b + j] += value;
        (transposed ? block[j][i] : block[i][j]) += value;
      }
    }
  };
  lu.set_identity();
  for (std::size_t i = 0; i < dense.size(); ++i) dense[i][i] = 1;
  for (std::uint32_t node = 0; node < nodes; ++node) add(node, node, lu.diagonal(node), false);
  for (std::size_t index = 0; index < edges.size(); ++index) {
    if (random.uniform() < 1.0 / 3) continue;
    const BlockLu::EdgeBlocks blocks = lu.edge(index);
    const Edge edge = blocks.a_first ? edges[index] : Edge{edges[index].b, edges[index].a};
    add(edge.a, edge.b, blocks.upper, false);
    add(edge.b, edge.a, blocks.lower_transposed, true);
  }
  return dense;
}

TEST(BlockLu, AgreesWithDenseEliminationAsPatternsAndValuesChange) {
  Random random(1);
  BlockLu lu;
  for (const std::uint32_t nodes : {1U, 2U, 7U, 7U, 70U, 3U, 20U, 64U}) {
    const std::vector<Edge> edges = random_edges(nodes, 2 * nodes, random);
    for (int values = 0; values < 2; ++values) {
      lu.analyse(nodes, edges);
      Dense dense = fill(lu, nodes, edges, random);
      std::vector<Vec6> x(nodes);
      for (std::size_t i = 0; i < dense.size(); ++i) {
        dense[i].back() = x[i / block_size][i % block_size] = random.uniform(-1, 1);
      }
      ASSERT_TRUE(lu.factorise());
      lu.solve(x);
      const std::vector<double> twin = solve_dense(dense);
      for (std::size_t i = 0; i < twin.size(); ++i) {
        ASSERT_NEAR(x[i / block_size][i % block_size], twin[i], 1e-13) << nodes << " nodes";
      }
    }
  }
}

TEST(BlockLu, ReportsAZeroOrUndefinedPivot) {
  BlockLu lu;
  lu.analyse(2, std::vector<Edge>{{0, 1}});
  for (const double pivot : {0.0, std::nan("")}) {
    lu.set_identity();
    lu.diagonal(1)[4][4] = pivot;
    EXPECT_FALSE(lu.factorise());
  }
}

// Eliminating the hub first would fill the whole matrix.
TEST(BlockLu, AStarCostsNoMoreThanAChain) {
  for (const std::uint32_t nodes : {30U, 300U, 3000U}) {
    std::vector<Edge> star;
    std::vector<Edge> chain;
    for (std::uint32_t node = 1; node < nodes; ++node) {
      star.push_back({0, node});
      chain.push_back({node - 1, node});
    }
    BlockLu lu;
    lu.analyse(nodes, chain);
    const double of_chain = lu.flops();
    lu.analyse(nodes, star);
    EXPECT_DOUBLE_EQ(lu.flops(), of_chain);
    EXPECT_LT(of_chain, 3.0 * 432 * nodes);
  }
}

}  // namespace
}  // namespace stiction::linalg
