#include "linalg/ordering.hpp"

#define EIGEN_MPL2_ONLY
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <array>
#include <bit>

namespace stiction::linalg {
namespace {

constexpr std::size_t word_bits = 64;
constexpr std::size_t most_dense_nodes = 1024;

constexpr std::uint64_t bit(std::size_t index) { return std::uint64_t{1} << (index % word_bits); }

// Each node's neighbours are a set of bits. Islands are small, and their patterns change with
// every contact that opens, so this has to be quick and allocate nothing.
void minimum_degree(std::span<const Edge> edges, std::span<std::uint32_t> order,
                    std::vector<std::uint64_t>& sets) {
  const std::size_t words = (order.size() + word_bits - 1) / word_bits;
  sets.assign(order.size() * words, 0);
  const auto neighbours = [&](std::size_t node) { return std::span(&sets[node * words], words); };
  for (const Edge& edge : edges) {
    neighbours(edge.a)[edge.b / word_bits] |= bit(edge.b);
    neighbours(edge.b)[edge.a / word_bits] |= bit(edge.a);
  }
  std::array<int, most_dense_nodes> degrees;
  const auto count = [&](std::size_t node) {
    degrees[node] = 0;
    for (const std::uint64_t word : neighbours(node)) {
      if (word != 0) degrees[node] += std::popcount(word);
    }
  };
  for (std::uint32_t node = 0; node < order.size(); ++node) {
    order[node] = node;
    count(node);
  }
  for (auto next = order.begin(); next != order.end(); ++next) {
    std::iter_swap(next, std::min_element(next, order.end(), [&](std::uint32_t a, std::uint32_t b) {
                     return degrees[a] < degrees[b];
                   }));
    const std::span<const std::uint64_t> clique = neighbours(*next);
    for (std::size_t word = 0; word < words; ++word) {
      for (std::uint64_t left = clique[word]; left != 0; left &= left - 1) {
        const std::size_t node =
            word * word_bits + static_cast<std::size_t>(std::countr_zero(left));
        const std::span<std::uint64_t> own = neighbours(node);
        for (std::size_t i = 0; i < words; ++i) own[i] |= clique[i];
        own[word] &= ~bit(node);
        own[*next / word_bits] &= ~bit(*next);
        count(node);
      }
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
                        std::vector<std::uint32_t>& order, std::vector<std::uint64_t>& scratch) {
  order.resize(nodes);
  if (nodes <= most_dense_nodes) {
    minimum_degree(edges, order, scratch);
  } else {
    approximate_minimum_degree(edges, order);
  }
}

}  // namespace stiction::linalg
