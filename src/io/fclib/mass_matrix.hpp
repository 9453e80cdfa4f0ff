// Eliminates the velocities from a problem in global form.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linalg/sparse_matrix.hpp"
#include "solvers/coulomb_newton/body_delassus.hpp"

namespace stiction::fclib {

struct GlobalForm {
  linalg::SparseMatrix mass;
  linalg::SparseMatrix jacobian;
  std::span<const double> force;
};

/// Completes a matrix of which only one triangle is stored.
[[nodiscard]] linalg::SparseMatrix whole_mass_matrix(std::uint32_t size,
                                                     std::span<const linalg::Triplet> entries);

/// For symmetric 6 x 6 blocks on the diagonal, of which each law touches at most two; otherwise
/// returns nothing. Adds the rows' free velocities to `free`.
[[nodiscard]] std::optional<newton::BodyDelassus> as_bodies(const GlobalForm& form,
                                                            std::span<const newton::Law> laws,
                                                            std::span<double> free);

/// W, for any positive definite mass matrix. Adds the rows' free velocities to `free`.
[[nodiscard]] linalg::SparseMatrix as_matrix(const GlobalForm& form, std::span<double> free);

}  // namespace stiction::fclib
