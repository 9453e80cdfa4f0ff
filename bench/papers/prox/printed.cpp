#include "printed.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/friction_frame.hpp"
#include "dynamics/projections.hpp"

namespace stiction {
namespace {

constexpr double global_step = 5;  // kg

}  // namespace

PrintedProx::PrintedProx(const Problem& problem, RFactor strategy, SweepOrder order)
    : problem_(problem),
      jacobi_(order == SweepOrder::jacobi),
      shrink_(strategy == RFactor::local ? 0.9 : 0.5) {
  for (const ContactPair& pair : problem.pairs) {
    for (const Contact& contact : problem.contacts_of(pair)) {
      const FrictionFrame frame = friction_frame(problem, pair, contact.normal);
      Point& point = points_.emplace_back();
      point.contact = &contact;
      point.pair = &pair;
      point.tangents = {frame.axis, cross(contact.normal, frame.axis)};
      point.coefficients = {frame.along, frame.across, problem.laws[pair.law].spinning};
      set_steps(point, strategy);
    }
  }
  kept_.impulses.resize(points_.size());
  for (const ProblemBody& body : problem.bodies) kept_.velocities.push_back(body.free);
}

/// Equation 52.
PrintedProx::Rows PrintedProx::velocity(const Point& point, const Twist& a, const Twist& b) {
  const Contact& contact = *point.contact;
  const Vec3 relative = a.at(contact.arm_a) - b.at(contact.arm_b);
  return {dot(relative, contact.normal),
          {dot(relative, point.tangents[0]), dot(relative, point.tangents[1]),
           dot(a.angular - b.angular, contact.normal)}};
}

void PrintedProx::push(const Point& point, const Rows& impulse, Twist& a, Twist& b) const {
  const Contact& contact = *point.contact;
  const Vec3 linear = contact.normal * impulse.normal + point.tangents[0] * impulse.friction.x +
                      point.tangents[1] * impulse.friction.y;
  const Vec3 spin = contact.normal * impulse.friction.z;
  a += problem_.bodies[point.pair->a].response({linear, cross(contact.arm_a, linear) + spin});
  b += problem_.bodies[point.pair->b].response({-linear, cross(linear, contact.arm_b) - spin});
}

/// Section 4.2.
void PrintedProx::set_steps(Point& point, RFactor strategy) const {
  const auto column = [&](const Rows& unit) {
    Twist a;
    Twist b;
    push(point, unit, a, b);
    return velocity(point, a, b);
  };
  const Mat3 block{column({0, {1, 0, 0}}).friction, column({0, {0, 1, 0}}).friction,
                   column({0, {0, 0, 1}}).friction};
  point.normal_step = strategy == RFactor::global ? global_step : 1 / column({1, {}}).normal;
  if (strategy == RFactor::global) {
    point.friction_step = Mat3::identity(global_step);
  } else if (strategy == RFactor::local) {
    point.friction_step = {{1 / block.x.x, 0, 0}, {0, 1 / block.y.y, 0}, {0, 0, 1 / block.z.z}};
  } else {
    point.friction_step = inverse(block);
  }
}

bool PrintedProx::sweep() {
  trial_ = kept_;
  const std::vector<Twist>& seen = jacobi_ ? kept_.velocities : trial_.velocities;
  double change = 0;
  for (std::size_t index = 0; index < points_.size(); ++index) {
    const Point& point = points_[index];
    const Rows& before = kept_.impulses[index];
    const Rows speed = velocity(point, seen[point.pair->a], seen[point.pair->b]);
    Rows& after = trial_.impulses[index];
    after.normal = std::max(
        0.0, before.normal - gain_ * point.normal_step * (speed.normal + point.contact->bias));
    const double pressure = jacobi_ ? before.normal : after.normal;
    after.friction = {};
    if (pressure > 0) {
      after.friction =
          project_on_ellipsoid(before.friction - point.friction_step * speed.friction * gain_,
                               point.coefficients * pressure);
    }
    const Rows step{after.normal - before.normal, after.friction - before.friction};
    const double size = std::max(std::abs(step.normal), largest(abs(step.friction)));
    if (size == 0) continue;
    push(point, step, trial_.velocities[point.pair->a], trial_.velocities[point.pair->b]);
    change = std::max(change, size);
  }
  if (change > change_) {
    gain_ *= shrink_;
    return false;
  }
  change_ = change;
  std::swap(kept_, trial_);
  return true;
}

void PrintedProx::write_impulses(Problem& problem) const {
  for (std::size_t index = 0; index < points_.size(); ++index) {
    const Point& point = points_[index];
    const Rows& impulse = kept_.impulses[index];
    const Vec3& normal = point.contact->normal;
    const auto contact = static_cast<std::size_t>(point.contact - problem_.contacts.data());
    problem.contacts[contact].impulse = normal * impulse.normal +
                                        point.tangents[0] * impulse.friction.x +
                                        point.tangents[1] * impulse.friction.y;
    if (!problem.torques.empty()) problem.torques[contact] = normal * impulse.friction.z;
  }
}

}  // namespace stiction
