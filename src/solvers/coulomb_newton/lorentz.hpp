// The algebra of the second-order cone |vector| <= scalar, as interior-point methods use it.
#pragma once

#include <cmath>

#include "math/aabb.hpp"
#include "math/vec3.hpp"

namespace stiction::newton {

struct Lorentz {
  double scalar = 0;
  Vec3 vector;

  Lorentz operator+(const Lorentz& b) const { return {scalar + b.scalar, vector + b.vector}; }
  Lorentz operator-(const Lorentz& b) const { return {scalar - b.scalar, vector - b.vector}; }
  Lorentz operator*(double s) const { return {scalar * s, vector * s}; }
  [[nodiscard]] Lorentz reflected() const { return {scalar, -vector}; }
};

inline double dot(const Lorentz& a, const Lorentz& b) {
  return a.scalar * b.scalar + dot(a.vector, b.vector);
}

/// Positive inside the cone.
inline double determinant(const Lorentz& a) { return dot(a, a.reflected()); }

/// Jordan's product. Two points of the cone are complementary where it vanishes.
inline Lorentz product(const Lorentz& a, const Lorentz& b) {
  return {dot(a, b), b.vector * a.scalar + a.vector * b.scalar};
}

/// The x for which product(a, x) = b.
inline Lorentz quotient(const Lorentz& b, const Lorentz& a) {
  const double scalar = dot(a.reflected(), b) / determinant(a);
  return {scalar, (b.vector - a.vector * scalar) * (1 / a.scalar)};
}

/// One over the multiple of `step` that takes `inside` to the cone's surface; at most zero if none.
inline double inverse_reach(const Lorentz& inside, const Lorentz& step) {
  const double own = determinant(inside);
  const double mixed = dot(inside, step.reflected());
  return (std::sqrt(std::max(0.0, mixed * mixed - own * determinant(step))) - mixed) / own;
}

/// The symmetric map of the cone onto itself whose square takes y to x (Nesterov and Todd).
struct ConeScaling {
  Lorentz boost;  ///< Its determinant is one.
  double size = 0;

  ConeScaling() = default;
  ConeScaling(const Lorentz& x, const Lorentz& y) {
    const double x_size = std::sqrt(determinant(x));
    const double y_size = std::sqrt(determinant(y));
    const Lorentz x_unit = x * (1 / x_size);
    const Lorentz y_unit = y * (1 / y_size);
    boost = (x_unit + y_unit.reflected()) * (1 / std::sqrt(2 + 2 * dot(x_unit, y_unit)));
    size = std::sqrt(x_size / y_size);
  }

  [[nodiscard]] Lorentz times(const Lorentz& a) const { return boosted(a) * size; }
  [[nodiscard]] Lorentz inverse_times(const Lorentz& a) const {
    return boosted(a.reflected()).reflected() * (1 / size);
  }

 private:
  [[nodiscard]] Lorentz boosted(const Lorentz& a) const {
    const double along = dot(boost.vector, a.vector);
    return {boost.scalar * a.scalar + along,
            a.vector + boost.vector * (a.scalar + along / (1 + boost.scalar))};
  }
};

}  // namespace stiction::newton
