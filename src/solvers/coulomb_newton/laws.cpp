#include "solvers/coulomb_newton/laws.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/residual.hpp"
#include "exec/reduce.hpp"

namespace stiction::newton {
namespace {

double error(const Law& law, const double* impulse, const double* velocity) {
  if (law.size() == 3 && law.balls[0].size == 2) {
    const Vec3 whole{impulse[0], impulse[1], impulse[2]};
    if (velocity[0] >= 0 && whole == Vec3{}) return 0;
    return coulomb_error(whole, {velocity[0], velocity[1], velocity[2]}, {1, 0, 0},
                         law.balls[0].coefficient, law.mobility);
  }
  const double leading =
      std::clamp(velocity[0] + law.compliance * impulse[0], (impulse[0] - law.high) * law.mobility,
                 (impulse[0] - law.low) * law.mobility);
  double squares = leading * leading;
  std::uint32_t row = 1;
  for (const FrictionBall& ball : law.balls) {
    if (ball.size == 0) continue;
    const Vec3 force = load(impulse + row, ball) * law.mobility;
    const double radius = ball.coefficient * std::max(impulse[0], 0.0) * law.mobility;
    squares += norm_squared(force - project_on_ball(force - load(velocity + row, ball), radius));
    row += ball.size;
  }
  return std::sqrt(squares);
}

}  // namespace

double largest_error(std::span<const Law> laws, std::span<const double> impulses,
                     std::span<const double> velocities) {
  double largest = 0;
  for (const Law& law : laws) {
    largest = worse(largest, error(law, &impulses[law.first], &velocities[law.first]));
  }
  return largest;
}

}  // namespace stiction::newton
