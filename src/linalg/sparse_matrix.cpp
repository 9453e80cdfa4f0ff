#include "linalg/sparse_matrix.hpp"

#include <numeric>

namespace stiction::linalg {

SparseMatrix::SparseMatrix(std::uint32_t rows, std::span<const Triplet> triplets)
    : starts_(rows + std::size_t{1}), entries_(triplets.size()) {
  for (const Triplet& triplet : triplets) ++starts_[triplet.row];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Triplet& triplet : triplets) {
    entries_[--starts_[triplet.row]] = {triplet.column, triplet.value};
  }
  std::size_t kept = 0;
  for (std::uint32_t index = 0; index < rows; ++index) {
    Entry* next = entries_.data() + starts_[index];
    Entry* const end = entries_.data() + starts_[index + 1];
    std::sort(next, end, [](const Entry& a, const Entry& b) {
      return a.column != b.column ? a.column < b.column : a.value < b.value;
    });
    starts_[index] = kept;
    while (next != end) {
      Entry sum = *next++;
      for (; next != end && next->column == sum.column; ++next) sum.value += next->value;
      if (sum.value != 0) entries_[kept++] = sum;
    }
  }
  starts_.back() = kept;
  entries_.resize(kept);
}

double SparseMatrix::at(std::uint32_t index, std::uint32_t column) const {
  const std::span<const Entry> entries = row(index);
  const auto found = std::partition_point(
      entries.begin(), entries.end(), [&](const Entry& entry) { return entry.column < column; });
  return found != entries.end() && found->column == column ? found->value : 0;
}

std::vector<Edge> SparseMatrix::edges_between(std::span<const std::uint32_t> group_of_row) const {
  std::vector<Edge> edges;
  // The group that last met each group. It spares the sort most of the repeats.
  std::vector<std::uint32_t> met(rows(), rows());
  for (std::uint32_t index = 0; index < rows(); ++index) {
    const std::uint32_t own = group_of_row[index];
    for (const Entry& entry : row(index)) {
      const std::uint32_t other = group_of_row[entry.column];
      if (other != own && met[other] != own) edges.push_back(ordered_edge(own, other));
      met[other] = own;
    }
  }
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

}  // namespace stiction::linalg
