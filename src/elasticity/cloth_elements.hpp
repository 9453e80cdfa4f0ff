// The bending of a shell, and the springs of mass-spring cloth.
#pragma once

#include <numbers>

#include "elasticity/element.hpp"

namespace stiction {

/// The angle by which two triangles are folded at their common edge.
template <class T>
struct Fold {
  T angle;
  /// By the edge's two ends, the first triangle's far corner and the second's.
  std::array<Vec3Of<T>, 4> gradient;

  STICTION_INLINE Fold(const Vec3Of<T>& from, const Vec3Of<T>& to, const Vec3Of<T>& own,
                       const Vec3Of<T>& other) {
    const Vec3Of<T> edge = to - from;
    const T length = safe_length(edge);
    const T inverse = 1.0 / length;
    const Vec3Of<T> first = cross(edge, own - from);
    const Vec3Of<T> second = cross(other - from, edge);
    angle = angle_of<T>(dot(cross(second, first), edge) * inverse, dot(first, second));
    gradient[2] = first * (length / (norm_squared(first) + tiny<T>()));
    gradient[3] = second * (length / (norm_squared(second) + tiny<T>()));
    gradient[1] = (gradient[2] * dot(own - from, edge) + gradient[3] * dot(other - from, edge)) *
                  (-inverse * inverse);
    gradient[0] = -(gradient[1] + gradient[2] + gradient[3]);
  }

  /// The angle, give or take a turn, that is closest to `near`.
  [[nodiscard]] STICTION_INLINE T angle_near(const T& near) const {
    const T half_turn = splat<T>(std::numbers::pi);
    const T lower = angle - near > half_turn ? angle - 2.0 * half_turn : angle;
    return near - lower > half_turn ? lower + 2.0 * half_turn : lower;
  }
};

/// A triangle, then the far corner of its neighbour across the edge that faces each of its own.
/// The energy is quadratic in the three folds. Values: that form's matrix by rows, and the folds at
/// rest. Its Hessian is that of Gauss and Newton, which is exact where no moment acts.
struct BendingElement {
  static constexpr std::size_t corners = 6;
  static constexpr std::size_t values = 12;
  static constexpr std::size_t weights = 9;
  static constexpr std::size_t strains = 3;
  template <class T>
  using Input = ElementInput<T, corners>;

  /// The corner that each entry of a fold's gradient belongs to.
  STICTION_INLINE static constexpr std::size_t corner_of(std::size_t edge, std::size_t entry) {
    return entry == 3 ? edge + 3 : (edge + entry + 1) % 3;
  }

  template <class T>
  STICTION_INLINE static Fold<T> fold(const Input<T>& in, std::size_t edge) {
    return {in.x[corner_of(edge, 0)], in.x[corner_of(edge, 1)], in.x[edge], in.x[edge + 3]};
  }

  template <class T>
  STICTION_INLINE static std::array<T, strains> measure(const Input<T>& in, bool near_past) {
    std::array<T, strains> angles{};
#pragma GCC unroll 1
    for (std::size_t edge = 0; edge < 3; ++edge) {
      angles[edge] =
          fold(in, edge).angle_near(near_past ? in.past[edge] : in.values[weights + edge]);
    }
    return angles;
  }

  template <class T>
  STICTION_INLINE static T evaluate(const Input<T>& in, std::array<Vec3Of<T>, corners>& gradient) {
    const std::array<Fold<T>, 3> folds{fold(in, 0), fold(in, 1), fold(in, 2)};
    // Counting from the start of the step keeps the energy smooth where cloth folds flat.
    const Vec3Of<T> angles{folds[0].angle_near(in.past[0]), folds[1].angle_near(in.past[1]),
                           folds[2].angle_near(in.past[2])};
    const Columns<T> form{in.values.vector(0), in.values.vector(3), in.values.vector(6)};
    const Vec3Of<T> bend = angles - in.values.vector(weights);
    const Vec3Of<T> change = angles - in.past.vector(0);
    const Vec3Of<T> elastic = form * bend;
    const Vec3Of<T> viscous = form * change * splat<T>(in.viscosity);
    const Vec3Of<T> moments = elastic + viscous;
    gradient = {};
#pragma GCC unroll 8
    for (std::size_t edge = 0; edge < 3; ++edge) {
#pragma GCC unroll 8
      for (std::size_t entry = 0; entry < 4; ++entry) {
        gradient[corner_of(edge, entry)] +=
            folds[edge].gradient[entry] * moments[static_cast<int>(edge)];
      }
    }
    return 0.5 * (dot(elastic, bend) + dot(viscous, change));
  }

  template <class T>
  STICTION_INLINE static void differentiate(const Input<T>& in, bool /*project*/,
                                            Columns<T>* blocks) {
    std::array<Columns<T>, corners> slopes;  // A column for each fold.
    const std::array<Fold<T>, 3> folds{fold(in, 0), fold(in, 1), fold(in, 2)};
#pragma GCC unroll 8
    for (std::size_t entry = 0; entry < 4; ++entry) {
      slopes[corner_of(0, entry)].x = folds[0].gradient[entry];
      slopes[corner_of(1, entry)].y = folds[1].gradient[entry];
      slopes[corner_of(2, entry)].z = folds[2].gradient[entry];
    }
    const Columns<T> form =
        Columns<T>{in.values.vector(0), in.values.vector(3), in.values.vector(6)} *
        splat<T>(1 + in.viscosity);
#pragma GCC unroll 1
    for (std::size_t a = 0; a < corners; ++a) {
      const Columns<T> left = slopes[a] * form;
#pragma GCC unroll 1
      for (std::size_t b = 0; b <= a; ++b)
        blocks[corner_pair(a, b)] = left * slopes[b].transposed();
    }
  }
};

/// Values: the stiffness and the length at rest.
struct SpringElement {
  static constexpr std::size_t corners = 2;
  static constexpr std::size_t values = 2;
  static constexpr std::size_t weights = 1;
  static constexpr std::size_t strains = 1;
  template <class T>
  using Input = ElementInput<T, corners>;

  template <class T>
  STICTION_INLINE static std::array<T, strains> measure(const Input<T>& in, bool /*near_past*/) {
    return {safe_length(in.x[1] - in.x[0])};
  }

  template <class T>
  STICTION_INLINE static T tension(const Input<T>& in, const T& length) {
    return in.values[0] * (length - in.values[1] + in.viscosity * (length - in.past[0]));
  }

  template <class T>
  STICTION_INLINE static T evaluate(const Input<T>& in, std::array<Vec3Of<T>, corners>& gradient) {
    const Vec3Of<T> along = in.x[1] - in.x[0];
    const T length = safe_length(along);
    gradient[1] = along * (tension(in, length) / length);
    gradient[0] = -gradient[1];
    const T stretch = length - in.values[1];
    const T change = length - in.past[0];
    return 0.5 * in.values[0] * (stretch * stretch + in.viscosity * change * change);
  }

  template <class T>
  STICTION_INLINE static void differentiate(const Input<T>& in, bool project, Columns<T>* blocks) {
    const Vec3Of<T> along = in.x[1] - in.x[0];
    const T length = safe_length(along);
    blocks[0] = axial_hessian<T>(along, length, in.values[0] * (1 + in.viscosity),
                                 tension(in, length), project);
    blocks[1] = blocks[0] * splat<T>(-1);
    blocks[2] = blocks[0];
  }
};

}  // namespace stiction
