// The loop that cone and prox share: measure a contact's velocity, let the method's law pick its
// new impulse, and apply the change. For *_simd.cpp files alone.
#pragma once

#include <cstddef>

#include "dynamics/projections.hpp"
#include "dynamics/sweep/lanes.hpp"
#include "dynamics/sweep/pack_access.hpp"

namespace stiction::STICTION_TARGET {

/// What a law sees of a pack of contacts.
template <class T>
struct Point {
  Vec3Of<T> normal;
  Vec3Of<T> velocity;
  Vec3Of<T> impulse;
  T friction;
  T normal_step;
  T tangent_step;
};

/// What a law sees in addition at FrictionLevel::ellipsoid.
template <class T>
struct Ellipsoid {
  Vec3Of<T> axis;
  Vec3Of<T> coefficients;  ///< Along the axis, across it and about the normal.
  Sym3Of<T> sticking_step;
  T gain;
  T spin_velocity;
  T spin_impulse;  ///< The law updates it.
};

/// The Jacobian of a pack of contacts between spheres, or a sphere and something that does not
/// move.
template <class Real>
struct GrainArms {
  using T = Pack<Real>;
  Vec3Of<T> normal;
  T radius_a;
  T radius_b;

  STICTION_INLINE GrainArms(const SweepTask<Real>& task, const PairBlock<Real>& block,
                            std::size_t /*point*/, std::size_t lane)
      : normal(load(task.points[block.point].normal, lane)),
        radius_a(load(task.radii[block.pair].a, lane)),
        radius_b(load(task.radii[block.pair].b, lane)) {}

  static constexpr std::size_t point_count(const PairBlock<Real>& /*block*/) { return 1; }

  [[nodiscard]] STICTION_INLINE Vec3Of<T> velocity(const Side<T>& a, const Side<T>& b) const {
    return a.linear - b.linear + cross(normal, a.angular * radius_a + b.angular * radius_b);
  }
  /// The slip after a change of the normal impulse, which on spheres has no effect.
  [[nodiscard]] STICTION_INLINE Vec3Of<T> slip_after(const Vec3Of<T>& slip,
                                                     const T& /*change*/) const {
    return slip;
  }
  STICTION_INLINE void push(Side<T>& a, Side<T>& b, const Vec3Of<T>& impulse) const {
    const Vec3Of<T> moment = cross(impulse, normal);
    a.angular += moment * (radius_a * a.inverse_inertia);
    b.angular += moment * (radius_b * b.inverse_inertia);
  }
  STICTION_INLINE void twist(Side<T>& a, Side<T>& b, const Vec3Of<T>& torque) const {
    a.angular += torque * a.inverse_inertia;
    b.angular -= torque * b.inverse_inertia;
  }
};

/// The same for any two bodies.
template <class Real>
struct BodyArms {
  using T = Pack<Real>;
  const ArmLanes<Real>& arms;
  const InertiaLanes<Real>& inertias;
  std::size_t lane;

  STICTION_INLINE BodyArms(const SweepTask<Real>& task, const PairBlock<Real>& block,
                           std::size_t point, std::size_t first_lane)
      : arms(task.arms[block.arm + point]), inertias(task.inertias[block.pair]), lane(first_lane) {}

  static constexpr std::size_t point_count(const PairBlock<Real>& block) {
    return block.point_count;
  }

  [[nodiscard]] STICTION_INLINE Vec3Of<T> velocity(const Side<T>& a, const Side<T>& b) const {
    return (a.linear - b.linear) +
           (cross(a.angular, load(arms.a, lane)) - cross(b.angular, load(arms.b, lane)));
  }
  [[nodiscard]] STICTION_INLINE Vec3Of<T> slip_after(const Vec3Of<T>& slip, const T& change) const {
    return slip + load(arms.coupling, lane) * change;
  }
  STICTION_INLINE void push(Side<T>& a, Side<T>& b, const Vec3Of<T>& impulse) const {
    a.angular += load(inertias.a, lane) * cross(load(arms.a, lane), impulse);
    b.angular -= load(inertias.b, lane) * cross(load(arms.b, lane), impulse);
  }
  STICTION_INLINE void twist(Side<T>& a, Side<T>& b, const Vec3Of<T>& torque) const {
    a.angular += load(inertias.a, lane) * torque;
    b.angular -= load(inertias.b, lane) * torque;
  }
};

/// Multiply the step sizes of the normal rows and of the friction rows.
template <class T>
struct Gains {
  T normal;
  T friction;
};

/// Updates every point of one pack of pairs from the velocities that it is shown, which may be the
/// very sides that it changes. Returns the largest squared change of an impulse, as a speed.
template <class Law, FrictionLevel Level, bool Jacobi, class Arms, class Real, class T = Pack<Real>>
STICTION_INLINE T update_points(const SweepTask<Real>& task, const PairBlock<Real>& block,
                                std::size_t lane, const Law& law, const Gains<T>& gains,
                                const Sides<T>& seen, Sides<T>& sides) {
  Side<T>& a = sides.a;
  Side<T>& b = sides.b;
  const Side<T>& seen_a = seen.a;
  const Side<T>& seen_b = seen.b;
  T largest_change{};
  for (std::size_t offset = 0; offset < Arms::point_count(block); ++offset) {
    const std::size_t index = block.point + offset;
    const PointLanes<Real>& lanes = task.points[index];
    const Arms arms(task, block, offset, lane);
    const Point<T> point{load(lanes.normal, lane),
                         arms.velocity(seen_a, seen_b) + load(lanes.bias, lane),
                         load(task.impulses[index], lane),
                         load(lanes.friction, lane),
                         load(lanes.normal_step, lane) * gains.normal,
                         load(lanes.tangent_step, lane) * gains.friction};
    const auto turning = [&]() __attribute__((always_inline)) {
      return seen_a.angular - seen_b.angular + load(task.rolling[index].bias, lane);
    };

    Vec3Of<T> impulse;
    Vec3Of<T> spin;
    if constexpr (Level == FrictionLevel::ellipsoid) {
      const EllipsoidLanes<Real>& shape = task.ellipsoids[index];
      const T length = load(shape.length, lane);
      Ellipsoid<T> ellipsoid{
          load(shape.axis, lane),
          {point.friction, load(shape.across, lane), load(shape.spinning, lane)},
          load(shape.sticking_step, lane),
          gains.friction,
          dot(turning(), point.normal) * length,
          dot(load(task.torques[index], lane), point.normal) / larger(length, tiny<T>())};
      impulse = law.template update<Jacobi>(point, arms, ellipsoid);
      spin = point.normal * (ellipsoid.spin_impulse * length);
    } else {
      impulse = law.template update<Jacobi>(point, arms);
    }
    const Vec3Of<T> change = impulse - point.impulse;
    store(task.impulses[index], lane, impulse);
    a.linear += change * a.inverse_mass;
    b.linear -= change * b.inverse_mass;
    arms.push(a, b, change);
    const T mobility = a.inverse_mass + b.inverse_mass;
    largest_change = larger(largest_change, norm_squared(change) * (mobility * mobility));

    if constexpr (Level != FrictionLevel::sliding) {
      const RollingLanes<Real>& rolling = task.rolling[index];
      const Vec3Of<T> before = load(task.torques[index], lane);
      const Vec3Of<T> trial = before - turning() * (load(rolling.step, lane) * gains.friction);
      const T limit = load(rolling.friction, lane) * larger(dot(impulse, point.normal), T{});
      const Vec3Of<T> torque = project_on_ball(tangential(trial, point.normal), limit) + spin;
      store(task.torques[index], lane, torque);
      arms.twist(a, b, torque - before);
    }
  }
  return largest_change;
}

template <class Law, FrictionLevel Level, bool Jacobi, class Arms, class Real, class T = Pack<Real>>
STICTION_INLINE T update_pack(const SweepTask<Real>& task, const PairBlock<Real>& block,
                              std::size_t lane, const Law& law, const T& gain) {
  Sides<T> sides = gather(task.slots, block, lane);
  T change{};
  if constexpr (Jacobi) {
    change = update_points<Law, Level, true, Arms>(task, block, lane, law, {gain, gain},
                                                   gather(task.frozen_slots, block, lane), sides);
  } else if (Law::has_patches && Arms::point_count(block) > 1 && task.options.patches) {
    // The normal rows of all points at once, and then their friction rows.
#pragma GCC unroll 1
    for (const Gains<T>& gains : {Gains<T>{gain, {}}, Gains<T>{{}, gain}}) {
      change = larger(change, update_points<Law, Level, true, Arms>(task, block, lane, law, gains,
                                                                    Sides<T>(sides), sides));
    }
  } else {
    change =
        update_points<Law, Level, false, Arms>(task, block, lane, law, {gain, gain}, sides, sides);
  }
  scatter(task.slots, &block.a[lane], sides.a);
  scatter(task.slots, &block.b[lane], sides.b);
  return change;
}

/// Asks for a later block's lanes, which in a large scene come from main memory.
template <class Real>
STICTION_INLINE void prefetch(const SweepTask<Real>& task, const PairBlock<Real>& block) {
  const auto fetch = [](const auto& lanes) __attribute__((always_inline)) {
#pragma GCC unroll 16
    for (std::size_t byte = 0; byte < sizeof lanes; byte += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(&lanes) + byte, 0, 2);
  };
  fetch(task.points[block.point]);
  fetch(task.impulses[block.point]);
  if (block.grains) fetch(task.radii[block.pair]);
}

template <class Law, FrictionLevel Level, bool Jacobi, class Real>
Real update_blocks(const SweepTask<Real>& shared_task) {
  using T = Pack<Real>;
  // A private copy, which the stores to slots cannot alias.
  const SweepTask<Real> task = shared_task;
  const Law law(task.options);
  const T gain = splat<T>(task.options.gain);
  const auto block_at = [&](std::size_t step) __attribute__((always_inline)) {
    return &task.blocks[task.backward ? task.block_count - 1 - step : step];
  };
  constexpr std::size_t prefetch_distance = 8;
  T largest_change{};
  for (std::size_t step = 0; step < task.block_count; ++step) {
    if (step + prefetch_distance < task.block_count)
      prefetch(task, *block_at(step + prefetch_distance));
    const PairBlock<Real>& block = *block_at(step);
    for (std::size_t lane = 0; lane < block.used; lane += pack_width<Real>) {
      const T change =
          block.grains
              ? update_pack<Law, Level, Jacobi, GrainArms<Real>>(task, block, lane, law, gain)
              : update_pack<Law, Level, Jacobi, BodyArms<Real>>(task, block, lane, law, gain);
      largest_change = larger(largest_change, change);
    }
  }
  return largest_lane(largest_change);
}

template <class Law, FrictionLevel Level, class Real>
Real update_blocks(const SweepTask<Real>& task) {
  return task.frozen_slots != nullptr ? update_blocks<Law, Level, true>(task)
                                      : update_blocks<Law, Level, false>(task);
}

}  // namespace stiction::STICTION_TARGET
