#include "elasticity/law.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "elasticity/densities.hpp"
#include "math/aabb.hpp"

namespace stiction {
namespace {

using Curve = std::span<const std::array<double, 2>>;

double chord_slope(Curve curve, std::size_t first) {
  return (curve[first + 1][1] - curve[first][1]) / (curve[first + 1][0] - curve[first][0]);
}

/// The harmonic mean of the chords on both sides keeps a rising curve from dipping between knots.
double knot_slope(Curve curve, std::size_t knot) {
  const double before = chord_slope(curve, knot > 0 ? knot - 1 : knot);
  const double after = chord_slope(curve, knot + 1 < curve.size() ? knot : knot - 1);
  return 2 * before * after / (before + after);
}

std::size_t rest_knot(Curve curve) {
  std::size_t knot = 0;
  while (curve[knot][0] < 1) ++knot;
  return knot;
}

double rest_slope(Curve curve) { return curve.empty() ? 0 : knot_slope(curve, rest_knot(curve)); }

/// Hermite cubics between the knots and straight lines beyond them, times `scale`.
std::vector<SplinePiece> spline_through(Curve curve, double scale) {
  if (curve.empty()) return {};
  std::vector<SplinePiece> pieces;
  double energy = 0;
  for (std::size_t knot = 0; knot < curve.size(); ++knot) {
    const auto [stretch, stress] = curve[knot];
    SplinePiece piece{stretch, stretch, energy, scale * stress, scale * knot_slope(curve, knot)};
    if (knot == 0) pieces.push_back({-infinity, stretch, energy, piece.c0, piece.c1});
    if (knot + 1 < curve.size()) {
      const double width = curve[knot + 1][0] - stretch;
      const double chord = scale * chord_slope(curve, knot);
      const double end = scale * knot_slope(curve, knot + 1);
      piece.c2 = (3 * chord - 2 * piece.c1 - end) / width;
      piece.c3 = (piece.c1 + end - 2 * chord) / (width * width);
      energy = spline_term(piece, stretch + width).value;
    }
    pieces.push_back(piece);
  }
  const double at_rest = pieces[rest_knot(curve) + 1].energy;
  for (SplinePiece& piece : pieces) piece.energy -= at_rest;
  return pieces;
}

void set_splines(const Material& material, ElasticLaw& law) {
  const auto pieces = std::make_shared<std::vector<SplinePiece>>(
      spline_through(material.curve, 2 * law.mu / rest_slope(material.curve)));
  const std::size_t areas_begin = pieces->size();
  for (const SplinePiece& piece : spline_through(material.area_curve, 1)) pieces->push_back(piece);
  const std::size_t areas_end = pieces->size();
  for (const SplinePiece& piece : spline_through(material.volume_curve, 1))
    pieces->push_back(piece);
  const std::span<const SplinePiece> all = *pieces;
  law.pieces = pieces;
  law.spline = all.first(areas_begin);
  law.area_spline = all.subspan(areas_begin, areas_end - areas_begin);
  law.volume_spline = all.subspan(areas_end);
  law.added_bulk = rest_slope(material.area_curve) + rest_slope(material.volume_curve);
}

}  // namespace

ElasticLaw elastic_law(const Material& material) {
  const double young = material.young.value_or(0);
  const double poisson = material.poisson.value_or(0);
  ElasticLaw law;
  law.model = material.model.value_or(law.model);
  law.young = young;
  law.poisson = poisson;
  law.mu = young / (2 * (1 + poisson));
  law.lambda = 2 * law.mu * poisson / (1 - (law.model == MaterialModel::shell ? 1 : 2) * poisson);
  law.damping = material.damping;
  if (law.model == MaterialModel::polynomial) {
    law.quartic = law.mu * material.stiffening.value_or(0);
  } else if (law.model == MaterialModel::mooney_rivlin) {
    law.c01 = law.mu / 2 * material.second_invariant.value_or(0);
  } else if (law.model == MaterialModel::spline) {
    set_splines(material, law);
  }
  if (material.fibre) {
    law.fibre = to_vec3(material.fibre->direction);
    law.fibre_young = material.fibre->young;
  }
  return law;
}

ElasticLaw element_law(const Material& material) {
  ElasticLaw law = elastic_law(material);
  const bool cloth = law.model == MaterialModel::shell || law.model == MaterialModel::mass_spring;
  if (cloth || law.poisson <= 0.4) return law;
  // What elements keep falls from 4 mu, which is all of it at 0.4, to 2 mu. So the answer does not
  // jump with the ratio, and one element cannot collapse into its neighbours.
  const double kept = std::min(law.lambda, std::max(8 * law.mu - law.lambda, 2 * law.mu));
  law.patch_lambda = law.lambda - kept;
  law.lambda = kept;
  return law;
}

double fitted_stiffness(const ElasticLaw& law) {
  constexpr int samples = 200;
  double moment = 0;
  double spread = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const double strain = (sample + 0.5) / samples - 0.5;
    const double swelling =
        swelling_of(law.model, Columns<double>::identity(1).scaled({1 + strain, 1, 1})).energy;
    const double tension = bulk_term(law.model, law.patch_lambda, swelling).slope;
    moment += strain * in_stretches(law, Vec3{1 + strain, 1, 1}, tension).stress.x;
    spread += strain * strain;
  }
  return moment / spread;
}

}  // namespace stiction
