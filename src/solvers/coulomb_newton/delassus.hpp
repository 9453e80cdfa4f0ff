#pragma once

#include <span>

#include "solvers/coulomb_newton/stiffness.hpp"

namespace stiction {

/// The matrix W that maps the rows' impulses to their velocities.
class Delassus {
 public:
  Delassus() = default;
  Delassus(const Delassus&) = default;
  Delassus(Delassus&&) = default;
  Delassus& operator=(const Delassus&) = default;
  Delassus& operator=(Delassus&&) = default;
  virtual ~Delassus() = default;

  virtual void multiply(std::span<const double> impulses, std::span<double> velocities) = 0;

  /// Prepares `solve` for the stiffness K. False if I + K W is singular.
  [[nodiscard]] virtual bool factorise(const Stiffness& stiffness) = 0;

  /// Multiplies by the inverse of I + K W.
  virtual void solve(const Stiffness& stiffness, std::span<double> impulses) = 0;
};

}  // namespace stiction
