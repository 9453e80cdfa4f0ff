#pragma once

#include <cstdint>
#include <vector>

#include "dynamics/problem.hpp"
#include "linalg/sparse_matrix.hpp"

namespace stiction::fclib {

/// An FCLIB problem with its equalities appended to its contacts. A contact has `dimension` rows,
/// the normal first, and an equality has one.
///
/// Local form: u = matrix r + offset.
/// Global form: matrix v = jacobian^T r + force, and u = jacobian v + offset.
struct MatrixProblem {
  std::uint32_t dimension = 3;
  std::vector<double> friction;  ///< For each contact.
  std::vector<double> offset;    ///< For each row.
  std::vector<double> force;     ///< Empty in the local form.
  std::vector<linalg::Triplet> matrix;
  std::vector<linalg::Triplet> jacobian;

  [[nodiscard]] bool global() const { return !force.empty(); }
  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(offset.size()); }
  [[nodiscard]] std::uint32_t contact_rows() const {
    return dimension * static_cast<std::uint32_t>(friction.size());
  }
};

/// The global form of a step. Joint limits become contacts with no friction, after the true ones.
/// Refuses what the format cannot express.
[[nodiscard]] MatrixProblem global_form(const Problem& problem);

}  // namespace stiction::fclib
