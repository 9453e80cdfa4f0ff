#include "linalg/block_lu.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stiction::linalg {
namespace {

// A diagonal block keeps triangular factors, with the reciprocals of its pivots on the diagonal.
// An explicit inverse would square the condition number in the Schur complement.
bool factorise_block(Block& a) {
#pragma GCC unroll 6
  for (std::size_t k = 0; k < block_size; ++k) {
    const double reciprocal = 1 / a[k][k];
    if (!std::isnormal(reciprocal)) return false;
    a[k][k] = reciprocal;
#pragma GCC unroll 6
    for (std::size_t i = k + 1; i < block_size; ++i) {
      a[i][k] *= reciprocal;
#pragma GCC unroll 6
      for (std::size_t j = k + 1; j < block_size; ++j) a[i][j] -= a[i][k] * a[k][j];
    }
  }
  return true;
}

// `x` is a Vec6, or a Block for six right-hand sides at once.
template <class Rows>
STICTION_INLINE void solve_lower(const Block& factors, Rows& x) {
#pragma GCC unroll 6
  for (std::size_t i = 1; i < block_size; ++i) {
    auto row = x[i];
#pragma GCC unroll 6
    for (std::size_t k = 0; k < i; ++k) row -= x[k] * factors[i][k];
    x[i] = row;
  }
}

STICTION_INLINE void solve_upper(const Block& factors, Vec6& x) {
#pragma GCC unroll 6
  for (std::size_t done = 0; done < block_size; ++done) {
    const std::size_t i = block_size - 1 - done;
    double row = x[i];
#pragma GCC unroll 6
    for (std::size_t k = block_size - 1; k > i; --k) row -= x[k] * factors[i][k];
    x[i] = row * factors[i][i];
  }
}

STICTION_INLINE void solve_upper_transposed(const Block& factors, Block& x) {
#pragma GCC unroll 6
  for (std::size_t i = 0; i < block_size; ++i) {
    Vec6 row = x[i];
#pragma GCC unroll 6
    for (std::size_t k = 0; k < i; ++k) row -= x[k] * factors[k][i];
    x[i] = row * factors[i][i];
  }
}

// c -= transposed(a) * b
void subtract_product(Block& c, const Block& a, const Block& b) {
#pragma GCC unroll 3
  for (std::size_t i = 0; i < block_size; i += 2) {
    Vec6 first = c[i];
    Vec6 second = c[i + 1];
#pragma GCC unroll 6
    for (std::size_t k = 0; k < block_size; ++k) {
      first -= b[k] * a[k][i];
      second -= b[k] * a[k][i + 1];
    }
    c[i] = first;
    c[i + 1] = second;
  }
}

}  // namespace

void BlockLu::list_earlier_neighbours() {
  earlier_start_.assign(order_.size() + 1, 0);
  for (const Edge& edge : edges_) ++earlier_start_[std::max(place_[edge.a], place_[edge.b])];
  std::partial_sum(earlier_start_.begin(), earlier_start_.end(), earlier_start_.begin());
  earlier_.resize(edges_.size());
  for (const Edge& edge : edges_) {
    const auto [first, last] = std::minmax(place_[edge.a], place_[edge.b]);
    earlier_[--earlier_start_[last]] = first;
  }
}

// Visits (pivot, later) for each entry of the factors, by ascending `later`. A row's entries are
// the paths from its neighbours up the elimination tree (Liu), which grows along the way.
template <class Visit>
void BlockLu::for_each_fill(const Visit& visit) {
  const auto nodes = static_cast<std::uint32_t>(order_.size());
  parent_.assign(nodes, nodes);
  mark_.resize(nodes);
  for (std::uint32_t later = 0; later < nodes; ++later) {
    mark_[later] = later;
    for (std::uint32_t at = earlier_start_[later]; at < earlier_start_[later + 1]; ++at) {
      for (std::uint32_t pivot = earlier_[at]; mark_[pivot] != later; pivot = parent_[pivot]) {
        parent_[pivot] = std::min(parent_[pivot], later);
        mark_[pivot] = later;
        visit(pivot, later);
      }
    }
  }
}

void BlockLu::analyse(std::uint32_t nodes, std::span<const Edge> edges) {
  if (start_.size() == nodes + std::size_t{1} &&
      std::equal(edges.begin(), edges.end(), edges_.begin(), edges_.end())) {
    return;
  }
  edges_.assign(edges.begin(), edges.end());
  laid_out_ = false;
  order_for_low_fill(nodes, edges, order_, ordering_scratch_);
  place_.resize(nodes);
  for (std::uint32_t place = 0; place < nodes; ++place) place_[order_[place]] = place;
  list_earlier_neighbours();

  start_.assign(nodes + std::size_t{1}, 0);
  for_each_fill([&](std::uint32_t pivot, std::uint32_t /*later*/) { ++start_[pivot + 1]; });
  flops_ = 0;
  for (std::uint32_t pivot = 0; pivot < nodes; ++pivot) {
    const auto count = static_cast<double>(start_[pivot + 1]);
    flops_ += 2 * block_size * block_size * block_size * (count * count + count + 1.0 / 3);
    start_[pivot + 1] += start_[pivot];
  }
}

void BlockLu::lay_out() {
  const std::size_t count = start_.back();
  later_.resize(count);
  if (entries_.size() < count) entries_.resize(count);
  for_each_fill([&](std::uint32_t pivot, std::uint32_t later) { later_[start_[pivot]++] = later; });
  std::shift_right(start_.begin(), start_.end(), 1);
  start_[0] = 0;

  edge_entry_.clear();
  for (const Edge& edge : edges_) {
    const auto [first, last] = std::minmax(place_[edge.a], place_[edge.b]);
    const std::uint32_t* const all = later_.data();
    edge_entry_.push_back(static_cast<std::size_t>(
        std::lower_bound(all + start_[first], all + start_[first + 1], last) - all));
  }
  laid_out_ = true;
}

void BlockLu::set_identity() {
  if (!laid_out_) lay_out();
  Block identity{};
  for (std::size_t i = 0; i < block_size; ++i) identity[i][i] = 1;
  diagonal_.assign(order_.size(), identity);
  used_.assign(later_.size(), 0);
}

BlockLu::EdgeBlocks BlockLu::edge(std::size_t index) {
  Entry& entry = use(edge_entry_[index]);
  return {entry.upper, entry.lower_transposed, place_[edges_[index].a] < place_[edges_[index].b]};
}

void BlockLu::eliminate(std::uint32_t pivot) {
  const std::size_t end = start_[pivot + 1];
  for (std::size_t i = start_[pivot]; i < end; ++i) {
    if (used_[i] == 0) continue;
    solve_lower(diagonal_[pivot], entries_[i].upper);
    solve_upper_transposed(diagonal_[pivot], entries_[i].lower_transposed);
  }
  for (std::size_t i = start_[pivot]; i < end; ++i) {
    if (used_[i] == 0) continue;
    const Entry& near = entries_[i];
    subtract_product(diagonal_[later_[i]], near.lower_transposed, near.upper);
    std::size_t at = start_[later_[i]];
    for (std::size_t j = i + 1; j < end; ++j) {
      if (used_[j] == 0) continue;
      while (later_[at] != later_[j]) ++at;
      Entry& target = use(at);
      subtract_product(target.upper, near.lower_transposed, entries_[j].upper);
      subtract_product(target.lower_transposed, near.upper, entries_[j].lower_transposed);
    }
  }
}

bool BlockLu::factorise() {
  for (std::uint32_t pivot = 0; pivot < order_.size(); ++pivot) {
    if (!factorise_block(diagonal_[pivot])) return false;
    eliminate(pivot);
  }
  return true;
}

void BlockLu::solve(std::span<Vec6> x) const {
  for (std::size_t pivot = 0; pivot < order_.size(); ++pivot) {
    Vec6 known = x[order_[pivot]];
    solve_lower(diagonal_[pivot], known);
    x[order_[pivot]] = known;
    for (std::size_t i = start_[pivot]; i < start_[pivot + 1]; ++i) {
      if (used_[i] == 0) continue;
      x[order_[later_[i]]] -= transposed_times(entries_[i].lower_transposed, known);
    }
  }
  for (std::size_t pivot = order_.size(); pivot-- > 0;) {
    Vec6 rest = x[order_[pivot]];
    for (std::size_t i = start_[pivot]; i < start_[pivot + 1]; ++i) {
      if (used_[i] != 0) rest -= times(entries_[i].upper, x[order_[later_[i]]]);
    }
    solve_upper(diagonal_[pivot], rest);
    x[order_[pivot]] = rest;
  }
}

}  // namespace stiction::linalg
