#include "elasticity/element_set.hpp"

#include <gtest/gtest.h>

#include "elasticity/samples.hpp"
#include "elasticity/upright.hpp"
#include "exec/parallel.hpp"
#include "geometry/regular_grids.hpp"

namespace stiction {
namespace {

using namespace samples_of_elasticity;

/// Bodies side by side in one array of nodes, with a node of no body before each.
struct Bodies {
  std::vector<Sample> all;
  std::vector<ElasticPart> parts;
  Points rest;

  explicit Bodies(std::vector<Sample> bodies) : all(std::move(bodies)) {
    for (const Sample& body : all) {
      rest.emplace_back();
      parts.push_back({body.mesh(), &body.material, static_cast<std::uint32_t>(rest.size())});
      rest.insert(rest.end(), body.rest.begin(), body.rest.end());
    }
  }
};

struct Results {
  double energy = 0;
  Points gradient;
  Points product;
  double stored = 0;
  bool operator==(const Results&) const = default;
};

Results results_of(const Bodies& bodies, const Points& start, const Points& x, const Points& way,
                   Backend backend = Backend::threads, SimdTarget target = chosen_simd_target()) {
  Executor executor(backend);
  ElementSet elements(executor, bodies.parts, x.size(), target);
  Buffer<Vec3> in(executor);
  Buffer<Vec3> out(executor);
  Results results;
  out.resize(x.size());
  in.upload(start);
  elements.begin_step(in, 0.01);
  // Nothing may linger from an earlier call.
  elements.evaluate(in, out);
  elements.differentiate(in);
  in.upload(x);
  results.energy = elements.evaluate(in, out);
  out.download(results.gradient);
  const linalg::BlockMatrix& hessian = elements.differentiate(in);
  results.stored = elements.stored_energy(in);
  in.upload(way);
  hessian.multiply(in, out);
  out.download(results.product);
  return results;
}

Results results_of_each_body(const Bodies& bodies, const Points& start, const Points& x,
                             const Points& way) {
  Results results{0, Points(x.size()), Points(x.size())};
  for (const ElasticPart& part : bodies.parts) {
    const auto own = [&](const Points& all) {
      return Points(&all[part.first_node], &all[part.first_node] + part.mesh.rest.size());
    };
    ElasticBody body(part.mesh, *part.material);
    body.begin_step(own(start), {}, 0.01);
    results.energy += body.evaluate(own(x), std::span(results.gradient).subspan(part.first_node));
    const Points product = hessian_times(body, own(x), own(way), true);
    std::copy(product.begin(), product.end(), &results.product[part.first_node]);
    results.stored += body.stored_energy(own(x));
  }
  return results;
}

/// Large enough for several batches, with the vertices numbered at random.
Sample large(MaterialModel model, double poisson = 0.3) {
  Sample sample(model);
  sample.material.poisson = poisson;
  sample.material.damping = 0.003;
  if (sample.triangles.empty()) {
    const TetMesh box = box_grid({9, 8, 6}, {9, 8, 6});
    sample.rest = box.vertices;
    sample.tetrahedra = box.tetrahedra;
  } else {
    const TriangleMesh sheet = sheet_grid({28, 54}, {28, 27});
    sample.rest = sheet.vertices;
    sample.triangles = sheet.triangles;
  }
  const auto scramble = [&](std::uint32_t vertex) { return vertex * 313 % sample.rest.size(); };
  const Points rest = sample.rest;
  for (std::uint32_t at = 0; at < rest.size(); ++at) sample.rest[scramble(at)] = rest[at];
  for (auto& cell : sample.tetrahedra)
    std::transform(cell.begin(), cell.end(), cell.begin(), scramble);
  for (auto& cell : sample.triangles)
    std::transform(cell.begin(), cell.end(), cell.begin(), scramble);
  return sample;
}

/// Sheets that branch at two edges, and two triangles on the same three vertices.
Sample branching(MaterialModel model) {
  Sample sample(model);
  sample.rest.insert(sample.rest.end(),
                     {{0.5, 0, 1}, {0.8, 0.6, -1}, {5, 0, 0}, {6, 0, 0}, {5, 1, 0}});
  sample.triangles.insert(sample.triangles.end(), {{0, 1, 6}, {1, 2, 7}, {8, 9, 10}, {10, 9, 8}});
  return sample;
}

void expect_agreement(const Bodies& bodies, Random& random) {
  const Points start = shaken(bodies.rest, random, 0.1);
  const Points x = shaken(bodies.rest, random, 0.4);
  const Points way = shaken(Points(x.size()), random, 1);
  const Results ours = results_of(bodies, start, x, way);
  const Results twin = results_of_each_body(bodies, start, x, way);
  const double error = bodies.all[0].material.model == shell ? 2e-5 : 1e-12;
  EXPECT_NEAR(ours.energy, twin.energy, error * twin.energy);
  EXPECT_NEAR(ours.stored, twin.stored, error * twin.stored);
  EXPECT_LT(size_of(along(ours.gradient, -1, twin.gradient)), error * size_of(twin.gradient));
  EXPECT_LT(size_of(along(ours.product, -1, twin.product)), 1e-12 * size_of(twin.product));
}

TEST(ElementSet, AgreesWithEachBodyAlone) {
  Random random(1);
  for (const Sample& sample : samples()) expect_agreement(Bodies({sample}), random);
  expect_agreement(Bodies({large(spline), large(mass_spring), Sample(spline)}), random);
  expect_agreement(Bodies({branching(shell), large(shell), large(stvk), Sample(shell)}), random);
  expect_agreement(Bodies({large(stvk), large(neo_hookean, 0.49), large(corotated, 0.45)}), random);
}

TEST(ElementSet, GradientsMatchFiniteDifferences) {
  Random random(2);
  const Bodies bodies(samples());
  const Points start = shaken(bodies.rest, random, 0.1);
  const Points x = shaken(bodies.rest, random, 0.3);
  for (const ElasticPart& part : bodies.parts) {
    Points way(x.size());
    for (std::size_t at = 0; at < part.mesh.rest.size(); ++at) {
      way[part.first_node + at] = random_vector(random, 1);
    }
    const auto at = [&](double length) {
      return results_of(bodies, start, along(x, length, way), way);
    };
    const Points gradient = at(0).gradient;
    EXPECT_NEAR(inner(gradient, way), (at(1e-6).energy - at(-1e-6).energy) / 2e-6,
                1e-8 * size_of(gradient));
  }
}

TEST(ElementSet, TheHessianAtRestMatchesFiniteDifferences) {
  Random random(3);
  const Bodies bodies({large(neo_hookean), large(mass_spring), large(stable_neo_hookean, 0.49)});
  const Points way = shaken(Points(bodies.rest.size()), random, 1);
  const auto at = [&](double length) {
    return results_of(bodies, bodies.rest, along(bodies.rest, length, way), way);
  };
  const Points product = at(0).product;
  const Points change = along(at(1e-6).gradient, -1, at(-1e-6).gradient);
  EXPECT_LT(size_of(along(product, -0.5e6, change)), 1e-7 * size_of(product));
}

TEST(ElementSet, EveryBackEndTargetAndThreadCountGivesTheSameBits) {
  Random random(4);
  std::vector<Sample> all = samples();
  all.insert(all.end(),
             {large(neo_hookean), large(neo_hookean, 0.49), large(shell), branching(shell)});
  const Bodies bodies(all);
  const Points start = shaken(bodies.rest, random, 0.1);
  const Points x = shaken(bodies.rest, random, 0.3);
  const Results strict = results_of(bodies, start, x, start, Backend::strict);
  for (int target = 0; target <= int(widest_simd_target()); ++target) {
    Threads(1 + target).run([&] {
      EXPECT_TRUE(results_of(bodies, start, x, start, Backend::threads, SimdTarget(target)) ==
                  strict);
    });
  }
}

TEST(ElementSet, MayBeEmptyAndLeavesLaterNodesAlone) {
  for (const Backend backend : {Backend::threads, Backend::strict}) {
    Executor executor(backend);
    ElementSet elements(executor, {}, 1);
    Buffer<Vec3> x(executor);
    Buffer<Vec3> out(executor);
    x.upload(Points(2, {1, 2, 3}));
    out.assign(x);
    elements.begin_step(x, 0.01);
    EXPECT_EQ(elements.evaluate(x, out), 0);
    elements.differentiate(x).multiply(x, out);
    EXPECT_EQ(out.download(0), Vec3{});
    EXPECT_EQ(out.download(1), x.download(1));
    EXPECT_EQ(elements.upright_fraction(x, out), 1);
  }
}

TEST(ElementSet, OnlyModelsWithALogarithmAreKeptUpright) {
  for (const MaterialModel model : solids) {
    const Bodies bodies({Sample(model)});
    Executor executor(Backend::strict);
    ElementSet elements(executor, bodies.parts, bodies.rest.size());
    Points mirrored = bodies.rest;
    for (Vec3& point : mirrored) point.z *= -1;
    Buffer<Vec3> from(executor);
    Buffer<Vec3> to(executor);
    from.upload(bodies.rest);
    to.upload(mirrored);
    const bool guarded = model == neo_hookean || model == mooney_rivlin;
    EXPECT_NEAR(elements.upright_fraction(from, to), guarded ? 0.45 : 1, 1e-6);
    EXPECT_EQ(elements.upright_fraction(to, from), 1);
    EXPECT_EQ(elements.upright_fraction(from, from), 1);
  }
}

TEST(Upright, StopsAtTheFirstLossOfNineTenths) {
  Random random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    const std::array<Vec3, 3> e{Vec3{1, 0, 0}, Vec3{0.3, 1, 0}, Vec3{0.2, 0.1, 1}};
    std::array<Vec3, 3> d{};
    for (int edge = 0; edge <= trial % 3; ++edge) d[edge] = random_vector(random, 1 + trial % 7);
    const auto volume = [&](double t) {
      return dot(e[0] + d[0] * t, cross(e[1] + d[1] * t, e[2] + d[2] * t));
    };
    const double share = upright_share(e, d);
    for (int step = 1; step <= 50; ++step) ASSERT_GT(volume(share * step / 50), 0.1) << trial;
    if (share < 1) {
      ASSERT_LT(volume(share), 0.1001) << trial;
    }
  }
}

}  // namespace
}  // namespace stiction
