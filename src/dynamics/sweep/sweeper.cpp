#include "dynamics/sweep/sweeper.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "base/stopwatch.hpp"
#include "dynamics/residual.hpp"
#include "exec/flush_denormals.hpp"

namespace stiction {
namespace {

constexpr int closing_sweeps = 4;
// Of a sweep's move: a body that ends this near to where the sweep before found it is swinging.
constexpr double swing_return = 0.02;

struct UniformStep {
  double start = 0;
  double safe = 0;
};

/// The paper starts its global r at 5, which is a mass and so depends on the units. We start at
/// the mean mass that a contact feels.
UniformStep uniform_step(const Problem& problem, std::span<const Island> islands) {
  double total_mass = 0;
  double count = 0;
  double most_mobile = 0;
  for (const Island& island : islands) {
    for (const std::uint32_t index : island.pairs) {
      const ContactPair& pair = problem.pairs[index];
      for (const Contact& contact : problem.contacts_of(pair)) {
        const double weight = mobility(problem.bodies[pair.a], contact.arm_a) +
                              mobility(problem.bodies[pair.b], contact.arm_b);
        total_mass += 1 / weight;
        count += 1;
        most_mobile = std::max(most_mobile, weight);
      }
    }
  }
  return count > 0 ? UniformStep{total_mass / count, 0.5 / most_mobile} : UniformStep{};
}

}  // namespace

template <class Real>
void Sweeper<Real>::load(const Problem& problem, std::span<const Island> islands,
                         const SweepRule& rule, std::span<std::uint32_t> slot_of_body) {
  rule_ = rule;
  schedule_.build(problem, islands, slot_of_body);
  const UniformStep uniform = rule.uniform_step ? uniform_step(problem, islands) : UniformStep{};
  contacts_.pack(problem, schedule_, rule, uniform.start);
  joints_.pack(problem, islands, slot_of_body);
  sweeps_ = 0;

  // Changes rarely fall at every sweep, so unchecked roll-backs shrink the steps until nothing
  // moves. They stop at a size that is safe anyway.
  accepted_change_ = infinity;
  least_gain_ = uniform.start > 0 ? uniform.safe / uniform.start : 0.8;
  if (rule.order == SweepOrder::jacobi) {
    std::uint32_t most_contacts = 1;
    for (const auto& slot : schedule_.slots())
      most_contacts = std::max(most_contacts, slot.contacts);
    least_gain_ /= most_contacts;
  }
}

template <class Real>
Swept Sweeper<Real>::sweep(Problem& problem, const Pace& pace) {
  Swept swept;
  const Stopwatch stopwatch;
  crew_.run(schedule_.slab_count() / 2, [&] {
    const FlushDenormals flush;
    for (int end = pace.most; swept.count < end;) {
      over_relaxation_ = end - swept.count > closing_sweeps ? pace.over_relaxation : 1;
      const bool guarded = rule_.rollback < 1 && rule_.options.gain > least_gain_;
      const double change =
          std::sqrt(guarded ? sweep_or_roll_back(problem) : sweep_once(problem)) / over_relaxation_;
      ++swept.count;
      if (change < pace.quiet) break;
      if (change < pace.calm && swept.count + closing_sweeps >= pace.least) {
        end = std::min(end, swept.count + closing_sweeps);
        swept.calm = true;
      }
    }
  });
  seconds_ += stopwatch.seconds();
  contacts_.unpack(problem, schedule_);
  joints_.unpack(problem);
  return swept;
}

template <class Real>
double Sweeper<Real>::sweep_or_roll_back(const Problem& problem) {
  accepted_contacts_ = contacts_.iterate();
  accepted_joints_ = joints_.impulses();
  const double change = sweep_once(problem);
  // Steps that overshoot twofold swing between too much impulse and none. The change then never
  // grows, so the paper's test alone would let that go on for ever.
  const bool may_overshoot = rule_.order == SweepOrder::jacobi || rule_.uniform_step;
  const bool comparable = may_overshoot && accepted_change_ < infinity;
  if (change <= accepted_change_ && !(comparable && swings(change))) {
    accepted_change_ = change;
    if (may_overshoot) earlier_slots_ = accepted_contacts_.slots;
    return change;
  }
  std::swap(accepted_contacts_, contacts_.iterate());
  std::swap(accepted_joints_, joints_.impulses());
  rule_.options.gain = std::max(least_gain_, rule_.options.gain * rule_.rollback);
  return infinity;
}

template <class Real>
bool Sweeper<Real>::swings(double change) {
  // A squared speed, like the change. One moment of inertia is enough to give turning a length.
  const auto distance = [](const Slot<Real>& a, const Slot<Real>& b) -> double {
    return norm_squared(a.linear - b.linear) +
           norm_squared(a.angular - b.angular) * (a.inverse_mass / a.inverse_inertia);
  };
  for (std::size_t body = 0; body < schedule_.body_count(); ++body) {
    const Slot<Real>& now = contacts_.iterate().slots[body];
    const double move = distance(now, accepted_contacts_.slots[body]);
    // A body that moves far less than the largest change does not hold the solve up.
    if (move > change / 16 &&
        distance(now, earlier_slots_[body]) < swing_return * swing_return * move)
      return true;
  }
  return false;
}

template <class Real>
double Sweeper<Real>::sweep_once(const Problem& problem) {
  const bool backward = rule_.order == SweepOrder::symmetric && sweeps_ % 2 == 1;
  ++sweeps_;
  const double contact_change = sweep_contacts(backward);
  average_hubs();
  const double joint_change =
      joints_.sweep(problem, std::span<Slot<Real>>(contacts_.iterate().slots), backward);
  spread_hubs();
  return std::max(contact_change, joint_change);
}

template <class Real>
double Sweeper<Real>::sweep_contacts(bool backward) {
  const bool jacobi = rule_.order == SweepOrder::jacobi;
  if (jacobi) frozen_slots_ = contacts_.iterate().slots;
  const auto sweep_group = [&](std::size_t group) -> double {
    SweepTask<Real> task = contacts_.task(group);
    if (task.block_count == 0) return 0;
    task.backward = backward;
    task.options = rule_.options;
    task.options.gain *= over_relaxation_;
    task.frozen_slots = jacobi ? frozen_slots_.data() : nullptr;
    if constexpr (std::is_same_v<Real, float>) {
      return rule_.single_kernel(task);
    } else {
      return rule_.double_kernel(task);
    }
  };
  const std::size_t slabs = schedule_.slab_count();
  if (slabs == 1) return sweep_group(0);

  std::array<double, Crew::most_tasks + 1> changes{};
  for (std::size_t step = 0; step < 3; ++step) {
    const std::size_t phase = backward ? 2 - step : step;
    crew_.for_each(phase == 2 ? 1 : slabs / 2, [&](std::size_t index) {
      const FlushDenormals flush;
      const std::size_t group = phase == 2 ? slabs : 2 * index + phase;
      changes[group] = sweep_group(group);
    });
  }
  return *std::max_element(changes.begin(), changes.end());
}

template <class Real>
void Sweeper<Real>::average_hubs() {
  const std::vector<Schedule::SlotOwner>& owners = schedule_.slots();
  std::vector<Slot<Real>>& slots = contacts_.iterate().slots;
  for (std::size_t share = schedule_.body_count(); share < owners.size(); ++share) {
    slots[owners[share].master].linear = {};
    slots[owners[share].master].angular = {};
  }
  for (std::size_t share = schedule_.body_count(); share < owners.size(); ++share) {
    const std::uint32_t master = owners[share].master;
    const Real weight = 1 / static_cast<Real>(owners[master].shares);
    slots[master].linear += slots[share].linear * weight;
    slots[master].angular += slots[share].angular * weight;
  }
}

template <class Real>
void Sweeper<Real>::spread_hubs() {
  const std::vector<Schedule::SlotOwner>& owners = schedule_.slots();
  std::vector<Slot<Real>>& slots = contacts_.iterate().slots;
  for (std::size_t share = schedule_.body_count(); share < owners.size(); ++share) {
    slots[share].linear = slots[owners[share].master].linear;
    slots[share].angular = slots[owners[share].master].angular;
  }
}

template class Sweeper<float>;
template class Sweeper<double>;

}  // namespace stiction
