#include "collision/features/candidates.hpp"

#include <algorithm>
#include <limits>

#include "collision/features/pair_sweep.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

constexpr double margin_over_size = 0.125;
constexpr unsigned searches_per_order = 8;
constexpr double wild_coordinate = 1e30;  ///< Boxes in single precision end soon after.

/// Where vertices are from the kept path: at its end, and at the two likeliest starts. Only the
/// size of each box counts, since a shift of everything changes no distance.
struct Straying {
  std::array<Aabb, 3> boxes;
  double coordinates = 0;  ///< A bound on them, or a NaN.

  STICTION_INLINE Straying operator+(const Straying& b) const {
    Straying both{boxes, Worst{}(coordinates, b.coordinates)};
    for (int i = 0; i < 3; ++i) both.boxes[i].include(b.boxes[i]);
    return both;
  }

  [[nodiscard]] double spread(int i) const { return norm(boxes[i].size()); }
};

STICTION_INLINE double coordinate_bound(const Vec3& from, const Vec3& to) {
  const Vec3 sum = abs(from) + abs(to);
  return sum.x + sum.y + sum.z;
}

struct MeasureCoordinates {
  static constexpr std::size_t grain = 8192;
  Reads<Vec3> from;
  Reads<Vec3> to;

  STICTION_INLINE double operator()(std::size_t index) const {
    return coordinate_bound(from[index], to[index]);
  }
};

/// An index takes a run of vertices, so that the boxes stay in registers.
struct MeasureStraying {
  static constexpr std::size_t run = 32;
  static constexpr std::size_t grain = 256;
  Reads<Vec3> from;
  Reads<Vec3> to;
  Reads<Vec3> path_start;
  Reads<Vec3> path_end;
  std::array<double, 2> starts;

  STICTION_INLINE Straying operator()(std::size_t index) const {
    const std::size_t first = index * run;
    const std::size_t last = smaller(first + run, from.size());
    double coordinates = 0;
    for (std::size_t i = first; i < last; ++i) {
      coordinates = Worst{}(coordinates, coordinate_bound(from[i], to[i]));
    }
    return {{box(to, 1, first, last), box(from, starts[0], first, last),
             box(from, starts[1], first, last)},
            coordinates};
  }

  [[nodiscard]] STICTION_INLINE Aabb box(Reads<Vec3> points, double share, std::size_t first,
                                         std::size_t last) const {
    Aabb box;
    for (std::size_t i = first; i < last; ++i) {
      box.include(points[i] - path_start[i] * (1 - share) - path_end[i] * share);
    }
    return box;
  }
};

struct ShortenPath {
  Reads<Vec3> from;
  Reads<Vec3> to;
  double share;
  Writes<Vec3> end;

  STICTION_INLINE void operator()(std::size_t index) const {
    end[index] = from[index] + (to[index] - from[index]) * share;
  }
};

}  // namespace

Candidates::Candidates(Executor& executor)
    : executor_(executor),
      tree_(executor),
      carrier_pairs_(executor),
      features_(executor),
      path_start_(executor),
      path_end_(executor) {}

void Candidates::set_surface(const FeatureSurface& surface) {
  tree_.set_surface(surface);
  features_.clear();
  budget_ = 250000 + 32 * std::uint64_t{tree_.view().carriers.size()};
  margin_ = 0;
  searches_ = 0;
  wasted_ = 2;
}

Candidates::Cover Candidates::cover(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to) {
  const Fit fit = compare(from, to);
  if (fit == Fit::wild) return {0, from, false};
  if (fit == Fit::inside || !tree_.any_moves()) {
    wasted_ = 0;
    return {1, to, false};
  }
  if (searches_++ % searches_per_order == 0) tree_.order(surface, from);
  // A margin slows the search, so it is tried only now and then while it does not pay.
  const bool hopeful = wasted_ < 2 || wasted_ % 3 == 0;
  ++wasted_;
  margin_ = hopeful ? margin_over_size * tree_.typical_size() : 0;
  if (margin_ > 0 && search(surface, from, to, margin_, budget_)) {
    path_start_.assign(from);
    path_end_.assign(to);
    starts_ = {};
    return {1, to, true};
  }
  margin_ = 0;
  if (search(surface, from, to, 0, budget_)) return {1, to, true};
  return search_in_part(surface, from, to);
}

void Candidates::expect_start(double free_fraction) {
  starts_[1] = starts_[0] + free_fraction * (1 - starts_[0]);
}

Candidates::Fit Candidates::compare(Reads<Vec3> from, Reads<Vec3> to) {
  Straying straying;
  if (margin_ > 0) {
    straying = reduce(executor_, chunk_count(from.size(), MeasureStraying::run), straying,
                      MeasureStraying{from, to, path_start_, path_end_, starts_}, Sum{});
  } else {
    straying.coordinates =
        reduce(executor_, from.size(), 0.0, MeasureCoordinates{from, to}, Worst{});
  }
  if (!(straying.coordinates < wild_coordinate)) return Fit::wild;
  rounding_ = roundings_in_reach * distance_rounding(straying.coordinates);
  if (margin_ == 0) return Fit::outside;
  const int best = straying.spread(1) <= straying.spread(2) ? 1 : 2;
  starts_[0] = starts_[best - 1];
  const double needed = std::max(straying.spread(0), straying.spread(best)) + 4 * rounding_;
  return needed < 0.99 * margin_ ? Fit::inside : Fit::outside;
}

bool Candidates::search(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to, double margin,
                        std::uint64_t budget) {
  tree_.fit(surface, from, to, margin);
  const CarrierTreeView tree = tree_.view();
  if (!carrier_pairs_.count(tree, budget)) return false;
  features_.find(surface, tree, carrier_pairs_.list(tree), from, to, margin + 2 * rounding_);
  return true;
}

Candidates::Cover Candidates::search_in_part(const SurfaceView& surface, Reads<Vec3> from,
                                             Reads<Vec3> to) {
  // What is crowded even at rest needs a larger budget, up to what 32-bit counts can hold.
  constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max() / 16;
  tree_.order(surface, from);
  tree_.fit(surface, from, from, 0);
  const std::optional<std::uint64_t> at_rest = carrier_pairs_.count(tree_.view(), most);
  const std::uint64_t budget = std::max(budget_, std::min(3 * at_rest.value_or(0), most));
  if (budget > budget_ && search(surface, from, to, 0, budget)) return {1, to, true};
  path_end_.resize(from.size());
  double share = 1;
  for (int tries = 0; at_rest && tries < 24; ++tries) {
    share /= tries < 4 ? 2 : 8;
    launch(executor_, from.size(), ShortenPath{from, to, share, path_end_});
    if (search(surface, from, path_end_, 0, budget)) return {share, path_end_, true};
  }
  return {0, from, true};
}

}  // namespace stiction
