// A problem from a file, in the form that the solvers take: u = W r + free.
#pragma once

#include <variant>
#include <vector>

#include "io/fclib/problem.hpp"
#include "math/mat3.hpp"
#include "solvers/coulomb_newton/body_delassus.hpp"
#include "solvers/coulomb_newton/matrix_delassus.hpp"
#include "solvers/coulomb_newton/search.hpp"

namespace stiction::fclib {

/// Every contact has three rows here: in a plane, the third is empty.
class System {
 public:
  std::vector<newton::Law> laws;
  std::vector<double> free;
  std::vector<Mat3> blocks;  ///< Each law's diagonal block of W.
  std::variant<newton::BodyDelassus, newton::MatrixDelassus> delassus;

  /// Refuses matrices that no mechanical system has.
  explicit System(const MatrixProblem& problem);

  [[nodiscard]] newton::RowProblem rows();
  [[nodiscard]] double factorisation_flops();
  [[nodiscard]] double sweep_flops() const;

  /// Where a row of the file is in the system.
  [[nodiscard]] std::uint32_t place(std::uint32_t row) const {
    return row >= planar_rows_ ? row + planar_rows_ / 2 : row + row / 2;
  }

 private:
  void set_matrices(const MatrixProblem& problem);
  [[nodiscard]] Mat3 diagonal_block(const newton::Law& law) const;

  std::uint32_t planar_rows_;
};

}  // namespace stiction::fclib
