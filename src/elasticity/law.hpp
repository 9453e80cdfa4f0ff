// A material in the form that the element kernels read. docs/elasticity.md gives the energies.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "math/vec3.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// From `start` on, the stress is a cubic in the stretch past `origin`.
struct SplinePiece {
  double start = 0;
  double origin = 0;
  double energy = 0;  ///< At the origin.
  double c0 = 0;
  double c1 = 0;
  double c2 = 0;
  double c3 = 0;
};

/// Plain data, for kernels.
struct LawView {
  MaterialModel model = MaterialModel::stable_neo_hookean;
  double young = 0;  ///< Pa
  double poisson = 0;
  double mu = 0;                        ///< Pa
  double lambda = 0;                    ///< Pa. For a shell, that of plane stress.
  double patch_lambda = 0;              ///< Pa: the rest of lambda, which acts on volume patches.
  double quartic = 0;                   ///< Pa: polynomial.
  double c01 = 0;                       ///< Pa: Mooney-Rivlin.
  std::span<const SplinePiece> spline;  ///< Of each stretch.
  std::span<const SplinePiece> area_spline;    ///< Of each product of two.
  std::span<const SplinePiece> volume_spline;  ///< Of the product of all three.
  double added_bulk = 0;                       ///< Pa: what the last two add to lambda at rest.
  Vec3 fibre;
  double fibre_young = 0;  ///< Pa
  double damping = 0;      ///< s

  /// Its stress needs no singular value decomposition.
  [[nodiscard]] STICTION_INLINE bool of_invariants() const {
    return model == MaterialModel::stable_neo_hookean || model == MaterialModel::neo_hookean ||
           model == MaterialModel::stvk || model == MaterialModel::mooney_rivlin;
  }
};

struct ElasticLaw : LawView {
  std::shared_ptr<const std::vector<SplinePiece>> pieces;  ///< What the splines show.
};

/// The material must be validated, with its model, its moduli and its model's own parameter set.
[[nodiscard]] ElasticLaw elastic_law(const Material& material);

/// The same, but above a Poisson's ratio of 0.4 most of a solid's lambda is `patch_lambda`.
[[nodiscard]] ElasticLaw element_law(const Material& material);

/// Pa: the least-squares slope of stress against one stretch, from 0.5 to 1.5, while the other two
/// stay at 1 (Liu, Bouaziz and Kavan, section 4.1).
[[nodiscard]] double fitted_stiffness(const ElasticLaw& law);

}  // namespace stiction
