#include "collision/features/feature_collider.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <set>

#include "base/random.hpp"
#include "collision/features/pair_sweep.hpp"
#include "exec/simd.hpp"

namespace stiction {
namespace {

using Points = std::vector<Vec3>;

struct Outcome {
  double free_fraction = 1;
  std::vector<std::pair<std::uint64_t, double>> hits;
  bool operator==(const Outcome&) const = default;
};

struct Heap {
  FeatureSurface surface;
  Points positions;
  std::uint32_t bodies = 0;

  std::uint32_t add(SurfaceVertex vertex, const Vec3& position, bool point = true) {
    const auto index = static_cast<std::uint32_t>(positions.size());
    vertex.body = bodies;
    surface.vertices.push_back(vertex);
    positions.push_back(position);
    if (point) surface.points.push_back(index);
    return index;
  }

  void sheet(const SurfaceVertex& vertex, std::uint32_t cells, double width, const Vec3& corner) {
    for (std::uint32_t i = 0; i <= cells; ++i) {
      for (std::uint32_t j = 0; j <= cells; ++j) {
        const std::uint32_t at = add(vertex, corner + Vec3{1.0 * i, 1.0 * j, 0} * (width / cells));
        if (i > 0) surface.edges.push_back({at - cells - 1, at});
        if (j > 0) surface.edges.push_back({at - 1, at});
        if (i == 0 || j == 0) continue;
        surface.edges.push_back({at - cells - 2, at});
        surface.triangles.push_back({at - cells - 2, at - 1, at});
        surface.triangles.push_back({at - cells - 2, at, at - cells - 1});
      }
    }
    ++bodies;
  }

  void rounded(double radius, const Vec3& from, const Vec3& to) {
    const SurfaceVertex vertex{
        .radius = radius, .core = 0.8 * radius, .offset = 1e-3, .rigid = true};
    const std::uint32_t a = add(vertex, from);
    const std::uint32_t b = from == to ? a : add(vertex, to);
    if (a != b) surface.edges.push_back({a, b});
    surface.triangles.push_back({a, b, b});
    ++bodies;
  }
};

Points shaken(Points points, Random& random, double by) {
  for (Vec3& point : points) {
    point += Vec3{random.uniform(-by, by), random.uniform(-by, by), random.uniform(-by, by)};
  }
  return points;
}

/// Some of every kind of feature and exemption.
Heap medley(Random& random, const Vec3& at) {
  Heap heap;
  heap.sheet({.radius = 0.002, .offset = 0.002}, 4, 1, at + Vec3{0, 0, 0.05});
  heap.sheet({.offset = 0.02}, 3, 0.9, at + Vec3{0.02, 0.03, 0.1});
  heap.sheet({.offset = 0.01, .rigid = true}, 2, 0.7, at + Vec3{0.1, 0, 0.15});
  heap.sheet({.offset = 0.1, .held = true, .rigid = true}, 1, 40, at + Vec3{-19, -20, 0});
  for (int i = 0; i < 8; ++i) {
    const Vec3 center = at + Vec3{0.11 * i, 0.3, 0.21};
    heap.rounded(0.05, center, center + Vec3{0, i % 3 == 0 ? 0.3 : 0, 0});
  }
  const SurfaceVertex fixed{.offset = 0.1, .held = true, .rigid = true};
  heap.surface.planes.push_back(
      {heap.add(fixed, at + Vec3{-0.02, 0, 0}, false), heap.add(fixed, at + Vec3{1, 0, 0}, false)});
  for (int i = 0; i < 8; ++i) heap.surface.vertices[i].held = true;
  heap.surface.vertices[12].ignores = 1;
  heap.surface.vertices[30].ignores = several_bodies;
  heap.surface.ignored = {joined_key(30, 0), joined_key(30, 2)};
  heap.surface.apart = {joined_key(2, 5)};
  heap.positions = shaken(heap.positions, random, 0.015);
  return heap;
}

class Sweeper {
 public:
  explicit Sweeper(const FeatureSurface& surface, Backend backend = Backend::threads)
      : executor_(backend) {
    collider_.set_surface(surface);
  }

  Outcome operator()(const Points& from, const Points& to) {
    from_.upload(from);
    to_.upload(to);
    const FeatureSweep sweep = collider_.sweep(from_, to_);
    std::vector<FeatureHit> hits;
    hits_.assign(sweep.hits);
    hits_.download(hits);
    Outcome outcome{sweep.free_fraction};
    for (const FeatureHit& hit : hits) outcome.hits.emplace_back(hit.pair.key, hit.time);
    return outcome;
  }

  [[nodiscard]] Outcome by_brute_force(const Points& from, const Points& to) const {
    const SurfaceView view = collider_.surface();
    Outcome outcome;
    const auto consider = [&](PairKind kind, std::uint32_t first, std::uint32_t second) {
      const FeaturePair pair = FeaturePair::of(kind, first, second);
      const std::array<std::uint32_t, 4> at = view.corners(pair);
      const auto* const split = at.begin() + (kind == PairKind::edge_edge ? 2 : 1);
      if (std::find_first_of(at.begin(), split, split, at.end()) != split) return;
      const SurfaceVertex& a = view.vertices[at[0]];
      const SurfaceVertex& b = view.vertices[at[3]];
      if (!view.may_meet(kind, at) || (is_sphere(at[0]) && is_sphere(at[3]) && at[0] > at[3]))
        return;
      const PairSweep sweep = sweep_pair(kind, corner_positions(from, at), corner_positions(to, at),
                                         a.core + b.core, clearance(a, b));
      outcome.free_fraction = std::min(outcome.free_fraction, sweep.free_fraction);
      if (sweep.time < 2) outcome.hits.emplace_back(pair.key, sweep.time);
    };
    for (std::uint32_t i = 0; i < view.points.size(); ++i) {
      for (std::uint32_t j = 0; j < view.triangles.size(); ++j) {
        consider(PairKind::vertex_face, view.points[i], j);
      }
      for (std::uint32_t j = 0; j < view.planes.size(); ++j) {
        consider(PairKind::vertex_plane, view.points[i], j);
      }
    }
    for (std::uint32_t i = 0; i < view.edges.size(); ++i) {
      for (std::uint32_t j = i + 1; j < view.edges.size(); ++j) consider(PairKind::edge_edge, i, j);
    }
    std::sort(outcome.hits.begin(), outcome.hits.end());
    return outcome;
  }

 private:
  /// It is the only vertex of its body.
  [[nodiscard]] bool is_sphere(std::uint32_t vertex) const {
    const Reads<SurfaceVertex> all = collider_.surface().vertices;
    const auto alike = [&](std::size_t i) {
      return i < all.size() && all[i].body == all[vertex].body;
    };
    return !alike(vertex - 1) && !alike(vertex + 1);
  }

  Executor executor_;
  FeatureCollider collider_{executor_};
  Buffer<Vec3> from_{executor_};
  Buffer<Vec3> to_{executor_};
  Buffer<FeatureHit> hits_{executor_};
};

Points blend(Points from, const Points& to, double share) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] += (to[i] - from[i]) * share;
  return from;
}

TEST(FeatureCollider, AgreesWithBruteForce) {
  Random random(1);
  std::set<PairKind> kinds;
  for (int trial = 0; trial < 12; ++trial) {
    const Heap heap = medley(random, trial % 2 == 0 ? Vec3{} : Vec3{1e4, -7e3, 2e3});
    const Points to = shaken(heap.positions, random, std::pow(10, -2.5 + trial / 4.0));
    Sweeper sweep(heap.surface);
    const Outcome outcome = sweep(heap.positions, to);
    ASSERT_EQ(outcome, sweep.by_brute_force(heap.positions, to)) << trial;
    for (const auto& hit : outcome.hits) kinds.insert(FeaturePair{hit.first}.kind());
  }
  EXPECT_EQ(kinds.size(), 3U);
}

TEST(FeatureCollider, AgreesWithBruteForceWhenEverythingMeets) {
  Random random(5);
  Heap heap;
  heap.sheet({.offset = 1e-3}, 12, 1, {});
  const Points to = shaken(heap.positions, random, 1);
  Sweeper sweep(heap.surface);
  const Outcome outcome = sweep(heap.positions, to);
  EXPECT_GT(outcome.hits.size(), 1000U);
  EXPECT_EQ(outcome, sweep.by_brute_force(heap.positions, to));
}

TEST(FeatureCollider, GivesTheSameBitsColdAndWarm) {
  Random random(2);
  const Heap heap = medley(random, {});
  Sweeper warm(heap.surface);
  Points safe = heap.positions;
  Points trial = safe;
  for (int i = 0; i < 300; ++i) {
    // As a solver does: a long sweep, and then ever smaller corrections.
    trial = shaken(i % 10 == 0 ? safe : trial, random, 0.05 * std::pow(0.6, i % 10));
    for (Vec3& point : trial) point.y += i % 7 == 0 ? 3 : 0;
    const Outcome outcome = warm(safe, trial);
    ASSERT_EQ(outcome, Sweeper(heap.surface)(safe, trial)) << i;
    safe = i % 30 == 29 ? heap.positions : blend(safe, trial, outcome.free_fraction);
  }
}

TEST(FeatureCollider, GivesTheSameBitsOnTheStrictBackEndAndEverySimdTarget) {
  Random random(3);
  const Heap heap = medley(random, {});
  Sweeper strict(heap.surface, Backend::strict);
  const std::array names{"scalar", "baseline", "avx2", "avx512"};
  std::deque<Sweeper> hosts;
  for (std::size_t target = 0; target <= static_cast<std::size_t>(widest_simd_target()); ++target) {
    setenv("STICTION_SIMD", names[target], 1);
    hosts.emplace_back(heap.surface);
  }
  unsetenv("STICTION_SIMD");
  for (const double by : {0.3, 0.05, 0.002, 0.002, 0.002}) {
    const Points to = shaken(heap.positions, random, by);
    const Outcome expected = strict(heap.positions, to);
    for (std::size_t target = 0; target < hosts.size(); ++target)
      ASSERT_EQ(hosts[target](heap.positions, to), expected) << names[target];
  }
}

TEST(FeatureCollider, TwoSpheresMakeOnePair) {
  Heap heap;
  heap.rounded(1, {}, {});
  heap.rounded(1, {10, 0, 0}, {10, 0, 0});
  const Outcome outcome = Sweeper(heap.surface)(heap.positions, {{100, 0, 0}, {10, 0, 0}});
  EXPECT_EQ(outcome.hits.size(), 1U);
  EXPECT_NEAR(outcome.free_fraction, (10 - 2.001) / 100, 1e-12);
}

TEST(FeatureCollider, ExaminesOnlyTheFirstPartOfAWildMotion) {
  Random random(4);
  Heap heap;
  for (int i = 0; i < 2; ++i) heap.sheet({.offset = 1e-4}, 20, 1, {0, 0, 0.01 * i});
  Sweeper warm(heap.surface);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(warm(heap.positions, heap.positions), Outcome{});
  Points to = shaken(heap.positions, random, 1e3);
  const Outcome outcome = warm(heap.positions, to);
  EXPECT_GT(outcome.free_fraction, 1e-6);
  EXPECT_LT(outcome.free_fraction, 1e-5);  // The layers meet by then.
  EXPECT_LT(outcome.hits.size(), 100000U);
  EXPECT_EQ(outcome, Sweeper(heap.surface)(heap.positions, to));
  to[5].y = std::nan("");
  EXPECT_EQ(warm(heap.positions, to), Outcome{0});
}

TEST(FeatureCollider, TakesAnEmptySurface) { EXPECT_EQ(Sweeper({})({}, {}), Outcome{}); }

}  // namespace
}  // namespace stiction
