#include "dynamics/bounce_limiter.hpp"

#include "dynamics/contact_rules.hpp"

namespace stiction {

void BounceLimiter::remember(const Problem& problem) {
  velocities_ = problem.velocities;
  impulses_.clear();
  for (const Contact& contact : problem.contacts) impulses_.push_back(contact.impulse);
  torques_ = problem.torques;
}

double BounceLimiter::share_to_keep(const Problem& problem, const Island& island,
                                    double fall_speed) const {
  Vec3 work;
  const auto mean_of = [&](std::uint32_t body) {
    return (problem.bodies[body].free + velocities_[body]) * 0.5;
  };
  const auto change_of = [&](std::uint32_t body) {
    return (problem.velocities[body] - velocities_[body]) * 0.5;
  };
  for (const std::uint32_t pair_index : island.pairs) {
    const ContactPair& pair = problem.pairs[pair_index];
    const bool one_falls = problem.bodies[pair.a].moves() != problem.bodies[pair.b].moves();
    const Twist mean_a = mean_of(pair.a);
    const Twist mean_b = mean_of(pair.b);
    const Twist change_a = change_of(pair.a);
    const Twist change_b = change_of(pair.b);
    for (std::uint32_t index = pair.first; index < pair.first + pair.count; ++index) {
      const Contact& contact = problem.contacts[index];
      work += contact_rules::blended_work(impulses_[index], contact.impulse,
                                          mean_a.at(contact.arm_a) - mean_b.at(contact.arm_b),
                                          change_a.at(contact.arm_a) - change_b.at(contact.arm_b));
      if (!torques_.empty()) {
        work += contact_rules::blended_work(torques_[index], problem.torques[index],
                                            mean_a.angular - mean_b.angular,
                                            change_a.angular - change_b.angular);
      }
      // A bounce rightly returns the energy of the last bit of the fall too.
      if (one_falls && contact.gap > 0 && contact.bias < 0)
        work.x -= dot(contact.impulse, contact.normal) * fall_speed / 2;
    }
  }
  return contact_rules::share_without_work(work);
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
