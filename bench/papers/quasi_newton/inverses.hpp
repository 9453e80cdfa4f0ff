// The initial Hessians of the paper's Figure 7, and the iterative solvers of its Figure 11.
#pragma once

#include <memory>
#include <span>

#include "recipe.hpp"
#include "solvers/quasi_newton/objective.hpp"

namespace stiction::paper {

using quasi_newton::Iterate;
using quasi_newton::Objective;

/// Work that serves every step belongs in the constructor, which is not timed.
class Inverse {
 public:
  Inverse() = default;
  Inverse(const Inverse&) = delete;
  Inverse& operator=(const Inverse&) = delete;
  virtual ~Inverse() = default;

  /// Comes before each direction. `before` is null at a step's first iterate.
  virtual void follow(const Iterate& /*now*/, const Iterate* /*before*/) {}
  virtual void solve(std::span<Vec3> v) = 0;
};

/// The result refers to `objective` and `rest`.
[[nodiscard]] std::unique_ptr<Inverse> make_inverse(const Recipe& recipe, Objective& objective,
                                                    std::span<const Vec3> rest);

}  // namespace stiction::paper
