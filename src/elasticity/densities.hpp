// Each material's energy density and its derivatives, for a scalar or a SIMD pack. All are zero at
// rest, match linear elasticity there, and stay finite when an element is flat or inside out.
#pragma once

#include "elasticity/law.hpp"
#include "math/svd.hpp"

namespace stiction {

/// A function of one variable and its two derivatives.
template <class T>
struct Term {
  T value{};
  T slope{};
  T curvature{};
};

/// A density as first(I1) + second * I2 + volume(J).
template <class T>
struct InInvariants {
  Term<T> first;
  double second = 0;
  Term<T> volume;
};

/// A density and its derivatives by the principal stretches.
template <class T>
struct InStretches {
  T energy;
  Vec3Of<T> stress;
  Columns<T> stiffness;
};

/// A density and its derivative by the deformation gradient: the first Piola-Kirchhoff stress.
template <class T>
struct Stressed {
  T energy;
  Columns<T> stress;
};

template <class T>
STICTION_INLINE Vec3Of<T> fibre_of(const LawView& law) {
  return {splat<T>(law.fibre.x), splat<T>(law.fibre.y), splat<T>(law.fibre.z)};
}

/// -pressure ln J + bulk (ln J)^2 / 2, continued as a parabola where little volume is left.
template <class T>
STICTION_INLINE Term<T> logarithmic_volume(double pressure, double bulk, const T& volume) {
  constexpr double least_volume = 0.02;
  const T j = larger(volume, splat<T>(least_volume));
  const T log = logarithm(j);
  const T inverse = 1.0 / j;
  // A negative square would win as J falls, so J - 1 - ln J, its equal near rest, stands in.
  const double square = bulk > 0 ? bulk : 0;
  const double linear = bulk - square;
  const T mean = square * log - (pressure + linear);
  const T value = (0.5 * square * log - (pressure + linear)) * log + linear * (j - 1.0);
  const T slope = mean * inverse + linear;
  const T curvature = (square - mean) * inverse * inverse;
  const T below = volume - j;
  return {value + below * (slope + 0.5 * curvature * below), slope + curvature * below, curvature};
}

/// The measure of a solid's swelling that lambda resists, with its derivative as the stress.
STICTION_INLINE Stressed<double> swelling_of(MaterialModel model, const Columns<double>& f) {
  if (model == MaterialModel::stvk) {
    return {0.5 * (norm_squared(f.x) + norm_squared(f.y) + norm_squared(f.z) - 3), f};
  }
  if (LawView{model}.of_invariants()) {
    const Columns<double> cofactor{cross(f.y, f.z), cross(f.z, f.x), cross(f.x, f.y)};
    return {dot(f.x, cofactor.x) - 1, cofactor};
  }
  const Svd<double> svd = decompose(f);
  return {svd.sigma.x + svd.sigma.y + svd.sigma.z - 3, svd.u * svd.v.transposed()};
}

/// What `lambda` adds to a solid's density, as a function of that measure.
STICTION_INLINE Term<double> bulk_term(MaterialModel model, double lambda, double swelling) {
  if (model == MaterialModel::neo_hookean || model == MaterialModel::mooney_rivlin) {
    return logarithmic_volume(0, lambda, 1 + swelling);
  }
  return {0.5 * lambda * swelling * swelling, lambda * swelling, lambda};
}

/// `stretch` is I1 - 3. Here and below, a `tension` from the element's volume patches adds to the
/// derivatives as a dead load on its swelling would, and the patches count its energy.
template <class T>
STICTION_INLINE InInvariants<T> in_invariants(const LawView& law, const T& stretch, const T& volume,
                                              const T& tension) {
  const double mu = law.mu;
  if (law.model == MaterialModel::stable_neo_hookean) {
    // Smith, de Goes and Kim, with their change of the Lame parameters.
    const double shear = 2 * mu / 3;
    const double bulk = law.lambda + 5 * mu / 6;
    const T inverse = 1.0 / (stretch + 4.0);
    const T swell = volume - 1.0;
    return {{shear * (stretch - logarithm<T>(1.0 + 0.25 * stretch)), shear * (1.0 - inverse),
             shear * inverse * inverse},
            0,
            {swell * (0.5 * bulk * swell - mu), bulk * swell - mu + tension, splat<T>(bulk)}};
  }
  if (law.model == MaterialModel::stvk) {
    const double square = mu / 2 + law.lambda / 4;
    return {{stretch * (mu + 0.5 * square * stretch), mu + square * stretch + 0.5 * tension,
             splat<T>(square)},
            -mu / 2,
            {}};
  }
  const double c10 = mu / 2 - law.c01;
  const Term<T> bulk = logarithmic_volume(mu + 2 * law.c01, law.lambda - 4 * law.c01, volume);
  return {{c10 * stretch, splat<T>(c10), T{}},
          law.c01,
          {bulk.value, bulk.slope + tension, bulk.curvature}};
}

template <class T>
STICTION_INLINE Term<T> spline_term(const SplinePiece& piece, const T& stretch) {
  const T d = stretch - piece.origin;
  return {
      piece.energy + d * (piece.c0 + d * (piece.c1 / 2 + d * (piece.c2 / 3 + d * (piece.c3 / 4)))),
      piece.c0 + d * (piece.c1 + d * (piece.c2 + d * piece.c3)),
      piece.c1 + d * (2 * piece.c2 + d * (3 * piece.c3))};
}

/// `term` is the answer if there are no pieces.
template <class T>
STICTION_INLINE Term<T> spline_term(std::span<const SplinePiece> pieces, const T& stretch,
                                    Term<T> term = {}) {
  for (const SplinePiece& piece : pieces) {
    const Term<T> here = spline_term(piece, stretch);
    const auto reached = stretch >= splat<T>(piece.start);
    term = {reached ? here.value : term.value, reached ? here.slope : term.slope,
            reached ? here.curvature : term.curvature};
  }
  return term;
}

/// What one principal stretch adds to a corotated, polynomial or spline material.
template <class T>
STICTION_INLINE Term<T> stretch_term(const LawView& law, const T& stretch) {
  const T strain = stretch - 1.0;
  const T stiffening = law.quartic * strain * strain;
  return spline_term<T>(law.spline, stretch,
                        {strain * strain * (law.mu + stiffening),
                         strain * (2 * law.mu + 4.0 * stiffening), 2 * law.mu + 12.0 * stiffening});
}

/// Adds b of each area and c of the volume, in the form of Valanis and Landel (equation 9 of Liu,
/// Bouaziz and Kavan).
template <class T>
STICTION_INLINE void add_products(const LawView& law, const Vec3Of<T>& s, InStretches<T>& w) {
  const Vec3Of<T> areas{s.y * s.z, s.z * s.x, s.x * s.y};
  const Term<T> x = spline_term<T>(law.area_spline, areas.x);
  const Term<T> y = spline_term<T>(law.area_spline, areas.y);
  const Term<T> z = spline_term<T>(law.area_spline, areas.z);
  const Term<T> c = spline_term<T>(law.volume_spline, s.x * areas.x);
  const Vec3Of<T> squares{s.x * s.x, s.y * s.y, s.z * s.z};
  const Vec3Of<T> mixed =
      Vec3Of<T>{x.slope + x.curvature * areas.x, y.slope + y.curvature * areas.y,
                z.slope + z.curvature * areas.z} +
      s * c.slope;
  w.energy += x.value + y.value + z.value + c.value;
  w.stress += Vec3Of<T>{y.slope * s.z + z.slope * s.y, z.slope * s.x + x.slope * s.z,
                        x.slope * s.y + y.slope * s.x} +
              areas * c.slope;
  w.stiffness = w.stiffness + Columns<T>::outer(areas, areas) * c.curvature +
                Columns<T>{{y.curvature * squares.z + z.curvature * squares.y, mixed.z, mixed.y},
                           {mixed.z, z.curvature * squares.x + x.curvature * squares.z, mixed.x},
                           {mixed.y, mixed.x, x.curvature * squares.y + y.curvature * squares.x}};
}

/// A shell's third stretch is ignored.
template <class T>
STICTION_INLINE InStretches<T> sum_of_stretches(const LawView& law, const Vec3Of<T>& s,
                                                const T& tension) {
  const bool flat = law.model == MaterialModel::shell;
  const Term<T> a = stretch_term(law, s.x);
  const Term<T> b = stretch_term(law, s.y);
  const Term<T> c = flat ? Term<T>{} : stretch_term(law, s.z);
  const Vec3Of<T> ones{splat<T>(1), splat<T>(1), splat<T>(flat ? 0 : 1)};
  const T swell = dot(s - ones, ones);
  InStretches<T> w{
      a.value + b.value + c.value + 0.5 * law.lambda * swell * swell,
      Vec3Of<T>{a.slope, b.slope, c.slope} + ones * (law.lambda * swell + tension),
      Columns<T>::identity(splat<T>(1)).scaled({a.curvature, b.curvature, c.curvature}) +
          Columns<T>::outer(ones, ones) * splat<T>(law.lambda)};
  if (law.added_bulk > 0) add_products(law, s, w);
  return w;
}

template <class T>
STICTION_INLINE InStretches<T> in_stretches(const LawView& law, const Vec3Of<T>& s,
                                            const T& tension = {}) {
  if (!law.of_invariants()) return sum_of_stretches(law, s, tension);
  const Vec3Of<T> areas{s.y * s.z, s.z * s.x, s.x * s.y};
  const T i1 = norm_squared(s);
  const InInvariants<T> w = in_invariants<T>(law, i1 - 3.0, s.x * areas.x, tension);
  const T base = 2.0 * (w.first.slope + w.second * i1);
  const Vec3Of<T> own{base - 2 * w.second * s.x * s.x, base - 2 * w.second * s.y * s.y,
                      base - 2 * w.second * s.z * s.z};
  const Vec3Of<T> mixed = areas * splat<T>(4 * w.second) + s * w.volume.slope;
  return {
      w.first.value + w.second * (norm_squared(areas) - 3.0) + w.volume.value,
      Vec3Of<T>{own.x * s.x, own.y * s.y, own.z * s.z} + areas * w.volume.slope,
      Columns<T>{{own.x, mixed.z, mixed.y}, {mixed.z, own.y, mixed.x}, {mixed.y, mixed.x, own.z}} +
          Columns<T>::outer(s, s) * (4.0 * w.first.curvature) +
          Columns<T>::outer(areas, areas) * w.volume.curvature};
}

template <class T>
STICTION_INLINE Stressed<T> solid_stress(const LawView& law, const Columns<T>& f,
                                         const T& tension) {
  if (!law.of_invariants()) {
    const Svd<T> svd = decompose(f);
    const InStretches<T> w = sum_of_stretches(law, svd.sigma, tension);
    return {w.energy, svd.u.scaled(w.stress) * svd.v.transposed()};
  }
  const Columns<T> cofactor{cross(f.y, f.z), cross(f.z, f.x), cross(f.x, f.y)};
  const T i1 = norm_squared(f.x) + norm_squared(f.y) + norm_squared(f.z);
  const InInvariants<T> w = in_invariants<T>(law, i1 - 3.0, dot(f.x, cofactor.x), tension);
  Stressed<T> result{w.first.value + w.volume.value,
                     f * (2.0 * w.first.slope) + cofactor * w.volume.slope};
  if (w.second != 0) {
    const T i2 = norm_squared(cofactor.x) + norm_squared(cofactor.y) + norm_squared(cofactor.z);
    const Columns<T> half_slope{cross(f.y, cofactor.z) - cross(f.z, cofactor.y),
                                cross(f.z, cofactor.x) - cross(f.x, cofactor.z),
                                cross(f.x, cofactor.y) - cross(f.y, cofactor.x)};
    result = {result.energy + w.second * (i2 - 3.0),
              result.stress + half_slope * splat<T>(2 * w.second)};
  }
  return result;
}

/// The third column of `f` is zero. Two stretches have a closed form, with no decomposition.
template <class T>
STICTION_INLINE Stressed<T> membrane_stress(const LawView& law, const Columns<T>& f) {
  const Vec3Of<T> across = cross(f.x, f.y);
  const T area = square_root<T>(norm_squared(across) + tiny<T>());
  const T i1 = norm_squared(f.x) + norm_squared(f.y);
  const T sum = square_root<T>(i1 + 2.0 * area);
  const Vec3Of<T> normal = across * (1.0 / area);
  const Columns<T> rotation =
      Columns<T>{f.x + cross(f.y, normal), f.y + cross(normal, f.x), {}} * (1.0 / sum);
  const T swell = sum - 2.0;
  return {law.mu * (i1 - 2.0 * sum + 2.0) + 0.5 * law.lambda * swell * swell,
          f * splat<T>(2 * law.mu) + rotation * (law.lambda * swell - 2 * law.mu)};
}

}  // namespace stiction
