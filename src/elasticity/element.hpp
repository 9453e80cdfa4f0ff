// What every kind of element reads and writes, for a scalar or a SIMD pack.
//
// A kind has these counts:
//   corners   its vertices
//   values    its constants. The first `weights` of them scale its energy
//   strains   the measures of its shape that damping compares with those at the start of the step
// and the functions `measure`, `evaluate` and `differentiate`. The last may leave out the blocks
// of a corner with itself unless `diagonal` is set: translation costs no energy, so they follow.
#pragma once

#include <array>
#include <cstddef>

#include "elasticity/law.hpp"
#include "math/svd.hpp"

namespace stiction {

/// Elements are stored in blocks of this many, whatever the width of a pack.
constexpr std::size_t element_lanes = 8;

/// Where an element's entry of one row lies, among blocks of `rows` rows.
[[nodiscard]] constexpr std::size_t lane_entry(std::size_t element, std::size_t rows,
                                               std::size_t row) {
  return (element / element_lanes * rows + row) * element_lanes + element % element_lanes;
}

/// Reads the same lanes from consecutive rows of a block.
template <class T>
struct LaneRows {
  const double* first = nullptr;

  STICTION_INLINE T operator[](std::size_t row) const {
    T value;
    __builtin_memcpy(&value, first + row * element_lanes, sizeof value);
    return value;
  }
  [[nodiscard]] STICTION_INLINE Vec3Of<T> vector(std::size_t row) const {
    return {(*this)[row], (*this)[row + 1], (*this)[row + 2]};
  }
};

template <class T, std::size_t Corners>
struct ElementInput {
  const LawView& law;
  double viscosity;  ///< The damping time over the step.
  std::array<Vec3Of<T>, Corners> x;
  LaneRows<T> values;
  LaneRows<T> past;  ///< The strains that have no viscous stress.
};

/// The place of the Hessian's block for corners a and b, where b <= a.
[[nodiscard]] constexpr std::size_t corner_pair(std::size_t a, std::size_t b) {
  return a * (a + 1) / 2 + b;
}

/// The place of the same block among those of different corners, where b < a.
[[nodiscard]] constexpr std::size_t corner_link(std::size_t a, std::size_t b) {
  return corner_pair(a, b) - a;
}

/// The second derivative of an energy of the length of `along`.
template <class T>
STICTION_INLINE Columns<T> axial_hessian(const Vec3Of<T>& along, const T& length,
                                         const T& stiffness, const T& tension, bool project) {
  const T across = project ? larger<T>(tension / length, T{}) : tension / length;
  return Columns<T>::identity(across) +
         Columns<T>::outer(along, along) * ((stiffness - across) / (length * length));
}

template <class T>
STICTION_INLINE T safe_length(const Vec3Of<T>& a) {
  return square_root<T>(norm_squared(a) + tiny<T>());
}

}  // namespace stiction
