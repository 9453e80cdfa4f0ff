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

/// An inner edge of a shell, with the corners of a Fold. Its moment depends on all the folds, so
/// the body works that out, and counts the energy. Values: a stiffness that stands in for that
/// coupling in the Hessian, the moment, and the fold at rest.
struct BendingElement {
  static constexpr std::size_t corners = 4;
  static constexpr std::size_t values = 3;
  static constexpr std::size_t weights = 2;
  static constexpr std::size_t strains = 1;
  static constexpr std::size_t moment = 1;
  static constexpr std::size_t at_rest = 2;
  template <class T>
  using Input = ElementInput<T, corners>;

  template <class T>
  STICTION_INLINE static Fold<T> fold(const Input<T>& in) {
    return {in.x[0], in.x[1], in.x[2], in.x[3]};
  }

  /// Counting from the start of the step keeps the energy smooth where cloth folds flat.
  template <class T>
  STICTION_INLINE static std::array<T, strains> measure(const Input<T>& in, bool near_past) {
    return {fold(in).angle_near(near_past ? in.past[0] : in.values[at_rest])};
  }

  template <class T>
  STICTION_INLINE static T evaluate(const Input<T>& in, std::array<Vec3Of<T>, corners>& gradient) {
    const Fold<T> here = fold(in);
    for (std::size_t a = 0; a < corners; ++a) gradient[a] = here.gradient[a] * in.values[moment];
    return T{};
  }

  template <class T>
  STICTION_INLINE static void differentiate(const Input<T>& in, bool /*project*/, bool diagonal,
                                            Columns<T>* blocks) {
    const Fold<T> here = fold(in);
    for (std::size_t a = 0; a < corners; ++a) {
      const Vec3Of<T> left = here.gradient[a] * (in.values[0] * (1 + in.viscosity));
      for (std::size_t b = 0; b < a + static_cast<std::size_t>(diagonal); ++b) {
        blocks[corner_pair(a, b)] = Columns<T>::outer(left, here.gradient[b]);
      }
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
  STICTION_INLINE static void differentiate(const Input<T>& in, bool project, bool /*diagonal*/,
                                            Columns<T>* blocks) {
    const Vec3Of<T> along = in.x[1] - in.x[0];
    const T length = safe_length(along);
    blocks[0] = axial_hessian<T>(along, length, in.values[0] * (1 + in.viscosity),
                                 tension(in, length), project);
    blocks[1] = blocks[0] * splat<T>(-1);
    blocks[2] = blocks[0];
  }
};

}  // namespace stiction
