#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"
#include "dynamics/sweep/lanes.hpp"
#include "dynamics/sweep/rule.hpp"
#include "dynamics/sweep/schedule.hpp"

namespace stiction {

/// A schedule's contacts, copied into lanes.
template <class Real>
class PackedContacts {
 public:
  /// All that a sweep changes.
  struct Iterate {
    std::vector<Slot<Real>> slots;
    std::vector<Vec3Of<Lanes<Real>>> impulses;
    std::vector<Vec3Of<Lanes<Real>>> torques;
  };

  /// Starts from the problem's impulses and velocities. A `uniform_step` above zero replaces the
  /// rule's step sizes.
  void pack(const Problem& problem, const Schedule& schedule, const SweepRule& rule,
            double uniform_step);
  /// Writes the impulses back.
  void unpack(Problem& problem, const Schedule& schedule) const;

  [[nodiscard]] SweepTask<Real> task(std::size_t group);
  [[nodiscard]] Iterate& iterate() { return iterate_; }

 private:
  struct Inputs {
    const Problem& problem;
    const Schedule& schedule;
    const SweepRule& rule;
    double uniform_step;
  };

  void lay_out_blocks(const Schedule& schedule);
  void fill_slots(const Inputs& inputs, std::size_t spare_slots);
  void fill_block(const Inputs& inputs, PairBlock<Real>& block,
                  std::span<const Schedule::Unit> units, std::uint32_t spare_slot);
  void clear_block(const PairBlock<Real>& block);
  void fill_grain(const Inputs& inputs, const PairBlock<Real>& block, std::size_t lane,
                  const Schedule::Unit& unit);
  void fill_bodies(const Inputs& inputs, const PairBlock<Real>& block, std::size_t lane,
                   const Schedule::Unit& unit);
  void fill_point(const Inputs& inputs, std::size_t point, std::size_t lane,
                  const Schedule::Unit& unit, std::uint32_t contact,
                  const ContactMobility& delassus);
  void fill_turning(const Inputs& inputs, std::size_t point, std::size_t lane,
                    const Schedule::Unit& unit, std::uint32_t contact);

  FrictionLevel level_ = FrictionLevel::sliding;
  Iterate iterate_;
  std::vector<PairBlock<Real>> blocks_;
  std::vector<std::uint32_t> group_starts_;
  std::vector<PointLanes<Real>> points_;
  std::vector<RadiusLanes<Real>> radii_;
  std::vector<ArmLanes<Real>> arms_;
  std::vector<InertiaLanes<Real>> inertias_;
  std::vector<RollingLanes<Real>> rolling_;
  std::vector<EllipsoidLanes<Real>> ellipsoids_;
};

}  // namespace stiction
