#include "linalg/block_pattern.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "linalg/lists.hpp"

namespace stiction::linalg {
namespace {

using Indices = std::vector<std::uint32_t>;
constexpr std::uint32_t unvisited = std::numeric_limits<std::uint32_t>::max();

/// Numbers what `seed` reaches, breadth first, and appends it to `order`.
void spread(Lists<std::uint32_t>& neighbours, std::uint32_t seed, Indices& order, Indices& rows) {
  const auto visit = [&](std::uint32_t node) {
    rows[node] = static_cast<std::uint32_t>(order.size());
    order.push_back(node);
  };
  visit(seed);
  for (std::size_t next = rows[seed]; next < order.size(); ++next) {
    for (const std::uint32_t node : neighbours[order[next]]) {
      if (rows[node] == unvisited) visit(node);
    }
  }
}

/// Cuthill and McKee's order, from a far end of each connected part.
Indices breadth_first_rows(std::uint32_t node_count, std::span<const Edge> edges) {
  Lists<std::uint32_t> neighbours(node_count, [&](const auto& add) {
    for (const Edge& edge : edges) {
      add(edge.a, edge.b);
      add(edge.b, edge.a);
    }
  });
  Indices rows(node_count, unvisited);
  Indices order;
  for (std::uint32_t seed = 0; seed < node_count; ++seed) {
    if (rows[seed] != unvisited) continue;
    spread(neighbours, seed, order, rows);
    const std::uint32_t far_end = order.back();
    for (const std::size_t first = rows[seed]; order.size() > first; order.pop_back()) {
      rows[order.back()] = unvisited;
    }
    spread(neighbours, far_end, order, rows);
  }
  return rows;
}

double total_reach(std::span<const Edge> edges, const Indices& rows) {
  double total = 0;
  for (const Edge& edge : edges) total += std::abs(1.0 * rows[edge.a] - rows[edge.b]);
  return total;
}

}  // namespace

BlockPattern::BlockPattern(std::uint32_t node_count, std::span<const Edge> edges)
    : row_of_node(node_count), starts(node_count + 1) {
  std::iota(row_of_node.begin(), row_of_node.end(), 0U);
  // A numbering that is nearly as good is kept, since vectors then stream in and out.
  Indices better = breadth_first_rows(node_count, edges);
  if (3 * total_reach(edges, better) < total_reach(edges, row_of_node)) row_of_node.swap(better);
  Lists<std::uint32_t> rows(node_count, [&](const auto& add) {
    for (const Edge& edge : edges) {
      const auto [column, row] = std::minmax(row_of_node[edge.a], row_of_node[edge.b]);
      add(row, column);
    }
  });
  for (std::uint32_t row = 0; row < node_count; ++row) {
    const std::span<std::uint32_t> found = rows[row];
    std::sort(found.begin(), found.end());
    columns.insert(columns.end(), found.begin(), std::unique(found.begin(), found.end()));
    starts[row + 1] = static_cast<std::uint32_t>(columns.size());
  }
}

BlockPattern::Slot BlockPattern::slot(std::uint32_t a, std::uint32_t b) const {
  const auto [column, row] = std::minmax(row_of_node[a], row_of_node[b]);
  const auto found =
      std::lower_bound(columns.begin() + starts[row], columns.begin() + starts[row + 1], column);
  return {static_cast<std::uint32_t>(found - columns.begin()), row_of_node[a] < row_of_node[b]};
}

}  // namespace stiction::linalg
