#include "collision/grains/ball_grid.hpp"

#include <bit>

#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction::grains {
namespace {

/// The sum of the radii, and their number.
struct MeasureBalls {
  Reads<Ball> balls;
  STICTION_INLINE Vec3 operator()(std::size_t index) const {
    return {balls[index].radius, balls[index].radius > 0 ? 1.0 : 0.0, 0};
  }
};

STICTION_INLINE GridEntry entry_of(const GridView& grid, const Ball& ball, std::size_t index) {
  std::uint32_t level = 0;
  while (level < 62 && grid.cell_size(level) < 2 * ball.radius) ++level;
  return {ball, GridView::key_of(GridView::cell_at(ball.center / grid.cell_size(level)), level),
          static_cast<std::uint32_t>(index), level};
}

struct CountBuckets {
  GridView grid;
  Reads<Ball> balls;
  Writes<std::uint32_t> counts;
  Writes<std::uint32_t> ranks;
  STICTION_INLINE std::uint64_t operator()(std::size_t index) const {
    if (!(balls[index].radius > 0)) return 0;
    const GridEntry entry = entry_of(grid, balls[index], index);
    ranks[index] = atomic_add(counts[grid.bucket_of(entry.cell)], 1);
    return std::uint64_t{1} << entry.level;
  }
};

struct EitherBit {
  STICTION_INLINE std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a | b; }
};

struct FillBuckets {
  GridView grid;
  Reads<Ball> balls;
  Reads<std::uint32_t> ranks;
  Writes<GridEntry> entries;
  STICTION_INLINE void operator()(std::size_t index) const {
    if (!(balls[index].radius > 0)) return;
    const GridEntry entry = entry_of(grid, balls[index], index);
    entries[grid.starts[grid.bucket_of(entry.cell)] + ranks[index]] = entry;
  }
};

}  // namespace

GridView BallGrid::build(Reads<Ball> balls) {
  const Vec3 totals = reduce(executor_, balls.size(), Vec3{}, MeasureBalls{balls}, Sum{});
  const auto count = static_cast<std::size_t>(totals.y);
  if (count == 0) return {};
  entries_.resize(count);
  ranks_.resize(balls.size());
  starts_.assign_zeros(std::bit_ceil(2 * count) + 1);
  // Level 8 takes balls up to a quarter above the mean, so like grains share it.
  GridView grid{entries_, starts_, 2.5 * totals.x / totals.y / 256};
  grid.levels = reduce(executor_, balls.size(), std::uint64_t{0},
                       CountBuckets{grid, balls, starts_, ranks_}, EitherBit{});
  exclusive_scan(executor_, starts_);
  launch(executor_, balls.size(), FillBuckets{grid, balls, ranks_, entries_});
  return grid;
}

}  // namespace stiction::grains
