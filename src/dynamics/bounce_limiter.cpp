#include "dynamics/bounce_limiter.hpp"

#include <algorithm>
#include <cmath>

namespace stiction {

void BounceLimiter::remember(const Problem& problem) {
  velocities_ = problem.velocities;
  impulses_.clear();
  for (const Contact& contact : problem.contacts) impulses_.push_back(contact.impulse);
  torques_ = problem.torques;
}

/// A contact's work is its impulse times the mean of its velocity before and after, which leaves
/// out what a moving wall supplies. Over a blend of the two solutions that is a parabola.
double BounceLimiter::share_to_keep(const Problem& problem, const Island& island,
                                    double fall_speed) const {
  Vec3 work;  // The coefficients of 1, the share and its square.
  const auto add = [&](const Vec3& first, const Vec3& second, const Vec3& mean,
                       const Vec3& change) {
    work += {dot(first, mean), dot(first, change) + dot(second - first, mean),
             dot(second - first, change)};
  };
  const auto mean_of = [&](std::uint32_t body) {
    return (problem.bodies[body].free + velocities_[body]) * 0.5;
  };
  const auto change_of = [&](std::uint32_t body) {
    return (problem.velocities[body] - velocities_[body]) * 0.5;
  };
  for (const std::uint32_t pair_index : island.pairs) {
    const ContactPair& pair = problem.pairs[pair_index];
    const Twist mean_a = mean_of(pair.a);
    const Twist mean_b = mean_of(pair.b);
    const Twist change_a = change_of(pair.a);
    const Twist change_b = change_of(pair.b);
    for (std::uint32_t index = pair.first; index < pair.first + pair.count; ++index) {
      const Contact& contact = problem.contacts[index];
      add(impulses_[index], contact.impulse, mean_a.at(contact.arm_a) - mean_b.at(contact.arm_b),
          change_a.at(contact.arm_a) - change_b.at(contact.arm_b));
      if (!torques_.empty()) {
        add(torques_[index], problem.torques[index], mean_a.angular - mean_b.angular,
            change_a.angular - change_b.angular);
      }
      // A bounce rightly returns the energy of the last bit of the fall too.
      if (contact.gap > 0) work.x -= dot(contact.impulse, contact.normal) * fall_speed / 2;
    }
  }
  work.x = std::min(work.x, 0.0);
  if (work.x + work.y + work.z <= 0 || work.z <= 0) return 1;
  return (std::sqrt(work.y * work.y - 4 * work.x * work.z) - work.y) / (2 * work.z);
}

void BounceLimiter::limit(Problem& problem, std::span<const Island> islands,
                          double fall_speed) const {
  for (const Island& island : islands) {
    const double kept = share_to_keep(problem, island, fall_speed);
    if (kept == 1) continue;
    const auto blend = [kept](const auto& first, auto& second) {
      second = first * (1 - kept) + second * kept;
    };
    for (const std::uint32_t body : island.bodies)
      blend(velocities_[body], problem.velocities[body]);
    for (const std::uint32_t pair_index : island.pairs) {
      const ContactPair& pair = problem.pairs[pair_index];
      for (std::uint32_t index = pair.first; index < pair.first + pair.count; ++index) {
        blend(impulses_[index], problem.contacts[index].impulse);
        if (!torques_.empty()) blend(torques_[index], problem.torques[index]);
      }
    }
  }
}

}  // namespace stiction
