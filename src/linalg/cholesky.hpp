// Sparse factors L D L^T of a positive definite matrix whose entries are numbers or 3 x 3 blocks.
// Either way it acts on one Vec3 for each node: a matrix of numbers solves x, y and z in one pass.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linalg/ordering.hpp"
#include "linalg/vector_kernels.hpp"
#include "math/mat3.hpp"

namespace stiction::linalg {

/// Where the entries of L lie. It takes memory only for the counts, until `lay_out`.
class CholeskyPattern {
 public:
  CholeskyPattern() = default;
  CholeskyPattern(std::uint32_t nodes, std::vector<Edge> edges);

  /// Products of two entries in one factorisation.
  [[nodiscard]] double products() const { return products_; }
  [[nodiscard]] std::size_t entry_count() const { return start_.back(); }

 private:
  template <class Entry>
  friend class Cholesky;

  /// An entry of a row of L.
  struct InRow {
    std::uint32_t column;
    std::uint32_t offset;  ///< From the column's start.
  };

  template <class Visit>
  void for_each_entry(const Visit& visit);
  void lay_out();

  std::vector<std::uint32_t> order_;   // Node at each place.
  std::vector<std::uint32_t> place_;   // Place of each node. All below is by place.
  std::vector<Edge> edges_;            // Sorted, with a > b.
  std::vector<std::uint32_t> parent_;  // In the elimination tree.
  std::vector<std::size_t> start_{0};  // Of each column, whose first entry is the diagonal.
  std::vector<std::uint32_t> rows_;
  std::vector<std::size_t> row_start_;
  std::vector<InRow> in_rows_;
  std::vector<std::uint32_t> panels_;  // Starts of runs of columns with the same rows below them.
  double products_ = 0;
};

template <class Entry>
class Cholesky {
 public:
  Cholesky() = default;
  explicit Cholesky(CholeskyPattern pattern);

  /// Where entry (a, b) is kept.
  struct Slot {
    std::size_t index = 0;
    bool transposed = false;
  };
  /// The nodes are the same, or those of an edge.
  [[nodiscard]] Slot slot(std::uint32_t a, std::uint32_t b) const;

  void set_zero();
  /// Follows `set_zero`. Adds the transpose at (b, a) too, unless that is the same place.
  void add(const Slot& slot, const Entry& value) {
    if constexpr (std::is_same_v<Entry, Mat3>) {
      matrix_[slot.index] += slot.transposed ? transposed(value) : value;
    } else {
      matrix_[slot.index] += value;
    }
  }
  /// May also follow a factorisation. The next one then redoes only the columns that depend on the
  /// change, and gets the bits that it would from scratch.
  void set_diagonal(std::uint32_t node, const Entry& value);

  /// False if a pivot is not positive.
  [[nodiscard]] bool factorise();
  /// Replaces the right-hand side by the solution.
  void solve(std::span<Vec3> x);

  [[nodiscard]] const CholeskyPattern& pattern() const { return pattern_; }

 private:
  [[nodiscard]] bool eliminate(std::uint32_t column);
  /// For `width` of a row's entries from `index` on, whose columns have the same rows below it.
  template <std::size_t Width>
  void subtract_columns(std::size_t index, std::size_t width);

  CholeskyPattern pattern_;
  std::vector<Entry> matrix_;
  std::vector<Entry> factor_;  // With the inverse of D on its diagonal.
  std::vector<Entry> pivots_;
  std::vector<Entry> column_;
  std::vector<std::uint8_t> stale_;
  std::vector<PaddedVec3> work_;
};

extern template class Cholesky<double>;
extern template class Cholesky<Mat3>;

}  // namespace stiction::linalg
