// Projected sweeps over the contacts and joints of some islands, in linear time and memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"
#include "dynamics/sweep/packed_contacts.hpp"
#include "dynamics/sweep/packed_joints.hpp"
#include "dynamics/sweep/rule.hpp"
#include "dynamics/sweep/schedule.hpp"
#include "exec/crew.hpp"

namespace stiction {

/// How a run of sweeps goes. A sweep's change is the largest that it makes to a contact's speed.
struct Pace {
  int most = 0;
  double quiet = 0;  ///< m/s: a smaller change ends the run at once.
  int least = 0;
  double calm = 0;  ///< m/s: a smaller change is good enough, in a run of `least` sweeps or more.
  /// Multiplies the step sizes in all but the last few sweeps, which damp what it stirs up.
  double over_relaxation = 1;
};

struct Swept {
  int count = 0;
  bool calm = false;
};

template <class Real>
class Sweeper {
 public:
  /// Starts from the problem's impulses, whose velocities must be up to date. `slot_of_body` is
  /// scratch memory with an entry for each body, which sweepers of other islands may share.
  void load(const Problem& problem, std::span<const Island> islands, const SweepRule& rule,
            std::span<std::uint32_t> slot_of_body);

  /// Sweeps on, and writes the impulses to the problem.
  Swept sweep(Problem& problem, const Pace& pace);

  /// Gives back the memory of the last `load`.
  void release() {
    schedule_ = {};
    contacts_ = {};
    accepted_contacts_ = {};
    earlier_slots_ = std::vector<Slot<Real>>();
  }

  /// The time spent in sweeps so far, without packing.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  /// Each returns the largest squared change of an impulse, as a speed.
  double sweep_once(const Problem& problem);
  double sweep_contacts(bool backward);
  double sweep_or_roll_back(const Problem& problem);
  /// Whether the sweep just made took a body back to its velocity of two sweeps ago.
  bool swings(double change);
  void average_hubs();
  void spread_hubs();

  SweepRule rule_;
  Schedule schedule_;
  PackedContacts<Real> contacts_;
  PackedJoints joints_;
  Crew crew_;
  std::vector<Slot<Real>> frozen_slots_;
  double over_relaxation_ = 1;  ///< Of the present sweep.
  int sweeps_ = 0;
  double seconds_ = 0;

  double least_gain_ = 1;
  double accepted_change_ = 0;
  typename PackedContacts<Real>::Iterate accepted_contacts_;
  std::vector<double> accepted_joints_;
  std::vector<Slot<Real>> earlier_slots_;  ///< From before the last sweep that was kept.
};

}  // namespace stiction
