#include "dynamics/sweep/packed_contacts.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/delassus.hpp"
#include "dynamics/friction_frame.hpp"
#include "dynamics/residual.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"

namespace stiction {
namespace {

// Unused lanes and bodies that do not move point at a slot that stays zero. Each group has a few,
// so that one block need not wait for the store of the one before.
constexpr std::size_t spare_slots_per_group = 8;

template <class Real>
void put(Lanes<Real>& lanes, std::size_t lane, double value) {
  lanes.lane[lane] = static_cast<Real>(value);
}

template <class Real>
void put(Vec3Of<Lanes<Real>>& lanes, std::size_t lane, const Vec3& value) {
  put(lanes.x, lane, value.x);
  put(lanes.y, lane, value.y);
  put(lanes.z, lane, value.z);
}

template <class Real>
void put(Sym3Of<Lanes<Real>>& lanes, std::size_t lane, const Sym3& value, double scale) {
  put(lanes.xx, lane, value.xx * scale);
  put(lanes.yy, lane, value.yy * scale);
  put(lanes.zz, lane, value.zz * scale);
  put(lanes.xy, lane, value.xy * scale);
  put(lanes.xz, lane, value.xz * scale);
  put(lanes.yz, lane, value.yz * scale);
}

template <class Real>
Vec3 get(const Vec3Of<Lanes<Real>>& lanes, std::size_t lane) {
  return {lanes.x.lane[lane], lanes.y.lane[lane], lanes.z.lane[lane]};
}

/// How many times its body's inverse mass a slot has.
double lightness(const Schedule& schedule, std::uint32_t slot) {
  if (slot == Schedule::no_slot || slot < schedule.body_count()) return 1;
  return schedule.slots()[schedule.slots()[slot].master].shares;
}

/// The same, as step sizes must see it.
double step_lightness(const Schedule& schedule, const SweepRule& rule, std::uint32_t slot) {
  if (slot == Schedule::no_slot || !rule.share_mass) return lightness(schedule, slot);
  return schedule.slots()[schedule.slots()[slot].master].contacts;
}

/// Points that move together may all push the same way, and a sweep diverges past twice the step.
double patch_share(const SweepRule& rule, const Schedule::Unit& unit) {
  return rule.options.patches ? std::min(1.0, 1.5 / unit.count) : 1;
}

FrictionLevel friction_level(const Problem& problem, const SweepRule& rule) {
  FrictionLevel level = rule.options.blocked ? FrictionLevel::ellipsoid : FrictionLevel::sliding;
  for (const ContactLaw& law : problem.laws) {
    if (law.rolling > 0) level = std::max(level, FrictionLevel::rolling);
    if (law.needs_ellipsoid()) level = FrictionLevel::ellipsoid;
  }
  return level;
}

/// Colours visit the problem out of order, so each block asks for what the next will read.
/// Unless inlined, a function that only prefetches is dropped as having no effect.
STICTION_INLINE void prefetch_sources(const Problem& problem, const Schedule& schedule,
                                      std::span<const Schedule::Unit> units, std::size_t count) {
  const auto fetch = [](const auto& item) __attribute__((always_inline)) {
    __builtin_prefetch(&item);
    __builtin_prefetch(reinterpret_cast<const char*>(&item) + sizeof item / 2);
    __builtin_prefetch(reinterpret_cast<const char*>(&item + 1) - 1);
  };
  for (const Schedule::Unit& unit : units.first(std::min(count, units.size()))) {
    __builtin_prefetch(&problem.pairs[unit.pair]);
    fetch(problem.contacts[unit.first]);
    for (const std::uint32_t slot : {unit.a, unit.b}) {
      if (slot == Schedule::no_slot) continue;
      fetch(problem.bodies[schedule.slots()[slot].body]);
      fetch(problem.velocities[schedule.slots()[slot].body]);
    }
  }
}

template <class Work>
void for_each_group(const Schedule& schedule, const Work& work) {
  for_each_task(schedule.slab_count() == 1 ? 1 : schedule.slab_count() + 1, work);
}

}  // namespace

template <class Real>
void PackedContacts<Real>::pack(const Problem& problem, const Schedule& schedule,
                                const SweepRule& rule, double uniform_step) {
  const Inputs inputs{problem, schedule, rule, uniform_step};
  level_ = friction_level(problem, rule);
  lay_out_blocks(schedule);
  fill_slots(inputs, (schedule.slab_count() + 1) * spare_slots_per_group);
  for_each_group(schedule, [&](std::size_t group) {
    std::span<const Schedule::Unit> units = schedule.units(group);
    for (std::size_t index = group_starts_[group]; index < group_starts_[group + 1]; ++index) {
      const std::size_t spare =
          schedule.slots().size() + group * spare_slots_per_group + index % spare_slots_per_group;
      PairBlock<Real>& block = blocks_[index];
      prefetch_sources(problem, schedule, units.subspan(block.used), lane_count<Real>);
      fill_block(inputs, block, units.first(block.used), static_cast<std::uint32_t>(spare));
      units = units.subspan(block.used);
    }
  });
}

template <class Real>
void PackedContacts<Real>::lay_out_blocks(const Schedule& schedule) {
  blocks_.clear();
  group_starts_.assign(1, 0);
  std::uint32_t points = 0;
  std::uint32_t arms = 0;
  std::uint32_t radii = 0;
  std::uint32_t inertias = 0;
  for (std::size_t group = 0; group <= schedule.slab_count(); ++group) {
    for (std::span<const Schedule::Unit> units = schedule.units(group); !units.empty();) {
      const Schedule::Unit& first = units.front();
      std::size_t used = std::min(lane_count<Real>, units.size());
      while (units[used - 1].colour != first.colour || units[used - 1].grains != first.grains)
        --used;
      blocks_.push_back({{},
                         {},
                         points,
                         arms,
                         first.grains ? radii++ : inertias++,
                         first.count,
                         static_cast<std::uint8_t>(used),
                         first.grains});
      points += first.count;
      arms += first.grains ? 0 : first.count;
      units = units.subspan(used);
    }
    group_starts_.push_back(static_cast<std::uint32_t>(blocks_.size()));
  }
  resize_with_room(points_, points);
  resize_with_room(iterate_.impulses, points);
  resize_with_room(arms_, arms);
  resize_with_room(radii_, radii);
  resize_with_room(inertias_, inertias);
  resize_with_room(rolling_, level_ >= FrictionLevel::rolling ? points : 0);
  resize_with_room(iterate_.torques, rolling_.size());
  resize_with_room(ellipsoids_, level_ == FrictionLevel::ellipsoid ? points : 0);
}

template <class Real>
void PackedContacts<Real>::fill_slots(const Inputs& inputs, std::size_t spare_slots) {
  const std::vector<Schedule::SlotOwner>& owners = inputs.schedule.slots();
  resize_with_room(iterate_.slots, owners.size() + spare_slots);
  for_each_index(iterate_.slots.size(), [&](std::size_t index) {
    Slot<Real>& slot = iterate_.slots[index];
    slot = {};
    if (index >= owners.size()) return;
    const ProblemBody& body = inputs.problem.bodies[owners[index].body];
    const double scale = lightness(inputs.schedule, static_cast<std::uint32_t>(index));
    slot.inverse_mass = static_cast<Real>(body.inverse_mass * scale);
    slot.inverse_inertia = static_cast<Real>(body.inverse_inertia.xx * scale);
  });
}

template <class Real>
void PackedContacts<Real>::fill_block(const Inputs& inputs, PairBlock<Real>& block,
                                      std::span<const Schedule::Unit> units,
                                      std::uint32_t spare_slot) {
  if (units.size() < lane_count<Real> || units.back().count < block.point_count) clear_block(block);
  block.a.fill(slot_address<Real>(spare_slot));
  block.b.fill(slot_address<Real>(spare_slot));
  for (std::size_t lane = 0; lane < units.size(); ++lane) {
    const Schedule::Unit& unit = units[lane];
    if (unit.a != Schedule::no_slot) block.a[lane] = slot_address<Real>(unit.a);
    if (unit.b != Schedule::no_slot) block.b[lane] = slot_address<Real>(unit.b);
    if (block.grains) {
      fill_grain(inputs, block, lane, unit);
    } else {
      fill_bodies(inputs, block, lane, unit);
    }
    if (level_ == FrictionLevel::sliding) continue;
    for (std::uint32_t offset = 0; offset < unit.count; ++offset) {
      fill_turning(inputs, block.point + offset, lane, unit, unit.first + offset);
    }
  }
}

/// A lane of zeros changes nothing.
template <class Real>
void PackedContacts<Real>::clear_block(const PairBlock<Real>& block) {
  const auto clear = [&](auto& lanes, std::size_t first, std::size_t count) {
    if (!lanes.empty())
      std::fill_n(lanes.data() + first, count, std::decay_t<decltype(lanes[0])>{});
  };
  clear(points_, block.point, block.point_count);
  clear(iterate_.impulses, block.point, block.point_count);
  clear(iterate_.torques, block.point, block.point_count);
  clear(rolling_, block.point, block.point_count);
  clear(ellipsoids_, block.point, block.point_count);
  if (block.grains) {
    clear(radii_, block.pair, 1);
  } else {
    clear(arms_, block.arm, block.point_count);
    clear(inertias_, block.pair, 1);
  }
}

template <class Real>
STICTION_INLINE void PackedContacts<Real>::fill_grain(const Inputs& inputs,
                                                      const PairBlock<Real>& block,
                                                      std::size_t lane,
                                                      const Schedule::Unit& unit) {
  const ContactPair& pair = inputs.problem.pairs[unit.pair];
  const Contact& contact = inputs.problem.contacts[unit.first];
  const ProblemBody& a = inputs.problem.bodies[pair.a];
  const ProblemBody& b = inputs.problem.bodies[pair.b];
  const double radius_a = -dot(contact.arm_a, contact.normal);
  const double radius_b = dot(contact.arm_b, contact.normal);
  put(radii_[block.pair].a, lane, radius_a);
  put(radii_[block.pair].b, lane, radius_b);

  const double scale_a = step_lightness(inputs.schedule, inputs.rule, unit.a);
  const double scale_b = step_lightness(inputs.schedule, inputs.rule, unit.b);
  const double normal = a.inverse_mass * scale_a + b.inverse_mass * scale_b;
  const double tangent = normal + radius_a * radius_a * a.inverse_inertia.xx * scale_a +
                         radius_b * radius_b * b.inverse_inertia.xx * scale_b;
  fill_point(inputs, block.point, lane, unit, unit.first,
             {normal, tangent, 0, normal + 2 * tangent});
}

template <class Real>
void PackedContacts<Real>::fill_bodies(const Inputs& inputs, const PairBlock<Real>& block,
                                       std::size_t lane, const Schedule::Unit& unit) {
  const ContactPair& pair = inputs.problem.pairs[unit.pair];
  const ProblemBody& a = inputs.problem.bodies[pair.a];
  const ProblemBody& b = inputs.problem.bodies[pair.b];
  put(inertias_[block.pair].a, lane, a.inverse_inertia, lightness(inputs.schedule, unit.a));
  put(inertias_[block.pair].b, lane, b.inverse_inertia, lightness(inputs.schedule, unit.b));

  const double scale_a = step_lightness(inputs.schedule, inputs.rule, unit.a);
  const double scale_b = step_lightness(inputs.schedule, inputs.rule, unit.b);
  for (std::uint32_t offset = 0; offset < unit.count; ++offset) {
    const Contact& contact = inputs.problem.contacts[unit.first + offset];
    const Mat3 delassus =
        delassus_block(a, contact.arm_a) * scale_a + delassus_block(b, contact.arm_b) * scale_b;
    ArmLanes<Real>& arms = arms_[block.arm + offset];
    put(arms.a, lane, contact.arm_a);
    put(arms.b, lane, contact.arm_b);
    put(arms.coupling, lane, tangential(delassus * contact.normal, contact.normal));
    fill_point(inputs, block.point + offset, lane, unit, unit.first + offset,
               summarise(delassus, contact.normal));
  }
}

template <class Real>
STICTION_INLINE void PackedContacts<Real>::fill_point(const Inputs& inputs, std::size_t point,
                                                      std::size_t lane, const Schedule::Unit& unit,
                                                      std::uint32_t contact,
                                                      const ContactMobility& delassus) {
  const Problem& problem = inputs.problem;
  const ContactPair& pair = problem.pairs[unit.pair];
  const Contact& source = problem.contacts[contact];
  const StepSizes steps = inputs.uniform_step > 0
                              ? StepSizes{inputs.uniform_step, inputs.uniform_step}
                              : inputs.rule.steps(delassus);
  PointLanes<Real>& lanes = points_[point];
  put(lanes.normal, lane, source.normal);
  put(lanes.bias, lane,
      contact_velocity(source, problem.velocities[pair.a], problem.velocities[pair.b]));
  put(lanes.friction, lane, problem.laws[pair.law].friction);
  const double share = patch_share(inputs.rule, unit);
  put(lanes.normal_step, lane, steps.normal * share);
  put(lanes.tangent_step, lane, steps.tangent * share);
  put(iterate_.impulses[point], lane, source.impulse);
}

template <class Real>
void PackedContacts<Real>::fill_turning(const Inputs& inputs, std::size_t point, std::size_t lane,
                                        const Schedule::Unit& unit, std::uint32_t contact) {
  const Problem& problem = inputs.problem;
  const ContactPair& pair = problem.pairs[unit.pair];
  const ContactLaw& law = problem.laws[pair.law];
  const Contact& source = problem.contacts[contact];
  const ProblemBody& a = problem.bodies[pair.a];
  const ProblemBody& b = problem.bodies[pair.b];
  const double scale_a = step_lightness(inputs.schedule, inputs.rule, unit.a);
  const double scale_b = step_lightness(inputs.schedule, inputs.rule, unit.b);
  const ContactMobility turning = summarise(
      to_mat3(a.inverse_inertia) * scale_a + to_mat3(b.inverse_inertia) * scale_b, source.normal);
  // Rolling rows that move at once with the sliding rows take a part of their step.
  const double share = inputs.rule.order == SweepOrder::jacobi ? 0.5
                       : inputs.rule.options.patches && !unit.grains
                           ? 0.3 * patch_share(inputs.rule, unit)
                           : 1;
  put(rolling_[point].bias, lane,
      problem.velocities[pair.a].angular - problem.velocities[pair.b].angular);
  put(rolling_[point].friction, lane, law.rolling);
  put(rolling_[point].step, lane, share / turning.tangent);
  put(iterate_.torques[point], lane, problem.torques.empty() ? Vec3{} : problem.torques[contact]);
  if (level_ != FrictionLevel::ellipsoid) return;

  const Mat3 delassus =
      delassus_block(a, source.arm_a) * scale_a + delassus_block(b, source.arm_b) * scale_b;
  // Off a sphere's axis spin and slip are coupled, so the spin row takes half a step.
  const double length = std::sqrt((unit.grains ? 1 : 0.5) *
                                  summarise(delassus, source.normal).tangent / turning.normal);
  const FrictionFrame frame = friction_frame(problem, pair, source.normal);
  EllipsoidLanes<Real>& lanes = ellipsoids_[point];
  put(points_[point].friction, lane, frame.along);
  put(lanes.axis, lane, frame.axis);
  put(lanes.across, lane, frame.across);
  put(lanes.length, lane, length);
  put(lanes.spinning, lane, law.spinning / length);
  put(lanes.sticking_step, lane, to_sym3(tangent_inverse(delassus, source.normal)),
      patch_share(inputs.rule, unit));
}

template <class Real>
void PackedContacts<Real>::unpack(Problem& problem, const Schedule& schedule) const {
  const bool torques = !problem.torques.empty() && !iterate_.torques.empty();
  for_each_group(schedule, [&](std::size_t group) {
    const std::span<const Schedule::Unit> units = schedule.units(group);
    const Schedule::Unit* unit = units.data();
    for (std::size_t index = group_starts_[group]; index < group_starts_[group + 1]; ++index) {
      const PairBlock<Real>& block = blocks_[index];
      for (std::size_t lane = 0; lane < block.used; ++lane, ++unit) {
        if (units.data() + units.size() - unit > std::ptrdiff_t{prefetch_lead})
          __builtin_prefetch(&problem.contacts[unit[prefetch_lead].first].impulse, 1);
        for (std::uint32_t offset = 0; offset < unit->count; ++offset) {
          const std::uint32_t contact = unit->first + offset;
          problem.contacts[contact].impulse = get(iterate_.impulses[block.point + offset], lane);
          if (torques) problem.torques[contact] = get(iterate_.torques[block.point + offset], lane);
        }
      }
    }
  });
}

template <class Real>
SweepTask<Real> PackedContacts<Real>::task(std::size_t group) {
  return {.blocks = blocks_.data() + group_starts_[group],
          .block_count = group_starts_[group + 1] - group_starts_[group],
          .level = level_,
          .slots = iterate_.slots.data(),
          .points = points_.data(),
          .radii = radii_.data(),
          .arms = arms_.data(),
          .inertias = inertias_.data(),
          .rolling = rolling_.data(),
          .ellipsoids = ellipsoids_.data(),
          .impulses = iterate_.impulses.data(),
          .torques = iterate_.torques.data()};
}

template class PackedContacts<float>;
template class PackedContacts<double>;

}  // namespace stiction
