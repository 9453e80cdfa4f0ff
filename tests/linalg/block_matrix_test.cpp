#include "linalg/block_matrix.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "exec/backends.hpp"
#include "exec/parallel.hpp"
#include "linalg/block_diagonal.hpp"
#include "linalg/pcg.hpp"

namespace stiction::linalg {
namespace {

using Points = std::vector<Vec3>;

Points random_points(Random& random, std::size_t count) {
  Points points(count);
  for (Vec3& p : points) p = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
  return points;
}

/// A positive definite matrix as a plain list of blocks. Some nodes have no neighbour.
struct ListedMatrix {
  std::vector<Edge> edges;
  std::vector<Mat3> blocks;
  std::vector<Mat3> diagonal;

  ListedMatrix(std::uint32_t nodes, Random& random) : diagonal(nodes, Mat3::identity(0.1)) {
    for (std::uint32_t index = 0; index < 3 * nodes; ++index) {
      const auto near = static_cast<std::uint32_t>(random.uniform(0, nodes));
      const auto far = near + static_cast<std::uint32_t>(random.uniform(1, 30));
      if (far >= nodes) continue;
      const Edge edge{near * 7919 % nodes, far * 7919 % nodes};
      const Points ends = random_points(random, 2);
      edges.push_back(edge);
      blocks.push_back(outer(ends[0], ends[1]));
      diagonal[edge.a] += outer(ends[0], ends[0]);
      diagonal[edge.b] += outer(ends[1], ends[1]);
    }
  }

  [[nodiscard]] Points times(const Points& x) const {
    Points y(x.size());
    for (std::size_t node = 0; node < x.size(); ++node) y[node] = diagonal[node] * x[node];
    for (std::size_t index = 0; index < edges.size(); ++index) {
      y[edges[index].a] += blocks[index] * x[edges[index].b];
      y[edges[index].b] += blocks[index].transposed_times(x[edges[index].a]);
    }
    return y;
  }

  void fill(Executor& executor, BlockMatrix& matrix) const {
    const BlockPattern pattern(static_cast<std::uint32_t>(diagonal.size()), edges);
    std::vector<Mat3> stored(pattern.columns.size() + 1);
    for (std::size_t index = 0; index < edges.size(); ++index) {
      const BlockPattern::Slot slot = pattern.slot(edges[index].a, edges[index].b);
      stored[slot.block] += slot.transposed ? transposed(blocks[index]) : blocks[index];
    }
    matrix.set_pattern(pattern, 1);
    executor.upload(matrix.blocks().data(), stored.data(), stored.size() * sizeof(Mat3));
    executor.upload(matrix.diagonal().data(), diagonal.data(), diagonal.size() * sizeof(Mat3));
  }
};

double distance(const Points& a, const Points& b) {
  double worst = 0;
  for (std::size_t at = 0; at < a.size(); ++at) worst += norm_squared(a[at] - b[at]);
  return std::sqrt(worst / static_cast<double>(a.size()));
}

Points product(const ListedMatrix& listed, Points x, Backend backend, SimdTarget target) {
  Executor executor(backend);
  BlockMatrix matrix(executor, target);
  listed.fill(executor, matrix);
  Buffer<Vec3> in(executor);
  Buffer<Vec3> out(executor);
  in.upload(x);
  out.resize(x.size());
  matrix.multiply(in, out);
  out.download(x);
  return x;
}

TEST(BlockMatrix, MatchesAPlainListWithTheSameBitsEverywhere) {
  Random random(1);
  for (const std::uint32_t nodes : {1U, 2U, 37U, 8200U}) {
    const ListedMatrix listed(nodes, random);
    const Points x = random_points(random, nodes);
    const Points strict = product(listed, x, Backend::strict, SimdTarget::scalar);
    EXPECT_LT(distance(strict, listed.times(x)), 1e-14);
    for (int target = 0; target <= int(widest_simd_target()); ++target) {
      Threads(1 + target).run([&] {
        EXPECT_TRUE(product(listed, x, Backend::threads, SimdTarget(target)) == strict);
      });
    }
  }
}

using BlockKernels = OnBackend;
STICTION_ON_EVERY_BACKEND(BlockKernels);

TEST_P(BlockKernels, TheWarpProductHasTheBitsOfItsTwinAndOfTheHost) {
  Random random(5);
  for (const std::uint32_t nodes : {1U, 2U, 37U, 301U}) {
    const ListedMatrix listed(nodes, random);
    Points points = random_points(random, nodes);
    const Points expected = product(listed, points, Backend::threads, chosen_simd_target());
    BlockMatrix matrix(executor());
    listed.fill(executor(), matrix);
    Buffer<Vec3> in(executor());
    Buffer<Vec3> out(executor());
    in.upload(points);
    for (const bool in_teams : {false, true}) {
      out.assign_zeros(nodes);
      matrix.multiply_by_kernel(in, out, in_teams);
      out.download(points);
      EXPECT_TRUE(points == expected) << nodes << " nodes, in teams: " << in_teams;
    }
  }
}

TEST(BlockDiagonal, MultipliesEachEntryAndNoMore) {
  Random random(5);
  const Points x = random_points(random, 6);
  std::vector<Sym3> blocks;
  Points expected = x;
  for (const Vec3& v : random_points(random, 5)) {
    blocks.push_back(to_sym3(outer(v, v)));
    expected[blocks.size() - 1] = outer(v, v) * x[blocks.size() - 1];
  }
  for (const Backend backend : {Backend::threads, Backend::strict}) {
    Executor executor(backend);
    Buffer<Sym3> matrix(executor);
    Buffer<Vec3> in(executor);
    Buffer<Vec3> out(executor);
    matrix.upload(blocks);
    in.upload(x);
    out.upload(x);
    multiply_blocks(executor, matrix, in, out);
    Points y;
    out.download(y);
    EXPECT_TRUE(y == expected);
  }
}

TEST(BlockPattern, BringsScatteredNeighboursTogether) {
  constexpr std::uint32_t nodes = 1000;
  std::vector<Edge> chain;
  for (std::uint32_t at = 1; at < nodes; ++at) {
    chain.push_back({(at + 300) * 377 % nodes, (at + 299) * 377 % nodes});
  }
  const BlockPattern pattern(nodes, chain);
  for (const Edge& edge : chain) {
    ASSERT_EQ(std::abs(int(pattern.row_of_node[edge.a]) - int(pattern.row_of_node[edge.b])), 1);
  }
}

/// Preconditioned by a second matrix.
struct Problem : LinearSystem {
  Executor executor;
  BlockMatrix matrix{executor};
  BlockMatrix preconditioner{executor};
  Pcg pcg{executor};
  Points x;

  /// The first `held` nodes do not move.
  Problem(Backend backend, const ListedMatrix& listed, std::size_t held = 0) : executor(backend) {
    listed.fill(executor, matrix);
    ListedMatrix jacobi = listed;
    jacobi.edges.clear();
    for (Mat3& block : jacobi.diagonal) block = inverse(block) * (block.x.x < 0 ? -1 : 1);
    std::fill_n(jacobi.diagonal.begin(), held, Mat3{});
    jacobi.fill(executor, preconditioner);
  }
  void multiply(Reads<Vec3> in, Writes<Vec3> out) override { matrix.multiply(in, out); }
  void precondition(Reads<Vec3> in, Writes<Vec3> out) override { preconditioner.multiply(in, out); }

  Pcg::Outcome solve(const Points& b, double tolerance, int most_iterations = 1000) {
    Buffer<Vec3> in(executor);
    Buffer<Vec3> out(executor);
    in.upload(b);
    out.resize(b.size());
    const Pcg::Outcome outcome = pcg.solve(*this, in, out, tolerance, most_iterations);
    out.download(x);
    return outcome;
  }
};

TEST(Pcg, FindsAKnownSolutionAndLeavesHeldNodes) {
  Random random(2);
  const ListedMatrix listed(300, random);
  Points x = random_points(random, 300);
  std::fill_n(x.begin(), 10, Vec3{});
  Problem problem(Backend::threads, listed, 10);
  EXPECT_TRUE(problem.solve(listed.times(x), 1e-12).converged);
  EXPECT_LT(distance(problem.x, x), 1e-10);
  EXPECT_EQ(problem.x[9], Vec3{});
}

TEST_P(BlockKernels, PcgStopsAtTheSameIterateAsOnTheHost) {
  Random random(3);
  const ListedMatrix listed(2203, random);
  const Points b = random_points(random, 2203);
  Problem host(Backend::threads, listed);
  Problem device(GetParam(), listed);
  for (const auto& [tolerance, most] : {std::pair(0.3, 99), {1e-2, 99}, {1e-9, 11}}) {
    const Pcg::Outcome first = host.solve(b, tolerance, most);
    const Pcg::Outcome second = device.solve(b, tolerance, most);
    EXPECT_EQ(first.converged, most == 99);
    EXPECT_EQ(first.converged, second.converged);
    EXPECT_EQ(first.iterations, second.iterations);
    EXPECT_TRUE(host.x == device.x);
  }
}

TEST(Pcg, EndsCleanlyWithNothingToDoOrNoMinimum) {
  Random random(4);
  ListedMatrix listed(1, random);
  listed.diagonal[0] = Mat3::identity(-1);
  for (const Backend backend : {Backend::threads, Backend::strict}) {
    Problem problem(backend, listed);
    for (const double load : {0.0, 1.0, std::nan("")}) {
      const Pcg::Outcome outcome = problem.solve({{load, 0, 0}}, 1e-4);
      EXPECT_EQ(outcome.converged, load == 0);
      EXPECT_EQ(outcome.iterations, 0);
      EXPECT_EQ(problem.x[0], Vec3{});
    }
  }
}

}  // namespace
}  // namespace stiction::linalg
