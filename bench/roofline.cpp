// How near the hot kernels come to what one core can do. Each kernel takes turns with two limits:
// multiplies and adds that wait for nothing, and STREAM's triad on as many bytes as the kernel
// touches. The kernels fuse no multiply with an add, so neither does the limit.
//   roofline SCENE     a pile of spheres, which is swept after 40 steps
#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "base/stopwatch.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/residual.hpp"
#include "dynamics/sweep/sweeper.hpp"
#include "elasticity/elastic_body.hpp"
#include "elasticity/simplex.hpp"
#include "geometry/regular_grids.hpp"
#include "mesh_product.hpp"
#include "simulation/internals.hpp"
#include "solvers/prox/prox.hpp"

namespace stiction {
namespace {

constexpr int arithmetic_rounds = 100000;
constexpr int chains = 7;

template <std::size_t Bytes>
struct PackOf {
  using Type [[gnu::vector_size(Bytes)]] = double;
};

/// Returns the bytes of operands that it worked on.
template <std::size_t Bytes>
STICTION_INLINE double multiply_and_add() {
  using Pack = typename PackOf<Bytes>::Type;
  volatile double seed = 1;
  const Pack one = Pack{} + seed;
  Pack values[2 * chains];  // NOLINT(*-avoid-c-arrays): a template would drop the attributes
  for (Pack& value : values) value = Pack{} + seed;
  for (int round = 0; round < arithmetic_rounds; ++round) {
#pragma GCC unroll 7
    for (int chain = 0; chain < chains; ++chain) {
      values[chain] *= one;
      values[chains + chain] += one;
    }
  }
  for (const Pack& value : values) seed = seed + value[0] + value[Bytes / sizeof(double) - 1];
  return 2.0 * chains * arithmetic_rounds * Bytes;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] double with_avx2() { return multiply_and_add<32>(); }
[[gnu::target("avx512f")]] double with_avx512() { return multiply_and_add<64>(); }
#endif

double widest_arithmetic() {
#ifdef __x86_64__
  if (chosen_simd_target() == SimdTarget::avx512) return with_avx512();
  if (chosen_simd_target() == SimdTarget::avx2) return with_avx2();
#endif
  return multiply_and_add<16>();
}

struct Kernel {
  std::string_view name;
  double items = 0;
  double operations = 0;  ///< For each item, counted in the source.
  double number_size = sizeof(double);
  double bytes = 0;   ///< For each item, in each pass.
  double passes = 1;  ///< Over the same bytes.
};

template <class Work>
double seconds_of(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

/// `run` returns its seconds. Each figure is the best of its runs, of which the first fill the
/// cache.
void report(const Kernel& kernel, const std::function<double()>& run) {
  const auto length = static_cast<std::size_t>(kernel.items * kernel.bytes / (3 * sizeof(Vec3)));
  std::vector<Vec3> a(length, {1, 2, 3});
  const std::vector<Vec3> b = a;
  const std::vector<Vec3> c = a;
  double own = infinity;
  double triad = infinity;
  double arithmetic = infinity;
  double operands = 0;
  for (int round = 0; round < 20; ++round) {
    for (int repeat = 0; repeat < 4; ++repeat) own = std::min(own, run());
    for (int repeat = 0; repeat < 4; ++repeat)
      triad = std::min(triad, seconds_of([&] { linalg::combine(b, 3, c, a); }));
    arithmetic = std::min(arithmetic, seconds_of([&] { operands = widest_arithmetic(); }));
  }
  const double rate = kernel.items * kernel.operations / own;
  const double peak = operands / kernel.number_size / arithmetic;
  const double megabytes = kernel.items * kernel.bytes / 1e6;
  fmt::print("| {} | {:.2f} | {:.3g} | {:.1f} of {:.0f} | {:.0f}% | {:.0f} of {:.0f} | {:.0f}% |\n",
             kernel.name, 1e9 * own / kernel.items, megabytes, rate / 1e9, peak / 1e9,
             100 * rate / peak, kernel.passes * megabytes / own / 1e3, megabytes / triad / 1e3,
             100 * kernel.passes * triad / own);
}

void report_sweep(const char* scene) {
  Simulation simulation(load_scene(scene), {.threads = 1});
  while (simulation.steps() < 40) simulation.step();
  Problem problem = SimulationInternals::next_problem(simulation);
  IslandFinder finder;
  const std::span<const Island> islands = finder.find(problem);
  for (const Island& island : islands) update_velocities(problem, island);
  const auto largest = std::max_element(
      islands.begin(), islands.end(),
      [](const Island& a, const Island& b) { return a.pairs.size() < b.pairs.size(); });
  std::vector<std::uint32_t> slots(problem.bodies.size());
  Sweeper<float> sweeper;
  sweeper.load(problem, {largest, 1}, prox_rule({}, chosen_simd_target()), slots);
  const auto contacts = static_cast<double>(largest->pairs.size());
  const double bytes = 65 + sizeof(Slot<float>) * static_cast<double>(slots.size()) / contacts;
  report({"sweep, a contact", contacts, 126, sizeof(float), bytes}, [&] {
    const double before = sweeper.seconds();
    const int count = sweeper.sweep(problem, {.most = 10}).count;
    return (sweeper.seconds() - before) / count;
  });
}

void report_elements(const TetMesh& bar) {
  ElasticBody body({bar.vertices, bar.tetrahedra},
                   {.young = 1e5, .poisson = 0.3, .model = MaterialModel::stable_neo_hookean});
  std::vector<Vec3> bent = bar.vertices;
  for (Vec3& point : bent) point.z += 0.2 * point.x * point.x;
  std::vector<Vec3> gradient(bent.size());
  const auto count = static_cast<double>(bar.tetrahedra.size());
  const double bytes = SolidElement::values * sizeof(double) + 4 * sizeof(std::uint32_t) +
                       4 * sizeof(Vec3) * static_cast<double>(bent.size()) / count;
  report({"energy and forces, a tetrahedron", count, 250, sizeof(double), bytes},
         [&] { return seconds_of([&] { body.evaluate(bent, gradient); }); });
}

void report_substitution(const TetMesh& bar) {
  const auto nodes = static_cast<std::uint32_t>(bar.vertices.size());
  const std::vector<linalg::Edge> edges = edges_of(bar);
  linalg::Cholesky<double> factors({nodes, edges});
  for (const linalg::Edge& edge : edges) factors.add(factors.slot(edge.a, edge.b), -1);
  for (std::uint32_t node = 0; node < nodes; ++node) factors.set_diagonal(node, 100);
  if (!factors.factorise()) throw std::runtime_error("the matrix is not positive.");
  const auto entries = static_cast<double>(factors.pattern().entry_count());
  report({"substitution, an entry", entries, 12, sizeof(double), sizeof(double), 2}, [&] {
    std::vector<Vec3> x = bar.vertices;
    return seconds_of([&] { factors.solve(x); });
  });
}

void report_product(std::string_view name, const TetMesh& mesh) {
  MeshProduct product(mesh);
  Buffer<Vec3> x(product.executor);
  Buffer<Vec3> y(product.executor);
  x.upload(mesh.vertices);
  y.upload(mesh.vertices);
  const auto blocks = static_cast<double>(product.blocks);
  const double rows = static_cast<double>(mesh.vertices.size()) / blocks;
  report(
      {name, blocks, 36 + 18 * rows, sizeof(double), static_cast<double>(product.bytes()) / blocks},
      [&] { return seconds_of([&] { product.matrix.multiply(x, y); }); });
}

void report_all(const char* scene) {
  fmt::print("| kernel and item | ns an item | MB | Gflop/s | share | GB/s | share |\n");
  fmt::print("|---|---|---|---|---|---|---|\n");
  report_sweep(scene);
  const TetMesh bar = box_grid({1, 0.2, 0.2}, {35, 7, 7});
  report_elements(bar);
  report_substitution(bar);
  report_product("small product, a block", bar);
  report_product("large product, a block", large_cube());
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) try {
  if (argc != 2) {
    fmt::print(stderr, "usage: roofline bench/scenes/pile.yaml\n");
    return 2;
  }
  stiction::Threads(1).run([&] { stiction::report_all(argv[1]); });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
