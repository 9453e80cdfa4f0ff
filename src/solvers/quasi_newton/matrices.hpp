// The two matrices that stand in for the objective's Hessian. Held vertices have rows of their own.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linalg/cholesky.hpp"
#include "solvers/quasi_newton/objective.hpp"

namespace stiction::quasi_newton {

/// Mass over the step squared, plus the fitted stiffness, plus the penalty of each contact that
/// presses. It is factored once, and again only in the columns that a change of contacts reaches.
class ConstantMatrix {
 public:
  /// `share` of the fitted stiffness is used.
  ConstantMatrix(const Objective& objective, double share);

  /// Costs nothing unless the objective's span has changed.
  void set_span(const Objective& objective);
  /// Factors for the contacts that now press. False if the matrix is too ill-conditioned.
  [[nodiscard]] bool follow_contacts(const Objective& objective);
  void solve(std::span<Vec3> x) { factors_.solve(x); }

  /// N/m, without contacts.
  [[nodiscard]] double diagonal(std::size_t vertex) const { return diagonal_[vertex]; }
  [[nodiscard]] const linalg::CholeskyPattern& pattern() const { return factors_.pattern(); }

 private:
  linalg::Cholesky<double> factors_;
  double share_;
  double span_ = 0;
  bool keeps_mass_ = true;  ///< Rounding has not lost the mass beside the stiffness.
  std::vector<double> diagonal_;
  std::vector<double> penalties_;  ///< Those in the factors.
  std::vector<double> wanted_;
};

/// The Hessian with each element's negative eigenvalues raised to zero. It is ordered once, and
/// takes its memory when it is first factored.
class NewtonMatrix {
 public:
  explicit NewtonMatrix(const Objective& objective);

  [[nodiscard]] bool factorise(Objective& objective, std::span<const Vec3> x);
  void solve(std::span<Vec3> x) { factors_->solve(x); }
  [[nodiscard]] const linalg::CholeskyPattern& pattern() const {
    return factors_ ? factors_->pattern() : pattern_;
  }

 private:
  linalg::CholeskyPattern pattern_;
  std::optional<linalg::Cholesky<Mat3>> factors_;
  std::vector<linalg::Cholesky<Mat3>::Slot> slots_;
};

}  // namespace stiction::quasi_newton
