#include "solvers/coulomb_newton/linearisation.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::newton {

void Linearisation::reset(std::span<const Law> laws) {
  laws_ = laws;
  distance_.resize(laws.empty() ? 0 : laws.back().first + laws.back().size());
  slips_.resize(laws.size());
  states_.resize(laws.size());
  stiff_states_.assign(laws.size(), 0);
}

void Linearisation::fit_friction(std::size_t index, const double* impulse, const double* velocity,
                                 const double* centre, double slack, Fit& result) {
  const Law& law = laws_[index];
  double* const distance = &distance_[law.first];
  const double give = law.mobility * softness_;
  const double mass = 1 / law.mobility;
  std::uint32_t row = 1;
  for (std::size_t which = 0; which < law.balls.size(); ++which) {
    const FrictionBall& ball = law.balls[which];
    if (ball.size == 0) continue;
    const Vec3 friction = load(impulse + row, ball);
    const Vec3 shift = (friction - load(centre + row, ball)) * give;
    Vec3 step = -friction;
    if ((states_[index] & yields) != 0) {
      step = (load(velocity + row, ball) + shift) * -mass;
      const double radius = ball.coefficient * std::max(0.0, impulse[0] + distance[0]);
      const double length = norm(friction + step);
      if (length > radius + slack * mass) {
        const Vec3 direction = (friction + step) / length;
        const double speed = (length - radius) / mass;
        slips_[index][which] = {direction, radius / (speed + radius * give)};
        states_[index] |= slides << which;
        step = direction * radius - friction;
      }
    }
    store(step, ball, distance + row);
    result.error = std::max(result.error, largest(abs(step)) * law.mobility);
    result.shift = std::max(result.shift, largest(abs(shift)));
    row += ball.size;
  }
}

Linearisation::Fit Linearisation::fit(std::span<const double> impulses,
                                      std::span<const double> velocities,
                                      const Softening& softening, double slack) {
  softness_ = 1 / softening.penalty;
  Fit result;
  for (std::size_t index = 0; index < laws_.size(); ++index) {
    const Law& law = laws_[index];
    const double impulse = impulses[law.first];
    const double shift = (impulse - softening.centre[law.first]) * law.mobility * softness_;
    const double mass = 1 / law.mobility;
    const double step = -(velocities[law.first] + law.compliance * impulse + shift) * mass;
    const bool inside = impulse + step >= law.low - slack * mass &&
                        impulse + step <= law.high + slack * mass && law.low < law.high;
    states_[index] = inside ? yields : 0;
    distance_[law.first] = inside ? step : std::clamp(step, law.low - impulse, law.high - impulse);
    result.error = std::max(result.error, std::abs(distance_[law.first]) * law.mobility);
    result.shift = std::max(result.shift, std::abs(shift));
    fit_friction(index, &impulses[law.first], &velocities[law.first], &softening.centre[law.first],
                 slack, result);
    result.switched += states_[index] != stiff_states_[index] ? 1 : 0;
  }
  return result;
}

void Linearisation::update_stiffness() {
  stiff_states_ = states_;
  stiffness_.reset(laws_);
  for (std::size_t index = 0; index < laws_.size(); ++index) {
    if ((states_[index] & yields) == 0) continue;
    const Law& law = laws_[index];
    const std::span<double> block = stiffness_.add_block(index);
    const double stiff = 1 / (law.mobility * softness_ + law.compliance);
    for (std::size_t at = 0; at < block.size(); at += law.size() + 1) block[at] = stiff;
    std::size_t first = 1;
    for (std::size_t which = 0; which < law.balls.size(); ++which) {
      const FrictionBall& ball = law.balls[which];
      if ((states_[index] & (slides << which)) != 0) {
        const Slip& slip = slips_[index][which];
        set_friction_rows(block, law, first, ball, slip.direction * ball.coefficient,
                          slip.direction, 0, slip.stiffness);
      }
      first += ball.size;
    }
  }
}

void Linearisation::wanted_change(std::span<double> change) {
  lag_.resize(distance_.size());
  for (const Law& law : laws_) {
    // The guess's velocity less the fitted point's, for each unit of distance.
    const double lag = law.compliance - law.mobility * (1 - softness_);
    for (std::uint32_t row = law.first; row < law.first + law.size(); ++row) {
      lag_[row] = lag * distance_[row];
      change[row] = distance_[row];
    }
  }
  stiffness_.subtract_product(lag_, change);
}

}  // namespace stiction::newton
