// Contacts laid out for SIMD. A block holds one cache line's worth of body pairs that share no
// body. The layout is the same for every SIMD width, and so are the bits of the result.
//
// A sweep works on changes: slots hold each body's change of velocity since the contacts were
// packed, and `bias` the contact's velocity at that moment. Single precision then loses digits
// of the correction only, never of the velocities.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "math/mat3.hpp"
#include "math/vec3.hpp"

namespace stiction {

template <class Real>
constexpr std::size_t lane_count = 64 / sizeof(Real);

template <class Real>
struct alignas(64) Lanes {
  std::array<Real, lane_count<Real>> lane{};
};

template <class Real>
struct alignas(8 * sizeof(Real)) Slot {
  Vec3Of<Real> linear;
  Vec3Of<Real> angular;
  Real inverse_mass = 0;
  Real inverse_inertia = 0;  ///< Grains only.
};

/// Bytes. It is the largest scale that an x86 address can apply to an index for free.
constexpr std::size_t slot_address_unit = 8;

template <class Real>
constexpr std::uint32_t slot_address(std::uint32_t slot) {
  return slot * (sizeof(Slot<Real>) / slot_address_unit);
}

template <class Real>
struct PairBlock {
  std::array<std::uint32_t, lane_count<Real>> a{};  ///< Addresses of slots.
  std::array<std::uint32_t, lane_count<Real>> b{};
  std::uint32_t point = 0;  ///< The first of `point_count` in the arrays that every point has.
  std::uint32_t arm = 0;    ///< The first in `arms`.
  std::uint32_t pair = 0;   ///< Into `radii` for grains, and `inertias` for the rest.
  std::uint8_t point_count = 0;
  std::uint8_t used = 0;  ///< Lanes.

  bool grains = false;
};

template <class Real>
struct PointLanes {
  Vec3Of<Lanes<Real>> normal;
  Vec3Of<Lanes<Real>> bias;
  Lanes<Real> friction;
  Lanes<Real> normal_step;
  Lanes<Real> tangent_step;
};

/// All that spheres need in place of arms and inertias.
template <class Real>
struct RadiusLanes {
  Lanes<Real> a;
  Lanes<Real> b;
};

template <class Real>
struct ArmLanes {
  Vec3Of<Lanes<Real>> a;
  Vec3Of<Lanes<Real>> b;
  Vec3Of<Lanes<Real>> coupling;  ///< The slip that a unit normal impulse causes.
};

template <class Real>
struct InertiaLanes {
  Sym3Of<Lanes<Real>> a;
  Sym3Of<Lanes<Real>> b;
};

template <class Real>
struct RollingLanes {
  Vec3Of<Lanes<Real>> bias;  ///< The relative angular velocity at packing.
  Lanes<Real> friction;
  Lanes<Real> step;
};

template <class Real>
struct EllipsoidLanes {
  Vec3Of<Lanes<Real>> axis;
  Lanes<Real> across;
  Lanes<Real> length;    ///< Brings the spin row to the units, and the step, of the tangent rows.
  Lanes<Real> spinning;  ///< Divided by `length`.
  Sym3Of<Lanes<Real>> sticking_step;  ///< The inverse of the tangent Delassus block.
};

/// Each level adds to the one before.
enum class FrictionLevel { sliding, rolling, ellipsoid };

struct KernelOptions {
  double gain = 1;       ///< Multiplies every step size.
  double blend = 1;      ///< cone: the share of each update that is kept.
  bool exact = true;     ///< cone: with De Saxce's term.
  bool blocked = false;  ///< prox: try `sticking_step` first.
  /// prox: update a pair's points together. Where statics leaves the pressure open, as between two
  /// jaws, taking them in turn loads the first, and an off-centre grip slips too early.
  bool patches = false;
};

/// One run of blocks for a kernel to update.
template <class Real>
struct SweepTask {
  const PairBlock<Real>* blocks = nullptr;
  std::size_t block_count = 0;
  bool backward = false;
  FrictionLevel level = FrictionLevel::sliding;
  KernelOptions options;
  Slot<Real>* slots = nullptr;
  const Slot<Real>* frozen_slots = nullptr;  ///< Jacobi reads these; null for Gauss-Seidel.
  const PointLanes<Real>* points = nullptr;
  const RadiusLanes<Real>* radii = nullptr;
  const ArmLanes<Real>* arms = nullptr;
  const InertiaLanes<Real>* inertias = nullptr;
  const RollingLanes<Real>* rolling = nullptr;
  const EllipsoidLanes<Real>* ellipsoids = nullptr;
  Vec3Of<Lanes<Real>>* impulses = nullptr;
  Vec3Of<Lanes<Real>>* torques = nullptr;
};

/// Returns the largest squared change of an impulse, as a speed.
template <class Real>
using SweepKernel = Real (*)(const SweepTask<Real>&);

}  // namespace stiction
