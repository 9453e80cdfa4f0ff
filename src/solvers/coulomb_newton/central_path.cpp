#include "solvers/coulomb_newton/central_path.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::newton {
namespace {

// Each step is resisted by this share of a row's mobility, which bounds the condition number.
constexpr double softness = 1e-11;
// A step stops this share of the way to the nearest bound: the less, the shorter the step.
constexpr double boldest = 0.95;
constexpr double meekest = 0.65;
constexpr double least_gap_kept = 0.01;

/// What is left of a cone's squared scaling once the bound on its speed is eliminated.
struct ConeTangent {
  Vec3 lean;  // The friction's step for each unit of the radius's.
  Vec3 direction;
  double along = 0;  // Stiffness.
  double across = 0;
  double pivot = 0;  // The entry that ties the two scalar parts.

  explicit ConeTangent(const ConeScaling& scaling) {
    const Lorentz& boost = scaling.boost;
    const double stretch = 1 + 2 * norm_squared(boost.vector);
    lean = boost.vector * (2 * boost.scalar / stretch);
    direction = normalized(boost.vector, {});
    across = scaling.size * scaling.size;
    along = across / stretch;
    pivot = across * stretch;
  }

  /// The share of a free step that survives a compliance in series.
  [[nodiscard]] Vec3 softened(const Vec3& step, double compliance) const {
    const Vec3 part = direction * dot(direction, step);
    return part * (1 / (1 + compliance * along)) + (step - part) * (1 / (1 + compliance * across));
  }
};

}  // namespace

// Each ball starts as the centred pair that slides at the present velocity.
void CentralPath::start_friction(Search& search, std::uint32_t index, double gap) {
  const Law& law = laws_[index];
  std::uint32_t row = law.first + 1;
  for (const FrictionBall& ball : law.balls) {
    if (ball.size == 0) continue;
    const double radius = ball.coefficient * search.impulses[law.first];
    Vec3 friction;
    if (radius > 0) {
      const Vec3 slip = load(&search.velocities[row], ball);
      const double half = gap / (2 * radius);
      const double bound = half + std::sqrt(half * half + norm_squared(slip));
      friction = slip * (-radius / bound);
      cones_.push_back({ball, index, row, {radius, friction}, {bound, slip}});
    }
    store(friction, ball, &search.impulses[row]);
    row += ball.size;
  }
}

void CentralPath::start(Search& search, double speed, double gap) {
  laws_ = search.problem.laws;
  bounds_.clear();
  cones_.clear();
  for (std::uint32_t index = 0; index < laws_.size(); ++index) {
    const Law& law = laws_[index];
    double& leading = search.impulses[law.first];
    const double margin = std::min(gap / std::max(speed, std::abs(search.velocities[law.first])),
                                   (law.high - law.low) / 2);
    leading = std::max(law.low + margin, std::min(leading, law.high - margin));
    for (const double sign : {1.0, -1.0}) {
      const double distance = sign > 0 ? leading - law.low : law.high - leading;
      if (distance > 0 && distance < infinity) {
        bounds_.push_back({law.first, sign, distance, gap / distance});
      }
    }
    start_friction(search, index, gap);
  }
  search.measure();
  change_.resize(search.impulses.size());
  excess_.resize(change_.size());
  response_.resize(change_.size());
}

void CentralPath::update_stiffness() {
  stiffness_.reset(laws_);
  auto bound = bounds_.begin();
  auto cone = cones_.begin();
  for (std::uint32_t index = 0; index < laws_.size(); ++index) {
    const Law& law = laws_[index];
    if (law.low == law.high) continue;
    const std::span<double> block = stiffness_.add_block(index);
    const double give = softness * law.mobility;
    double compliance = law.compliance + give;
    for (; bound != bounds_.end() && bound->row == law.first; ++bound) {
      compliance += bound->speed / bound->distance;
    }
    block[0] = 1 / compliance;
    for (; cone != cones_.end() && cone->law == index; ++cone) {
      cone->scaling = {cone->impulse, cone->speed};
      const ConeTangent tangent(cone->scaling);
      set_friction_rows(block, law, cone->row - law.first, cone->ball,
                        tangent.softened(tangent.lean, give) * cone->ball.coefficient,
                        tangent.direction, tangent.along / (1 + give * tangent.along),
                        tangent.across / (1 + give * tangent.across));
    }
  }
}

void CentralPath::aim_at(const Search& search, double gap, bool corrected) {
  const std::vector<double>& impulses = search.impulses;
  const std::vector<double>& velocities = search.velocities;
  const double correction = corrected ? 1 : 0;
  std::fill(change_.begin(), change_.end(), 0.0);
  std::copy(velocities.begin(), velocities.end(), excess_.begin());
  for (const Law& law : laws_) excess_[law.first] += law.compliance * impulses[law.first];
  for (Bound& bound : bounds_) {
    bound.aim =
        gap - bound.distance * bound.speed - correction * bound.distance_step * bound.speed_step;
    excess_[bound.row] -= bound.sign * (bound.speed + bound.aim / bound.distance);
  }
  for (Cone& cone : cones_) {
    const ConeScaling& scaling = cone.scaling;
    const Lorentz second_order =
        product(scaling.inverse_times(cone.impulse_step), scaling.times(cone.speed_step));
    const Lorentz aim = scaling.times(quotient(Lorentz{gap} - second_order * correction,
                                               scaling.times(cone.speed))) -
                        cone.impulse;
    cone.aim = aim.scalar;
    const ConeTangent tangent(scaling);
    store(tangent.softened(aim.vector - tangent.lean * aim.scalar,
                           softness * laws_[cone.law].mobility),
          cone.ball, &change_[cone.row]);
    store(load(&velocities[cone.row], cone.ball) - cone.speed.vector, cone.ball,
          &excess_[cone.row]);
  }
}

void CentralPath::find_steps(DelassusOperator& delassus) {
  stiffness_.subtract_product(excess_, change_);
  delassus.solve(stiffness_, change_);
  delassus.multiply(change_, response_);

  for (Bound& bound : bounds_) {
    bound.distance_step = bound.sign * change_[bound.row];
    bound.speed_step = (bound.aim - bound.speed * bound.distance_step) / bound.distance;
  }
  for (Cone& cone : cones_) {
    const Law& law = laws_[cone.law];
    const ConeTangent tangent(cone.scaling);
    cone.impulse_step = {cone.ball.coefficient * change_[law.first],
                         load(&change_[cone.row], cone.ball)};
    const Vec3 slip = load(&excess_[cone.row], cone.ball) + load(&response_[cone.row], cone.ball) +
                      cone.impulse_step.vector * (softness * law.mobility);
    cone.speed_step = {
        (cone.aim - cone.impulse_step.scalar) / tangent.pivot - dot(tangent.lean, slip), slip};
  }
}

double CentralPath::longest_step() const {
  double inverse = 0;
  for (const Bound& bound : bounds_) {
    inverse =
        std::max({inverse, -bound.distance_step / bound.distance, -bound.speed_step / bound.speed});
  }
  for (const Cone& cone : cones_) {
    inverse = std::max({inverse, inverse_reach(cone.impulse, cone.impulse_step),
                        inverse_reach(cone.speed, cone.speed_step)});
  }
  return 1 / inverse;
}

double CentralPath::gap_after(double share) const {
  double sum = 0;
  for (const Bound& bound : bounds_) {
    sum +=
        (bound.distance + share * bound.distance_step) * (bound.speed + share * bound.speed_step);
  }
  for (const Cone& cone : cones_) {
    sum += dot(cone.impulse + cone.impulse_step * share, cone.speed + cone.speed_step * share);
  }
  return sum / static_cast<double>(std::max<std::size_t>(1, bounds_.size() + cones_.size()));
}

double CentralPath::advance(Search& search) {
  update_stiffness();
  if (!search.factorise(stiffness_)) return 0;
  aim_at(search, 0, false);
  find_steps(*search.problem.delassus);
  const double reach = std::min(1.0, longest_step());
  const double present = gap();
  const double kept = present > 0 ? std::clamp(gap_after(reach) / present, 0.0, 1.0) : 0;
  aim_at(search, present * std::max(least_gap_kept, kept * kept * kept), true);
  find_steps(*search.problem.delassus);
  const double longest = longest_step();
  const double share =
      std::min(1.0, (meekest + (boldest - meekest) * std::min(1.0, longest)) * longest);
  if (!std::isfinite(gap_after(share))) return 0;

  search.step(change_, share);
  for (Bound& bound : bounds_) {
    bound.distance += share * bound.distance_step;
    bound.speed += share * bound.speed_step;
  }
  for (Cone& cone : cones_) {
    cone.impulse = cone.impulse + cone.impulse_step * share;
    cone.speed = cone.speed + cone.speed_step * share;
  }
  return share;
}

}  // namespace stiction::newton
