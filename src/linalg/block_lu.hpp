// Sparse LU factors of a matrix of 6 x 6 blocks whose pattern, but not its values, is symmetric.
// Rows are never exchanged, which suits matrices that are close to positive definite.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linalg/block.hpp"
#include "linalg/ordering.hpp"

namespace stiction::linalg {

class BlockLu {
 public:
  /// Orders the nodes and counts the fill, unless the pattern is that of the last call.
  void analyse(std::uint32_t nodes, std::span<const Edge> edges);

  /// Of one factorisation with every edge in use. Known before memory is taken for the factors.
  [[nodiscard]] double flops() const { return flops_; }

  /// Starts a new matrix on the analysed pattern.
  void set_identity();

  [[nodiscard]] Block& diagonal(std::uint32_t node) { return diagonal_[place_[node]]; }

  /// Blocks (a, b) and (b, a) of one edge. The one below the diagonal is stored transposed.
  struct EdgeBlocks {
    Block& upper;
    Block& lower_transposed;
    bool a_first;  ///< `upper` is block (a, b).
  };
  /// Edges that are never asked for cost nothing in `factorise`, nor does their fill.
  [[nodiscard]] EdgeBlocks edge(std::size_t index);

  /// Entries of one column of a block, from some row down.
  struct Column {
    Block& block;
    std::size_t row;
    std::size_t column;
    bool transposed;

    double& operator[](std::size_t below) const {
      return transposed ? block[column][row + below] : block[row + below][column];
    }
  };
  /// By the matrix's own rows and columns. The edge is that of their nodes, if those differ.
  [[nodiscard]] Column column(std::size_t row, std::size_t index, std::size_t edge_index) {
    const std::uint32_t row_place = place_[row / block_size];
    const std::uint32_t column_place = place_[index / block_size];
    Block& block = row_place == column_place  ? diagonal_[row_place]
                   : row_place < column_place ? use(edge_entry_[edge_index]).upper
                                              : use(edge_entry_[edge_index]).lower_transposed;
    return {block, row % block_size, index % block_size, row_place > column_place};
  }

  /// False if a pivot is zero or not finite.
  [[nodiscard]] bool factorise();

  /// Replaces a right-hand side, one entry for each node, by the solution.
  void solve(std::span<Vec6> x) const;

 private:
  struct Entry {
    Block upper;
    Block lower_transposed;
  };

  void list_earlier_neighbours();
  template <class Visit>
  void for_each_fill(const Visit& visit);
  void lay_out();
  Entry& use(std::size_t entry) {
    if (used_[entry] == 0) entries_[entry] = {};
    used_[entry] = 1;
    return entries_[entry];
  }
  void eliminate(std::uint32_t pivot);

  std::vector<Edge> edges_;
  std::vector<std::uint64_t> ordering_scratch_;
  std::vector<std::uint32_t> order_;  // Node at each place.
  std::vector<std::uint32_t> place_;  // Place of each node. All below is by place.
  std::vector<std::uint32_t> earlier_start_;
  std::vector<std::uint32_t> earlier_;
  std::vector<std::uint32_t> parent_;  // In the elimination tree.
  std::vector<std::uint32_t> mark_;
  std::vector<std::size_t> start_;    // Of each pivot's entries.
  std::vector<std::uint32_t> later_;  // Each entry's other place, ascending for a pivot.
  std::vector<std::size_t> edge_entry_;
  std::vector<Block> diagonal_;
  std::vector<Entry> entries_;
  std::vector<std::uint8_t> used_;
  double flops_ = 0;
  bool laid_out_ = false;
};

}  // namespace stiction::linalg
