#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "linalg/ordering.hpp"

namespace stiction::linalg {

struct Triplet {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  double value = 0;
};

/// A matrix of numbers, by compressed rows with ascending columns.
class SparseMatrix {
 public:
  struct Entry {
    std::uint32_t column = 0;
    double value = 0;
  };

  /// Repeated entries add up, and zeros are left out.
  SparseMatrix(std::uint32_t rows, std::span<const Triplet> triplets);

  [[nodiscard]] std::uint32_t rows() const {
    return static_cast<std::uint32_t>(starts_.size() - 1);
  }
  /// How many entries the earlier rows hold.
  [[nodiscard]] std::size_t start(std::uint32_t index) const { return starts_[index]; }
  [[nodiscard]] std::span<const Entry> row(std::uint32_t index) const {
    return {entries_.data() + starts_[index], entries_.data() + starts_[index + 1]};
  }
  [[nodiscard]] double at(std::uint32_t index, std::uint32_t column) const;

  [[nodiscard]] double row_times(std::uint32_t index, std::span<const double> x) const {
    double sum = 0;
    for (const Entry& entry : row(index)) sum += entry.value * x[entry.column];
    return sum;
  }

  /// For a square matrix: the groups of rows that it couples, as ascending `ordered_edge`s.
  [[nodiscard]] std::vector<Edge> edges_between(std::span<const std::uint32_t> group_of_row) const;

 private:
  std::vector<std::size_t> starts_;
  std::vector<Entry> entries_;
};

inline Edge ordered_edge(std::uint32_t a, std::uint32_t b) {
  return {std::min(a, b), std::max(a, b)};
}

/// The index, in the result of `edges_between`, of an edge that is there.
inline std::uint32_t find_edge(std::span<const Edge> edges, std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(
      std::lower_bound(edges.begin(), edges.end(), ordered_edge(a, b)) - edges.begin());
}

}  // namespace stiction::linalg
