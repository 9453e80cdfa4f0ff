#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "elasticity/densities.hpp"
#include "elasticity/measures.hpp"
#include "elasticity/samples.hpp"
#include "geometry/regular_grids.hpp"
#include "math/quat.hpp"

namespace stiction {
namespace {

using namespace samples_of_elasticity;

TEST(Functions, MatchTheStandardLibrary) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double value = std::exp(random.uniform(-1, 1) * (trial % 2 == 0 ? 1 : 300));
    EXPECT_NEAR(logarithm(value), std::log(value), 1e-15 * std::abs(std::log(value)));
    const Vec3 point = random_vector(random, 5);
    EXPECT_NEAR(angle_of(point.y, point.x), std::atan2(point.y, point.x), 2e-15);
  }
}

TEST(Svd, RebuildsAnyMatrixFromRotations) {
  Random random(2);
  for (int trial = 0; trial < 20000; ++trial) {
    Columns<double> f{random_vector(random, 1), random_vector(random, 1), random_vector(random, 1)};
    if (trial % 7 == 1) f.z = f.x + f.y;
    if (trial % 7 == 2) f = {f.x, f.x * 2.0, -f.x};
    if (trial % 7 == 3) f = Columns<double>::identity(1) + f * 1e-7;
    if (trial == 0) f = {};
    const auto [u, sigma, v] = decompose(f);
    const Columns<double> error = u.scaled(sigma) * v.transposed() + f * -1.0;
    ASSERT_LT(norm(error.x) + norm(error.y) + norm(error.z), 1e-11) << trial;
    ASSERT_NEAR(dot(u.x, cross(u.y, u.z)) * dot(v.x, cross(v.y, v.z)), 1, 1e-13) << trial;
    ASSERT_GE(sigma.y + 1e-14, std::abs(sigma.z));
    ASSERT_GE(sigma.x + 1e-14, sigma.y);
  }
}

TEST(Materials, MatchLinearElasticityAtRest) {
  for (const MaterialModel model : solids) {
    for (const double poisson : {-0.2, 0.0, 0.3, 0.49}) {
      const ElasticLaw law = elastic_law(material_of(model, poisson));
      const double strain = 1e-7;
      const Vec3 stress =
          in_stretches(law, Vec3{1 + strain, 1 - poisson * strain, 1 - poisson * strain}).stress;
      EXPECT_LT(norm(stress / strain - Vec3{1000, 0, 0}), 0.05) << int(model) << ' ' << poisson;
      EXPECT_NEAR(in_stretches(law, Vec3{1, 1, 1}).energy, 0, 1e-12);
    }
  }
}

TEST(Materials, ASplinePassesThroughItsCurve) {
  const Material material = material_of(spline, 0);
  const ElasticLaw law = elastic_law(material);
  const double scale = in_stretches(law, Vec3{1.2, 1, 1}).stress.x / 0.3;
  for (const auto& [stretch, stress] : material.curve) {
    EXPECT_NEAR(in_stretches(law, Vec3{stretch, 1, 1}).stress.x, scale * stress, 1e-9);
  }
}

TEST(Materials, CurvesOfAreaAndVolumeAddTheirStresses) {
  const Material plain = material_of(spline);
  const auto added = [&](const Vec3& stretches) {
    return in_stretches(elastic_law(with_every_curve(plain)), stretches).stress -
           in_stretches(elastic_law(plain), stretches).stress;
  };
  // At the same volume, the areas are 1, 2 and 1/2. Only the second and third stress the first
  // axis.
  const double at_half = spline_term(elastic_law(with_every_curve(plain)).area_spline, 0.5).slope;
  EXPECT_NEAR(added({1, 0.5, 2}).x, 900 * 2 + at_half * 0.5, 1e-9);
  Material gas = plain;
  gas.volume_curve = with_every_curve(plain).volume_curve;
  const Vec3 squeezed{0.7, 2, 0.5};
  const Vec3 pressure = scaled(in_stretches(elastic_law(gas), squeezed).stress -
                                   in_stretches(elastic_law(plain), squeezed).stress,
                               squeezed) /
                        0.7;
  EXPECT_LT(norm(pressure - Vec3{-300, -300, -300}), 1e-9);
}

TEST(Elements, ARelativeModulusActsAsAStifferMaterial) {
  Random random(11);
  for (Sample sample : samples()) {
    const Points x = shaken(sample.rest, random, 0.2);
    const auto results = [&](double relative_modulus) {
      sample.relative_moduli.assign(4, relative_modulus);
      ElasticBody body(sample.mesh(), sample.material);
      body.begin_step(sample.rest, {}, 0.01);
      std::vector<ElementMeasures> measures;
      measure_elements(sample.mesh(), sample.material, x, measures);
      return std::pair(body.evaluate(x, {}), measures[0].stress);
    };
    EXPECT_NEAR(results(7).first / results(1).first, 7, 1e-9);
    EXPECT_NEAR(results(7).second / results(1).second, 7, 1e-9);
  }
}

TEST(Materials, FittedStiffnessIsTheIntegralOfTheStress) {
  const auto expect = [](MaterialModel model, double of_mu, double of_lambda) {
    const ElasticLaw law = elastic_law(material_of(model));
    EXPECT_NEAR(fitted_stiffness(law), of_mu * law.mu + of_lambda * law.lambda, 1);
  };
  expect(corotated, 2, 1);
  expect(stvk, 2.150, 1.075);
  expect(neo_hookean, 2.184, 1.354);
  expect(polynomial, 2 + 10 * 0.6, 1);
}

TEST(Elements, GradientsMatchFiniteDifferences) {
  Random random(3);
  for (const Sample& sample : samples()) {
    ElasticBody body(sample.mesh(), sample.material);
    body.begin_step(shaken(sample.rest, random, 0.1), shaken(sample.rest, random, 0.1), 0.01);
    for (const double size : {0.05, 0.3, 0.3, 1.0, 1.0, 1.0}) {
      const Points x = shaken(sample.rest, random, size);
      const Points way = shaken(Points(x.size()), random, 1);
      const Points gradient = gradient_of(body, x);
      const double slope =
          (body.evaluate(along(x, 1e-6, way), {}) - body.evaluate(along(x, -1e-6, way), {})) / 2e-6;
      EXPECT_NEAR(inner(gradient, way), slope, 1e-6 * size_of(gradient))
          << int(*sample.material.model);
    }
  }
}

TEST(Elements, HessiansMatchFiniteDifferencesAndProjectionOnlyAdds) {
  Random random(4);
  for (const Sample& sample : samples()) {
    for (const double size : {0.0, 0.05, 0.3, 1.0}) {
      // A patch's Hessian leaves out the negative curvature of a swelling to 2.7 times the volume.
      if (size == 1 && sample.material.poisson > 0.4) continue;
      // Bending's Hessian is approximate, so this shell is too thin to resist bending.
      ElasticMesh mesh = sample.mesh();
      if (sample.material.model == shell) mesh.thickness = 1e-5;
      ElasticBody body(mesh, sample.material);
      body.begin_step(sample.rest, {}, 0.01);
      const Points x = shaken(sample.rest, random, size);
      const Points way = shaken(Points(x.size()), random, 1);
      const Points exact = hessian_times(body, x, way, false);
      const Points change = along(gradient_of(body, along(x, 1e-6, way)), -1,
                                  gradient_of(body, along(x, -1e-6, way)));
      EXPECT_LT(size_of(along(exact, -0.5e6, change)), 2e-5 * size_of(exact))
          << int(*sample.material.model) << ' ' << size;
      const double projected = inner(way, hessian_times(body, x, way, true));
      EXPECT_GE(projected, 0);
      if (sample.material.damping == 0) {
        EXPECT_GE(projected, inner(way, exact) - 1e-9 * projected);
      }
      if (size == 0) {
        EXPECT_NEAR(projected, inner(way, exact), 1e-9 * projected);
      }
    }
  }
}

TEST(Elements, TheBendingHessianIsOfTheRightSize) {
  Random random(8);
  Sample sample(shell);
  for (Vec3& point : sample.rest) point.z = 0;
  ElasticBody body(sample.mesh(), sample.material);
  for (int trial = 0; trial < 20; ++trial) {
    Points way(sample.rest.size());
    for (Vec3& point : way) point.z = random.uniform(-1e-4, 1e-4);
    const double energy = body.stored_energy(along(sample.rest, 1, way));
    const double ratio = inner(way, hessian_times(body, sample.rest, way, true)) / (2 * energy);
    EXPECT_TRUE(ratio > 0.5 && ratio < 4) << ratio;
  }
}

TEST(Elements, DampingLeavesRigidMotionAlone) {
  Random random(5);
  for (const Sample& sample : samples()) {
    ElasticBody body(sample.mesh(), sample.material);
    const Points bent = shaken(sample.rest, random, 0.2);
    const double stored = body.stored_energy(bent);
    Points moved = bent;
    for (Vec3& point : moved) point = from_rotation_vector({1, 2, -0.5}) * point + Vec3{3, 1, 2};
    body.begin_step(bent, {}, 0.01);
    EXPECT_NEAR(body.evaluate(moved, {}), stored, 1e-10 * stored);
    body.begin_step(sample.rest, {}, 0.01);
    EXPECT_EQ(body.evaluate(moved, {}) > 1.1 * stored, sample.material.damping > 0);
  }
}

TEST(Elements, EveryTargetGivesTheSameBits) {
  Random random(6);
  for (const Sample& sample : samples()) {
    const Points x = shaken(sample.rest, random, 0.5);
    const auto results = [&](SimdTarget target) {
      ElasticBody body(sample.mesh(), sample.material, target);
      body.begin_step(sample.rest, x, 0.01);
      return std::tuple(body.evaluate(x, {}), gradient_of(body, x),
                        hessian_times(body, x, x, true));
    };
    for (int target = 1; target <= int(widest_simd_target()); ++target) {
      EXPECT_TRUE(results(SimdTarget(target)) == results(SimdTarget::scalar));
    }
  }
}

/// A box with inner vertices and a surface.
struct Brick {
  TetMesh box = box_grid({1, 2, 1}, {3, 3, 2});
  std::vector<IndexTriangle> surface = corners_of(survey_faces(box.tetrahedra).boundary);

  [[nodiscard]] ElasticMesh mesh() const { return {box.vertices, box.tetrahedra, surface}; }
};

TEST(VolumePatches, LeaveEachModelItsEnergyAndStressInAUniformStrain) {
  Random random(9);
  const Brick brick;
  for (const MaterialModel model : solids) {
    for (const double poisson : {0.41, 0.45, 0.499}) {
      const Material material = material_of(model, poisson);
      const Vec3 stretch = Vec3{1, 1, 1} + random_vector(random, 0.3);
      Points x = brick.box.vertices;
      for (Vec3& point : x) point = from_rotation_vector({1, 2, -0.5}) * scaled(point, stretch);
      const InStretches<double> whole = in_stretches(elastic_law(material), stretch);
      EXPECT_NEAR(ElasticBody(brick.mesh(), material).stored_energy(x), 2 * whole.energy,
                  1e-9 * whole.energy);
      const Vec3 cauchy = scaled(whole.stress, stretch) / (stretch.x * stretch.y * stretch.z);
      const double mises = norm(cauchy - Vec3{cauchy.y, cauchy.z, cauchy.x}) / std::sqrt(2);
      std::vector<ElementMeasures> measures;
      measure_elements(brick.mesh(), material, x, measures);
      EXPECT_NEAR(measures.back().stress, mises, 1e-7 * mises);
    }
  }
}

TEST(VolumePatches, ComeInWithNoJumpAndKeepDampingInProportion) {
  Random random(10);
  const Brick brick;
  const Points x = shaken(brick.box.vertices, random, 1e-5);
  const auto energy = [&](double poisson, double damping) {
    Material material = material_of(stable_neo_hookean, poisson);
    material.damping = damping;
    ElasticBody body(brick.mesh(), material);
    body.begin_step(brick.box.vertices, {}, 0.01);
    return body.evaluate(x, {});
  };
  EXPECT_NEAR(energy(0.400001, 0) / energy(0.4, 0), 1, 1e-4);
  EXPECT_NEAR(energy(0.49, 0.02) / energy(0.49, 0), 3, 1e-3);
}

TEST(Measures, GiveThePullOfABar) {
  const Sample sample(stable_neo_hookean);
  Points x = sample.rest;
  for (Vec3& point : x) point = scaled(point, {1.001, 0.9997, 0.9997});
  std::vector<ElementMeasures> measures;
  measure_elements(sample.mesh(), sample.material, x, measures);
  EXPECT_NEAR(measures.at(1).stress, 1, 0.005);
  EXPECT_NEAR(measures.at(1).strain, 0.001, 1e-12);
}

}  // namespace
}  // namespace stiction
