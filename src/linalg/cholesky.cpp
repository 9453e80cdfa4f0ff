#include "linalg/cholesky.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

namespace stiction::linalg {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

double flipped(double a) { return a; }
Mat3 flipped(const Mat3& a) { return transposed(a); }
double reciprocal(double a) { return 1 / a; }
Mat3 reciprocal(const Mat3& a) { return inverse(a); }
bool is_positive(double a) { return a > 0; }
bool is_positive(const Mat3& a) {
  return a.x.x > 0 && a.x.x * a.y.y > a.x.y * a.y.x && determinant(a) > 0;
}

}  // namespace

/// Calls visit(row, column) for each entry below the diagonal, row after row.
template <class Visit>
void CholeskyPattern::for_each_entry(const Visit& visit) {
  std::vector<std::uint32_t> reached(order_.size(), none);
  for (const Edge& edge : edges_) {
    reached[edge.a] = edge.a;
    for (std::uint32_t column = edge.b; reached[column] != edge.a; column = parent_[column]) {
      if (parent_[column] == none) parent_[column] = edge.a;
      reached[column] = edge.a;
      visit(edge.a, column);
    }
  }
}

CholeskyPattern::CholeskyPattern(std::uint32_t nodes, std::vector<Edge> edges)
    : place_(nodes), edges_(std::move(edges)), parent_(nodes, none), start_(nodes + 1, 1) {
  for (Edge& edge : edges_) edge = {std::max(edge.a, edge.b), std::min(edge.a, edge.b)};
  std::sort(edges_.begin(), edges_.end());
  edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
  edges_.shrink_to_fit();
  std::vector<std::uint64_t> scratch;
  order_for_low_fill(nodes, edges_, order_, scratch);
  for (std::uint32_t place = 0; place < nodes; ++place) place_[order_[place]] = place;
  for (Edge& edge : edges_) {
    edge = {std::max(place_[edge.a], place_[edge.b]), std::min(place_[edge.a], place_[edge.b])};
  }
  std::sort(edges_.begin(), edges_.end());
  start_[0] = 0;
  for_each_entry([&](std::uint32_t /*row*/, std::uint32_t column) {
    products_ += static_cast<double>(++start_[column + 1]);
  });
  std::partial_sum(start_.begin(), start_.end(), start_.begin());
}

void CholeskyPattern::lay_out() {
  const auto nodes = static_cast<std::uint32_t>(order_.size());
  rows_.resize(entry_count());
  in_rows_.reserve(entry_count() - nodes);
  row_start_.assign(nodes + 1, 0);
  std::vector<std::uint32_t> filled(nodes, 1);
  for_each_entry([&](std::uint32_t row, std::uint32_t column) {
    rows_[start_[column] + filled[column]] = row;
    in_rows_.push_back({column, filled[column]++});
    ++row_start_[row + 1];
  });
  std::partial_sum(row_start_.begin(), row_start_.end(), row_start_.begin());
  for (std::uint32_t column = 0; column < nodes; ++column) {
    rows_[start_[column]] = column;
    const bool continues = column > 0 && parent_[column - 1] == column &&
                           filled[column - 1] == filled[column] + 1 &&
                           column - panels_.back() < widest_panel;
    if (!continues) panels_.push_back(column);
  }
  panels_.push_back(nodes);
}

template <class Entry>
Cholesky<Entry>::Cholesky(CholeskyPattern pattern)
    : pattern_(std::move(pattern)),
      matrix_(pattern_.entry_count()),
      factor_(matrix_.size()),
      pivots_(pattern_.order_.size()),
      column_(pivots_.size()),
      stale_(pivots_.size(), 1),
      work_(pivots_.size()) {
  pattern_.lay_out();
}

template <class Entry>
typename Cholesky<Entry>::Slot Cholesky<Entry>::slot(std::uint32_t a, std::uint32_t b) const {
  const auto [column, row] = std::minmax(pattern_.place_[a], pattern_.place_[b]);
  const std::uint32_t* rows = pattern_.rows_.data();
  const std::uint32_t* found =
      std::lower_bound(rows + pattern_.start_[column], rows + pattern_.start_[column + 1], row);
  return {static_cast<std::size_t>(found - rows), pattern_.place_[a] < pattern_.place_[b]};
}

template <class Entry>
void Cholesky<Entry>::set_zero() {
  std::fill(matrix_.begin(), matrix_.end(), Entry{});
  std::fill(stale_.begin(), stale_.end(), 1);
}

template <class Entry>
void Cholesky<Entry>::set_diagonal(std::uint32_t node, const Entry& value) {
  const std::uint32_t column = pattern_.place_[node];
  matrix_[pattern_.start_[column]] = value;
  stale_[column] = 1;
}

template <class Entry>
template <std::size_t Width>
void Cholesky<Entry>::subtract_columns(std::size_t index, std::size_t width) {
  if constexpr (Width > 1) {
    if (width < Width) return subtract_columns<Width - 1>(index, width);
  }
  const CholeskyPattern& p = pattern_;
  std::array<const Entry*, Width> columns{};
  std::array<Entry, Width> weights{};
  for (std::size_t c = 0; c < Width; ++c) {
    const auto [earlier, offset] = p.in_rows_[index + c];
    columns[c] = factor_.data() + p.start_[earlier] + offset;
    weights[c] = pivots_[earlier] * flipped(*columns[c]);
  }
  const auto [earlier, offset] = p.in_rows_[index];
  const std::uint32_t* rows = p.rows_.data() + p.start_[earlier] + offset;
  const std::size_t height = p.start_[earlier + 1] - p.start_[earlier] - offset;
  Entry* __restrict sums = column_.data();
  for (std::size_t at = 0; at < height; ++at) {
    Entry sum = sums[rows[at]];
    for (std::size_t c = 0; c < Width; ++c) sum = sum - columns[c][at] * weights[c];
    sums[rows[at]] = sum;
  }
}

template <class Entry>
bool Cholesky<Entry>::eliminate(std::uint32_t column) {
  const CholeskyPattern& p = pattern_;
  const std::uint32_t* rows = p.rows_.data();
  Entry* sums = column_.data();
  for (std::size_t at = p.start_[column]; at < p.start_[column + 1]; ++at) {
    sums[rows[at]] = matrix_[at];
  }
  const std::size_t end = p.row_start_[column + 1];
  for (std::size_t index = p.row_start_[column]; index < end;) {
    // A column's rows are among its parent's, so two with as many left have the same.
    std::size_t width = 1;
    for (; width < widest_panel && index + width < end; ++width) {
      const auto [child, offset] = p.in_rows_[index + width - 1];
      const auto [next, next_offset] = p.in_rows_[index + width];
      if (p.parent_[child] != next || p.start_[child + 1] - p.start_[child] - offset !=
                                          p.start_[next + 1] - p.start_[next] - next_offset)
        break;
    }
    subtract_columns<widest_panel>(index, width);
    index += width;
  }
  pivots_[column] = (sums[column] + flipped(sums[column])) * 0.5;
  if (!is_positive(pivots_[column])) return false;
  const Entry scale = reciprocal(pivots_[column]);
  factor_[p.start_[column]] = scale;
  for (std::size_t at = p.start_[column] + 1; at < p.start_[column + 1]; ++at) {
    factor_[at] = sums[rows[at]] * scale;
  }
  return true;
}

template <class Entry>
bool Cholesky<Entry>::factorise() {
  for (std::uint32_t column = 0; column < stale_.size(); ++column) {
    if (stale_[column] == 0) continue;
    if (!eliminate(column)) return false;
    stale_[column] = 0;
    if (pattern_.parent_[column] != none) stale_[pattern_.parent_[column]] = 1;
  }
  return true;
}

template <class Entry>
void Cholesky<Entry>::solve(std::span<Vec3> x) {
  const CholeskyPattern& p = pattern_;
  for (std::size_t place = 0; place < x.size(); ++place) work_[place] = {x[p.order_[place]]};
  if constexpr (std::is_same_v<Entry, double>) {
    vector_kernels().substitute({p.panels_.size() - 1, p.panels_.data(), p.start_.data(),
                                 p.rows_.data(), factor_.data(), work_.data()});
  } else {
    for (std::size_t column = 0; column < x.size(); ++column) {
      const Vec3 known = work_[column].value;
      for (std::size_t at = p.start_[column] + 1; at < p.start_[column + 1]; ++at) {
        work_[p.rows_[at]].value -= factor_[at] * known;
      }
    }
    for (std::size_t column = x.size(); column-- > 0;) {
      Vec3 sum = factor_[p.start_[column]] * work_[column].value;
      for (std::size_t at = p.start_[column] + 1; at < p.start_[column + 1]; ++at) {
        sum -= factor_[at].transposed_times(work_[p.rows_[at]].value);
      }
      work_[column].value = sum;
    }
  }
  for (std::size_t place = 0; place < x.size(); ++place) x[p.order_[place]] = work_[place].value;
}

template class Cholesky<double>;
template class Cholesky<Mat3>;

}  // namespace stiction::linalg
