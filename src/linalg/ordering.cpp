#include "linalg/ordering.hpp"

#define EIGEN_MPL2_ONLY
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <array>
#include <bit>

namespace stiction::linalg {
namespace {

constexpr std::uint32_t word_bits = 64;

constexpr std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << index; }

std::uint32_t lowest(std::uint64_t set) {
  return static_cast<std::uint32_t>(std::countr_zero(set));
}

// Most islands are this small, and one thread meets many of them in a step.
void minimum_degree_in_words(std::span<const Edge> edges, std::span<std::uint32_t> order) {
  std::array<std::uint64_t, word_bits> neighbours{};
  for (const Edge& edge : edges) {
    neighbours[edge.a] |= bit(edge.b);
    neighbours[edge.b] |= bit(edge.a);
  }
  std::uint64_t left = 0;
  for (std::uint32_t node = 0; node < order.size(); ++node) left |= bit(node);
  for (std::uint32_t& pivot : order) {
    int least = word_bits;
    for (std::uint64_t set = left; set != 0; set &= set - 1) {
      const int degree = std::popcount(neighbours[lowest(set)]);
      if (degree < least) {
        least = degree;
        pivot = lowest(set);
      }
    }
    left &= ~bit(pivot);
    for (std::uint64_t set = neighbours[pivot]; set != 0; set &= set - 1) {
      const std::uint32_t node = lowest(set);
      neighbours[node] = (neighbours[node] | neighbours[pivot]) & left & ~bit(node);
    }
  }
}

void approximate_minimum_degree(std::span<const Edge> edges, std::span<std::uint32_t> order) {
  const int size = static_cast<int>(order.size());
  std::vector<Eigen::Triplet<float>> entries;
  entries.reserve(order.size() + 2 * edges.size());
  for (int node = 0; node < size; ++node) entries.emplace_back(node, node, 1.0F);
  for (const Edge& edge : edges) {
    entries.emplace_back(edge.a, edge.b, 1.0F);
    entries.emplace_back(edge.b, edge.a, 1.0F);
  }
  Eigen::SparseMatrix<float> pattern(size, size);
  pattern.setFromTriplets(entries.begin(), entries.end());
  Eigen::AMDOrdering<int>::PermutationType permutation;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), permutation);
  for (int place = 0; place < size; ++place) {
    order[static_cast<std::size_t>(place)] =
        static_cast<std::uint32_t>(permutation.indices()[place]);
  }
}

}  // namespace

void order_for_low_fill(std::uint32_t nodes, std::span<const Edge> edges,
                        std::vector<std::uint32_t>& order) {
  order.resize(nodes);
  if (nodes <= word_bits) {
    minimum_degree_in_words(edges, order);
  } else {
    approximate_minimum_degree(edges, order);
  }
}

}  // namespace stiction::linalg
