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

/// Updates every point of one pack of pairs, in turn or, as `Jacobi`, all from the frozen
/// velocities. Returns the largest squared change of an impulse, as a speed.
template <class Law, FrictionLevel Level, bool Jacobi, class Arms, class Real>
STICTION_INLINE Pack<Real> update_pack(const SweepTask<Real>& task, const PairBlock<Real>& block,
                                       std::size_t lane, const Law& law,
                                       const Gains<Pack<Real>>& gains) {
  using T = Pack<Real>;
  Side<T> a = gather(task.slots, &block.a[lane]);
  Side<T> b = gather(task.slots, &block.b[lane]);
  const Side<T> frozen_a = Jacobi ? gather(task.frozen_slots, &block.a[lane]) : a;
  const Side<T> frozen_b = Jacobi ? gather(task.frozen_slots, &block.b[lane]) : b;
  const Side<T>& seen_a = Jacobi ? frozen_a : a;
  const Side<T>& seen_b = Jacobi ? frozen_b : b;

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
  scatter(task.slots, &block.a[lane], a);
  scatter(task.slots, &block.b[lane], b);
  return largest_change;
}

/// Updates the normal rows of all points of a pair at once, and then their friction rows.
template <class Law, FrictionLevel Level, class Real>
Pack<Real> update_patches(SweepTask<Real> task, const PairBlock<Real>& block, std::size_t lane,
                          const Law& law, const Pack<Real>& gain) {
  task.frozen_slots = task.slots;
  Pack<Real> largest_change{};
#pragma GCC unroll 1
  for (const Gains<Pack<Real>>& gains :
       {Gains<Pack<Real>>{gain, {}}, Gains<Pack<Real>>{{}, gain}}) {
    largest_change = larger(largest_change, update_pack<Law, Level, true, BodyArms<Real>>(
                                                task, block, lane, law, gains));
  }
  return largest_change;
}

template <class Law, FrictionLevel Level, bool Jacobi, class Real>
Real update_blocks(const SweepTask<Real>& shared_task) {
  // A private copy, which the stores to slots cannot alias.
  const SweepTask<Real> task = shared_task;
  const Law law(task.options);
  const auto gain = splat<Pack<Real>>(task.options.gain);
  Pack<Real> largest_change{};
  for (std::size_t step = 0; step < task.block_count; ++step) {
    const PairBlock<Real>& block = task.blocks[task.backward ? task.block_count - 1 - step : step];
    for (std::size_t lane = 0; lane < block.used; lane += pack_width<Real>) {
      if constexpr (Law::has_patches && !Jacobi) {
        if (task.options.patches && block.point_count > 1) {
          largest_change =
              larger(largest_change, update_patches<Law, Level>(task, block, lane, law, gain));
          continue;
        }
      }
      const Pack<Real> change = block.grains ? update_pack<Law, Level, Jacobi, GrainArms<Real>>(
                                                   task, block, lane, law, {gain, gain})
                                             : update_pack<Law, Level, Jacobi, BodyArms<Real>>(
                                                   task, block, lane, law, {gain, gain});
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
