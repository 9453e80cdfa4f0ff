// Elements of constant strain: the tetrahedron, and the triangle of a membrane.
#pragma once

#include <limits>

#include "elasticity/densities.hpp"
#include "elasticity/element.hpp"
#include "math/rolled.hpp"

namespace stiction {

/// A symmetric matrix, with its negative eigenvalues raised to zero. Most have none, and a pack of
/// such skips the decomposition.
template <class T>
STICTION_INLINE Columns<T> positive_part(const Columns<T>& a) {
  const Vec3Of<T> minors = cross(a.x, a.y);
  const auto positive = (a.x.x > T{}) & (minors.z > T{}) & (dot(minors, a.z) >= T{});
  if (largest_lane<T>(positive ? T{} : splat<T>(1)) == 0) return a;
  const Columns<T> raised = with_eigenvalues_above(a, T{});
  return {select(positive, a.x, raised.x), select(positive, a.y, raised.y),
          select(positive, a.z, raised.z)};
}

/// The Hessian of an isotropic density, in the frames of the decomposition. Stretches couple in a
/// 3 x 3 block. Each pair of axes has a symmetric mode (a flip) and an antisymmetric one (a twist).
template <class T>
struct IsotropicHessian {
  Svd<T> svd;
  Columns<T> stretching;
  Vec3Of<T> mean;  ///< Of the flip and the twist, for the pair that leaves out each axis.
  Vec3Of<T> half_difference;

  STICTION_INLINE IsotropicHessian(const LawView& law, const Columns<T>& f, const T& tension,
                                   bool project)
      : svd(decompose(f)) {
    const InStretches<T> w = in_stretches(law, svd.sigma, tension);
    const T least = splat<T>(project ? 0 : -std::numeric_limits<double>::max());
    stretching = project ? positive_part(w.stiffness) : w.stiffness;
    const Vec3Of<T> diagonal{w.stiffness.x.x, w.stiffness.y.y, w.stiffness.z.z};
    const Vec3Of<T> mixed{w.stiffness.y.z, w.stiffness.z.x, w.stiffness.x.y};
    const T close = splat<T>(1e-6);
    for (int axis = 0; axis < 3; ++axis) {
      const int i = (axis + 1) % 3;
      const int j = (axis + 2) % 3;
      const T gap = svd.sigma[i] - svd.sigma[j];
      const T limit = 0.5 * (diagonal[i] + diagonal[j]) - mixed[axis];
      const T flip =
          larger<T>(magnitude(gap) > close ? (w.stress[i] - w.stress[j]) / gap : limit, least);
      const T twist = larger<T>(
          (w.stress[i] + w.stress[j]) / larger<T>(svd.sigma[i] + svd.sigma[j], close), least);
      mean[axis] = 0.5 * (flip + twist);
      half_difference[axis] = 0.5 * (flip - twist);
    }
  }

  /// For two corners, from the gradients of their shape functions, times the transpose of v.
  [[nodiscard]] STICTION_INLINE Columns<T> block(const Vec3Of<T>& a, const Vec3Of<T>& b) const {
    const Columns<T> p = Columns<T>::outer(a, b);
    const Columns<T>& s = stretching;
    const Vec3Of<T>& d = half_difference;
    const Columns<T> local{
        {s.x.x * p.x.x + mean.z * p.y.y + mean.y * p.z.z, s.x.y * p.x.y + d.z * p.y.x,
         s.x.z * p.x.z + d.y * p.z.x},
        {s.y.x * p.y.x + d.z * p.x.y, s.y.y * p.y.y + mean.z * p.x.x + mean.x * p.z.z,
         s.y.z * p.y.z + d.x * p.z.y},
        {s.z.x * p.z.x + d.y * p.x.z, s.z.y * p.z.y + d.x * p.y.z,
         s.z.z * p.z.z + mean.y * p.x.x + mean.x * p.y.y}};
    return svd.u * local * svd.u.transposed();
  }
};

/// Values: the volume times the relative modulus, then the gradient of the shape function of each
/// corner but the first. A triangle's gradients are in a frame of its own, whose z is its normal. A
/// tetrahedron's last value is the tension of its volume patches.
template <std::size_t Corners>
struct SimplexElement {
  static constexpr std::size_t corners = Corners;
  static constexpr std::size_t tension = 1 + 3 * (Corners - 1);
  static constexpr std::size_t values = tension + (Corners == 4 ? 1 : 0);
  static constexpr std::size_t weights = 1;
  static constexpr std::size_t strains = 6;
  template <class T>
  using Input = ElementInput<T, Corners>;

  template <class T>
  STICTION_INLINE static Vec3Of<T> shape_gradient(const Input<T>& in, std::size_t corner) {
    return in.values.vector(3 * corner - 2);
  }

  template <class T>
  STICTION_INLINE static Columns<T> deformation(const Input<T>& in) {
    Columns<T> f = Columns<T>::outer(in.x[1] - in.x[0], shape_gradient(in, 1));
    for (std::size_t corner = 2; corner < Corners; ++corner) {
      f = f + Columns<T>::outer(in.x[corner] - in.x[0], shape_gradient(in, corner));
    }
    return f;
  }

  /// F^T F, which rigid motion leaves alone.
  template <class T>
  STICTION_INLINE static std::array<T, strains> metric(const Columns<T>& f) {
    return {dot(f.x, f.x), dot(f.y, f.y), dot(f.z, f.z),
            dot(f.x, f.y), dot(f.x, f.z), dot(f.y, f.z)};
  }

  template <class T>
  STICTION_INLINE static std::array<T, strains> measure(const Input<T>& in, bool /*near_past*/) {
    return metric(deformation(in));
  }

  /// Kelvin and Voigt's damping, on the rate of Green's strain, with the second Piola stress.
  template <class T>
  STICTION_INLINE static Stressed<T> viscous(const Input<T>& in, const Columns<T>& f) {
    std::array<T, strains> e = metric(f);
    for (std::size_t row = 0; row < strains; ++row) e[row] = 0.5 * (e[row] - in.past[row]);
    const Columns<T> strain{{e[0], e[3], e[4]}, {e[3], e[1], e[5]}, {e[4], e[5], e[2]}};
    const Columns<T> stress =
        strain * splat<T>(2 * in.viscosity * in.law.mu) +
        Columns<T>::identity(in.viscosity * in.law.lambda * (e[0] + e[1] + e[2]));
    return {0.5 * (dot(stress.x, strain.x) + dot(stress.y, strain.y) + dot(stress.z, strain.z)),
            stress};
  }

  template <class T>
  STICTION_INLINE static Stressed<T> density(const Input<T>& in, const Columns<T>& f) {
    Stressed<T> w;
    if constexpr (Corners == 4) {
      w = solid_stress(in.law, f, in.values[tension]);
    } else {
      w = membrane_stress(in.law, f);
    }
    if (in.law.fibre_young > 0) {
      const Vec3Of<T> along = f * fibre_of<T>(in.law);
      const T length = safe_length(along);
      const T pull = in.law.fibre_young * (length - 1.0);
      w = {w.energy + 0.5 * pull * (length - 1.0),
           w.stress + Columns<T>::outer(along * (pull / length), fibre_of<T>(in.law))};
    }
    if (in.viscosity > 0) {
      const Stressed<T> drag = viscous(in, f);
      w = {w.energy + drag.energy, w.stress + f * drag.stress};
    }
    return w;
  }

  template <class T>
  STICTION_INLINE static T evaluate(const Input<T>& in, std::array<Vec3Of<T>, Corners>& gradient) {
    const Stressed<T> w = density(in, deformation(in));
    const T volume = in.values[0];
    gradient[0] = {};
    for (std::size_t corner = 1; corner < Corners; ++corner) {
      gradient[corner] = w.stress * shape_gradient(in, corner) * volume;
      gradient[0] -= gradient[corner];
    }
    return w.energy * volume;
  }

  /// What fibres and damping add to a block. Projection drops the viscous stress's own stiffness.
  template <class T>
  STICTION_INLINE static Columns<T> extras(const Input<T>& in, const Columns<T>& f,
                                           const Vec3Of<T>& a, const Vec3Of<T>& b, bool project) {
    Columns<T> block;
    if (in.law.fibre_young > 0) {
      const Vec3Of<T> direction = fibre_of<T>(in.law);
      const T length = safe_length(f * direction);
      const T young = splat<T>(in.law.fibre_young);
      block = axial_hessian<T>(f * direction, length, young, young * (length - 1.0), project) *
              (dot(a, direction) * dot(b, direction));
    }
    if (in.viscosity > 0) {
      block = block +
              (f * f.transposed() * dot(a, b) + Columns<T>::outer(f * b, f * a)) *
                  splat<T>(in.viscosity * in.law.mu) +
              Columns<T>::outer(f * a, f * b) * splat<T>(in.viscosity * in.law.lambda);
      if (!project) block = block + Columns<T>::identity(dot(a, viscous(in, f).stress * b));
    }
    return block;
  }

  template <class T>
  STICTION_INLINE static void differentiate(const Input<T>& in, bool project, bool diagonal,
                                            Columns<T>* blocks) {
    const Columns<T> f = deformation(in);
    const IsotropicHessian<T> isotropic(in.law, f, Corners == 4 ? in.values[tension] : T{},
                                        project);
    std::array<Vec3Of<T>, Corners> g;
    for (std::size_t corner = 1; corner < Corners; ++corner) {
      g[corner] = shape_gradient(in, corner);
      g[0] -= g[corner];
    }
    std::array<Vec3Of<T>, Corners> turned;
    for (std::size_t a = 0; a < Corners; ++a) turned[a] = isotropic.svd.v.transposed() * g[a];
    const T volume = in.values[0];
    const bool plain = !(in.law.fibre_young > 0 || in.viscosity > 0);
    STICTION_ROLLED
    for (std::size_t a = 0; a < Corners; ++a) {
      STICTION_ROLLED
      for (std::size_t b = 0; b < a + static_cast<std::size_t>(diagonal); ++b) {
        const Columns<T> block = isotropic.block(turned[a] * volume, turned[b]);
        blocks[corner_pair(a, b)] =
            plain ? block : block + extras(in, f, g[a] * volume, g[b], project);
      }
    }
  }
};

using SolidElement = SimplexElement<4>;
using MembraneElement = SimplexElement<3>;

}  // namespace stiction
