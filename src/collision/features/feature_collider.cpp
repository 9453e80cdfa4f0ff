#include "collision/features/feature_collider.hpp"

#include "collision/features/candidates.hpp"
#include "collision/features/pair_sweep.hpp"
#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

/// The candidates, and then each point with each plane. That is the order of their keys.
struct PairList {
  SurfaceView surface;
  Reads<std::uint64_t> keys;

  [[nodiscard]] std::size_t size() const {
    return keys.size() + surface.points.size() * surface.planes.size();
  }
  STICTION_INLINE FeaturePair operator[](std::size_t index) const {
    if (index < keys.size()) return {keys[index]};
    const auto rest = static_cast<std::uint32_t>(index - keys.size());
    const auto planes = static_cast<std::uint32_t>(surface.planes.size());
    return FeaturePair::of(PairKind::vertex_plane, surface.points[rest / planes], rest % planes);
  }
};

struct SweepTally {
  double free_fraction = 1;
  std::uint64_t hits = 0;

  STICTION_INLINE SweepTally operator+(const SweepTally& b) const {
    return {smaller(free_fraction, b.free_fraction), hits + b.hits};
  }
};

/// What last parted a candidate, with all that it takes to try that again. All zero at first.
struct Parting {
  std::array<std::uint32_t, 4> corners;
  std::array<float, 3> direction;  ///< A little shorter than one.
  float clearance;                 ///< Rounded up.
};

struct SweepPairs {
  static constexpr std::size_t grain = 512;
  PairList pairs;
  Reads<Vec3> from;
  Reads<Vec3> to;
  double rounding;
  Writes<Parting> partings;
  Writes<double> times;
  Writes<std::uint32_t> flags;

  STICTION_INLINE SweepTally operator()(std::size_t index) const {
    const FeaturePair pair = pairs[index];
    const PairKind kind = pair.kind();
    const bool plane = kind == PairKind::vertex_plane;
    flags[index] = 0;
    if (!plane && still_parts(kind, partings[index])) return {};
    const std::array<std::uint32_t, 4> corners = pairs.surface.corners(pair);
    const SurfaceVertex& a = pairs.surface.vertices[corners[0]];
    const SurfaceVertex& b = pairs.surface.vertices[corners[3]];
    const std::array<Vec3, 4> start = corner_positions(from, corners);
    const std::array<Vec3, 4> end = corner_positions(to, corners);
    const double wanted = clearance(a, b);
    if (plane &&
        (stays_above(start, end, wanted + rounding) || !pairs.surface.may_meet(kind, corners))) {
      return {};
    }
    const PairSweep sweep = sweep_pair(kind, start, end, a.core + b.core, wanted);
    if (!plane) {
      const Vec3 way = sweep.normal * (1 - 1e-6);
      partings[index] = {
          corners,
          {static_cast<float>(way.x), static_cast<float>(way.y), static_cast<float>(way.z)},
          static_cast<float>(wanted * (1 + 1e-6))};
    }
    if (sweep.time >= 2) return {};
    flags[index] = 1;
    times[index] = sweep.time;
    return {sweep.free_fraction, 1};
  }

  [[nodiscard]] STICTION_INLINE bool still_parts(PairKind kind, const Parting& parting) const {
    const Vec3 way{parting.direction[0], parting.direction[1], parting.direction[2]};
    return smaller(separation_along(kind, way, corner_positions(from, parting.corners)),
                   separation_along(kind, way, corner_positions(to, parting.corners))) >
           parting.clearance + rounding;
  }

  /// The height times the normal's length is a parabola in time, above its least Bezier point.
  STICTION_INLINE static bool stays_above(const std::array<Vec3, 4>& start,
                                          const std::array<Vec3, 4>& end, double reach) {
    const Vec3 n0 = start[2] - start[1];
    const Vec3 n1 = end[2] - end[1];
    const Vec3 w0 = start[0] - start[1];
    const Vec3 w1 = end[0] - end[1];
    const double least =
        smaller(smaller(dot(n0, w0), dot(n1, w1)), (dot(n0, w1) + dot(n1, w0)) / 2);
    return least > 0 && least * least > reach * reach * larger(norm_squared(n0), norm_squared(n1));
  }
};

struct GatherHits {
  static constexpr std::size_t grain = 8192;
  PairList pairs;
  Reads<double> times;
  Reads<std::uint32_t> starts;
  double share;
  Writes<FeatureHit> hits;

  STICTION_INLINE void operator()(std::size_t index) const {
    const std::size_t next = index + 1 < starts.size() ? starts[index + 1] : hits.size();
    if (next == starts[index]) return;
    hits[starts[index]] = {pairs[index], times[index] < 1 ? times[index] * share : times[index]};
  }
};

}  // namespace

struct FeatureCollider::Implementation {
  Executor& executor;
  Buffer<SurfaceVertex> vertices{executor};
  Buffer<std::uint32_t> points{executor};
  Buffer<std::array<std::uint32_t, 2>> edges{executor};
  Buffer<std::array<std::uint32_t, 3>> triangles{executor};
  Buffer<SurfacePlane> planes{executor};
  Buffer<std::uint64_t> apart{executor};
  Buffer<std::uint64_t> ignored{executor};
  Candidates candidates{executor};
  Buffer<Parting> partings{executor};
  Buffer<double> times{executor};
  Buffer<std::uint32_t> flags{executor};
  Buffer<FeatureHit> hits{executor};
};

FeatureCollider::FeatureCollider(Executor& executor)
    : implementation_(new Implementation{executor}) {}

FeatureCollider::~FeatureCollider() = default;

void FeatureCollider::set_surface(const FeatureSurface& surface) {
  Implementation& own = *implementation_;
  own.vertices.upload(surface.vertices);
  own.points.upload(surface.points);
  own.edges.upload(surface.edges);
  own.triangles.upload(surface.triangles);
  own.planes.upload(surface.planes);
  own.apart.upload(surface.apart);
  own.ignored.upload(surface.ignored);
  own.candidates.set_surface(surface);
}

SurfaceView FeatureCollider::surface() const {
  const Implementation& own = *implementation_;
  return {own.vertices, own.points, own.edges, own.triangles, own.planes, own.apart, own.ignored};
}

FeatureSweep FeatureCollider::sweep(Reads<Vec3> from, Reads<Vec3> to) {
  Implementation& own = *implementation_;
  const Candidates::Cover cover = own.candidates.cover(surface(), from, to);
  if (cover.fresh) own.partings.assign_zeros(own.candidates.keys().size());
  if (cover.share == 0) return {0, {}};

  const PairList pairs{surface(), own.candidates.keys()};
  own.times.resize(pairs.size());
  own.flags.resize(pairs.size());
  const SweepTally tally = reduce(own.executor, pairs.size(), SweepTally{},
                                  SweepPairs{pairs, from, cover.end, own.candidates.rounding(),
                                             own.partings, own.times, own.flags},
                                  Sum{});
  own.hits.resize(tally.hits);
  if (tally.hits > 0) {
    exclusive_scan(own.executor, own.flags);
    launch(own.executor, pairs.size(),
           GatherHits{pairs, own.times, own.flags, cover.share, own.hits});
  }
  own.candidates.expect_start(tally.free_fraction);
  return {tally.free_fraction * cover.share, own.hits};
}

}  // namespace stiction
