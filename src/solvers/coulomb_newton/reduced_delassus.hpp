// W = Z Z^T, where a row of Z is a law's row in the few freedoms that a mechanism's joints leave.
// The limits, motor and friction of one joint share a line of Z.
#pragma once

#include <cstdint>
#include <vector>

#include "linalg/dense_rows.hpp"
#include "solvers/coulomb_newton/delassus_operator.hpp"

namespace stiction::newton {

class ReducedDelassus final : public DelassusOperator {
 public:
  linalg::DenseRows lines;
  std::uint32_t line_count = 0;
  std::vector<std::uint32_t> line_of_row;  ///< The rows of one law have consecutive lines.

  /// Call once `lines` are filled. Where freedoms outnumber them, it keeps only their span.
  void compress();

  void multiply(std::span<const double> impulses, std::span<double> velocities) override;
  [[nodiscard]] bool factorise(const Stiffness& stiffness) override;
  void solve(const Stiffness& stiffness, std::span<double> impulses) override;

 private:
  void keep_span();
  void push_freedoms(std::span<const double> impulses);
  void read_rows(std::span<double> velocities);
  void add_law(const Law& law, const double* stiffness);
  bool eliminate();

  std::vector<std::uint32_t> ends_;  // For each line: an even column, from which it is zero.
  linalg::DenseRows matrix_;         // I + Z^T K Z, and then its LU factors.
  linalg::DenseRows scratch_;
  std::vector<double> motion_;
  std::vector<double> on_lines_;
  std::vector<double> row_motion_;
};

}  // namespace stiction::newton
