// W as a sparse matrix, for problems that do not come as rigid bodies. It need not be symmetric.
#pragma once

#include <cstdint>
#include <vector>

#include "linalg/block_lu.hpp"
#include "linalg/sparse_matrix.hpp"
#include "solvers/coulomb_newton/delassus_operator.hpp"

namespace stiction::newton {

class MatrixDelassus final : public DelassusOperator {
 public:
  explicit MatrixDelassus(linalg::SparseMatrix matrix) : matrix_(std::move(matrix)) {}

  [[nodiscard]] const linalg::SparseMatrix& matrix() const { return matrix_; }

  /// Of one factorisation. The laws must be the same in every call.
  [[nodiscard]] double flops(std::span<const Law> laws);

  void multiply(std::span<const double> impulses, std::span<double> velocities) override;
  [[nodiscard]] bool factorise(const Stiffness& stiffness) override;
  void solve(const Stiffness& stiffness, std::span<double> impulses) override;

 private:
  void analyse(std::span<const Law> laws);

  linalg::SparseMatrix matrix_;
  linalg::BlockLu lu_;
  std::vector<std::uint32_t> slots_;  // Each row's index in the factorised matrix.
  std::vector<std::uint32_t> edge_of_entry_;
  std::vector<linalg::Edge> edges_;
  std::vector<linalg::Vec6> packed_;
};

}  // namespace stiction::newton
