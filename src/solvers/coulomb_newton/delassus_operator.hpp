#pragma once

#include <span>

#include "solvers/coulomb_newton/stiffness.hpp"

namespace stiction::newton {

/// The matrix W that maps the rows' impulses to their velocities.
class DelassusOperator {
 public:
  DelassusOperator() = default;
  DelassusOperator(const DelassusOperator&) = default;
  DelassusOperator(DelassusOperator&&) = default;
  DelassusOperator& operator=(const DelassusOperator&) = default;
  DelassusOperator& operator=(DelassusOperator&&) = default;
  virtual ~DelassusOperator() = default;

  virtual void multiply(std::span<const double> impulses, std::span<double> velocities) = 0;

  /// Prepares `solve` for the stiffness K. False if I + K W is singular.
  [[nodiscard]] virtual bool factorise(const Stiffness& stiffness) = 0;

  /// Multiplies by the inverse of I + K W.
  virtual void solve(const Stiffness& stiffness, std::span<double> impulses) = 0;
};

}  // namespace stiction::newton
