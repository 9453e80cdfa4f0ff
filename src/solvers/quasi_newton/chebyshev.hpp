// Wang's semi-iteration, as in Algorithm 3 of Liu, Bouaziz and Kavan. They tune its spectral radius
// in a training run, and here it is learnt from the steps of the solve itself.
#pragma once

#include <algorithm>
#include <vector>

#include "solvers/quasi_newton/objective.hpp"

namespace stiction::quasi_newton {

class Chebyshev {
 public:
  /// `ascent` comes in as the gradient at `now` over the constant matrix A. From the second
  /// iteration on, `before` is the last iterate, and its positions are overwritten.
  void accelerate(int iteration, const Iterate& now, Iterate& before, std::vector<Vec3>& ascent) {
    constexpr int delay = 10;
    const double decrement = linalg::inner(ascent, now.gradient);
    if (iteration == 0) *this = {};
    double rise = 0;
    if (iteration > 0) {
      linalg::combine(before.x, -1, now.x, before.x);
      rise = linalg::inner(before.x, now.gradient);
      learn(linalg::inner(before.x, before.gradient), rise);
    }
    fall_ = decrement;
    const double last_size = size_;
    size_ = decrement;
    if (iteration < delay) return;
    omega_ = 4 / (4 - radius_ * radius_ * (iteration == delay ? 2 : omega_));
    const double extra = omega_ - 1;
    if (!(omega_ * decrement + extra * rise > 0)) return;
    fall_ = omega_ * decrement + extra * rise;
    size_ = omega_ * (omega_ * decrement + 2 * extra * rise) + extra * extra * last_size;
    linalg::combine(before.x, 1, ascent, before.x);
    linalg::combine(ascent, extra, before.x, ascent);
  }

 private:
  /// From the slopes at both ends of the last step s, taken backwards. With H for the Hessian,
  /// 1 - sHs / sAs is at most the radius, and nears it as the slowest modes come to dominate.
  void learn(double first_slope, double last_slope) {
    const double length = first_slope / fall_;
    size_ *= length * length;
    const double quotient = (first_slope - last_slope) / size_;
    if (quotient > 0) radius_ = std::max(radius_, std::min(1 - quotient, 0.9995));
  }

  double fall_ = 0;  ///< The last direction times the gradient.
  double size_ = 0;  ///< Its square in the norm of A.
  double radius_ = 0;
  double omega_ = 1;
};

}  // namespace stiction::quasi_newton
