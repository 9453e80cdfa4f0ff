// The two-loop recursion of L-BFGS (Liu, Bouaziz and Kavan, Algorithm 2).
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "linalg/vector_kernels.hpp"

namespace stiction::quasi_newton {

class Lbfgs {
 public:
  Lbfgs(std::size_t history, std::size_t vertices)
      : pairs_(history + 1, {std::vector<Vec3>(vertices), std::vector<Vec3>(vertices)}) {}

  void clear() { count_ = 0; }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// Takes two points and their gradients. Backtracking does not ensure that the curvature between
  /// them is positive, so a pair may be skipped.
  void remember(std::span<const Vec3> from, std::span<const Vec3> to,
                std::span<const Vec3> from_gradient, std::span<const Vec3> to_gradient) {
    if (pairs_.size() == 1) return;
    Pair& spare = pairs_.back();
    linalg::combine(to, -1, from, spare.step);
    linalg::combine(to_gradient, -1, from_gradient, spare.change);
    spare.curvature = linalg::inner(spare.step, spare.change);
    if (!(spare.curvature > 0)) return;
    std::rotate(pairs_.begin(), pairs_.end() - 1, pairs_.end());
    count_ = std::min(count_ + 1, pairs_.size() - 1);
  }

  /// Multiplies `v` by the inverse Hessian that the pairs make of what solve(v) applies.
  template <class Solve>
  void apply(std::span<Vec3> v, const Solve& solve) {
    for (Pair& pair : std::span(pairs_).first(count_)) {
      pair.weight = linalg::inner(pair.step, v) / pair.curvature;
      linalg::combine(v, -pair.weight, pair.change, v);
    }
    solve(v);
    for (std::size_t age = count_; age-- > 0;) {
      const Pair& pair = pairs_[age];
      linalg::combine(v, pair.weight - linalg::inner(pair.change, v) / pair.curvature, pair.step,
                      v);
    }
  }

 private:
  struct Pair {
    std::vector<Vec3> step;
    std::vector<Vec3> change;  ///< Of the gradient.
    double curvature = 0;
    double weight = 0;
  };

  std::vector<Pair> pairs_;  ///< The newest first. The last is never in use.
  std::size_t count_ = 0;
};

}  // namespace stiction::quasi_newton
