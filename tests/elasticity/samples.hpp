// Small bodies of every model, and arithmetic on their vertices.
#pragma once

#include <cmath>

#include "base/random.hpp"
#include "elasticity/elastic_body.hpp"

namespace stiction::samples_of_elasticity {

using Points = std::vector<Vec3>;
using enum MaterialModel;

constexpr std::array solids{stable_neo_hookean, neo_hookean, corotated, stvk,
                            mooney_rivlin,      polynomial,  spline};

inline Material material_of(MaterialModel model, double poisson = 0.3) {
  return {.young = 1000,
          .poisson = poisson,
          .model = model,
          .stiffening = 10,
          .second_invariant = 0.5,
          .curve = {{0.4, -3}, {0.8, -0.4}, {1, 0}, {1.2, 0.3}, {1.7, 2}}};
}

inline Vec3 random_vector(Random& random, double size) {
  return {random.uniform(-size, size), random.uniform(-size, size), random.uniform(-size, size)};
}

inline Points shaken(Points points, Random& random, double size) {
  for (Vec3& point : points) point += random_vector(random, size);
  return points;
}

/// Two tetrahedra, or a bent patch of four triangles.
struct Sample {
  Material material;
  Points rest{{0, 0, 0}, {1, 0.1, 0}, {0.2, 1, 0.1}, {0.1, 0.2, 1}, {1, 1, 1}};
  std::vector<std::array<std::uint32_t, 4>> tetrahedra{{0, 1, 2, 3}, {1, 2, 3, 4}};
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<double> relative_moduli;

  explicit Sample(MaterialModel model) : material(material_of(model)) {
    if (model != shell && model != mass_spring) return;
    rest = {{0, 0, 0}, {1, 0, 0}, {0.4, 1, 0}, {1.3, 0.9, 0.2}, {-0.5, 0.7, 0}, {0.6, -0.9, -0.3}};
    tetrahedra.clear();
    triangles = {{0, 1, 2}, {1, 3, 2}, {0, 4, 2}, {0, 5, 1}};
  }
  [[nodiscard]] ElasticMesh mesh() const {
    return {rest, tetrahedra, triangles, 0.5, {}, relative_moduli};
  }
};

inline Material with_every_curve(Material material) {
  material.area_curve = {{0.3, -500}, {1, 0}, {1.4, 100}, {2, 900}};
  material.volume_curve = {{0.2, -4000}, {0.7, -300}, {1, 0}, {1.5, 200}};
  return material;
}

/// Each model alone; with damping, fibres and uneven moduli; and each of those solids with volume
/// patches.
inline std::vector<Sample> samples() {
  std::vector<Sample> all(solids.begin(), solids.end());
  all.insert(all.end(), {Sample(shell), Sample(mass_spring), Sample(spline)});
  all.back().material = with_every_curve(all.back().material);
  for (Sample sample : std::vector(all)) {
    sample.material.damping = 0.02;
    sample.relative_moduli = {0.5, 3, 1, 2};
    if (sample.triangles.empty()) sample.material.fibre = Fibre{{0.6, 0, 0.8}, 3000};
    all.push_back(sample);
  }
  for (Sample sample : std::vector(all)) {
    sample.material.poisson = 0.48;
    if (sample.triangles.empty()) all.push_back(sample);
  }
  return all;
}

inline Points gradient_of(ElasticBody& body, const Points& x) {
  Points gradient(x.size());
  body.evaluate(x, gradient);
  return gradient;
}

inline Points hessian_times(ElasticBody& body, const Points& x, const Points& way, bool project) {
  Points product(x.size());
  body.for_each_hessian_block(x, project, [&](std::uint32_t a, std::uint32_t b, const Mat3& block) {
    product[a] += block * way[b];
    if (a != b) product[b] += block.transposed_times(way[a]);
  });
  return product;
}

inline Points along(Points x, double length, const Points& way) {
  for (std::size_t index = 0; index < x.size(); ++index) x[index] += way[index] * length;
  return x;
}

inline double inner(const Points& a, const Points& b) {
  double sum = 0;
  for (std::size_t index = 0; index < a.size(); ++index) sum += dot(a[index], b[index]);
  return sum;
}

inline double size_of(const Points& a) { return std::sqrt(inner(a, a)); }

}  // namespace stiction::samples_of_elasticity
