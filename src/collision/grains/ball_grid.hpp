// Finds the balls that overlap, by a hashed grid. It has a level for each power of two in size, so
// a boulder or a bullet does not make every cell large.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/hash.hpp"
#include "exec/buffer.hpp"
#include "math/pack.hpp"

namespace stiction::grains {

struct Ball {
  Vec3 center;
  double radius = 0;  ///< Zero leaves it out.
};

struct GridEntry {
  Ball ball;
  std::uint64_t cell = 0;
  std::uint32_t index = 0;  ///< Of the ball.
  std::uint32_t level = 0;
};

struct GridView {
  using Cell = Vec3Of<std::int64_t>;

  Reads<GridEntry> entries;     ///< By bucket, and in no fixed order within one.
  Reads<std::uint32_t> starts;  ///< A power of two of buckets, and the end of the last.
  double finest = 0;            ///< m: the cells of level 0.
  std::uint64_t levels = 0;     ///< A bit for each level that holds a ball.

  /// No ball of the level is wider than this.
  [[nodiscard]] STICTION_INLINE double cell_size(std::uint32_t level) const {
    return finest * static_cast<double>(std::uint64_t{1} << level);
  }
  STICTION_INLINE static Cell cell_at(const Vec3& scaled) {
    const auto whole = [](double x) {
      return static_cast<std::int64_t>(std::floor(larger(-1e15, smaller(1e15, x))));
    };
    return {whole(scaled.x), whole(scaled.y), whole(scaled.z)};
  }
  /// Far cells may share a key, and neighbours never do.
  STICTION_INLINE static std::uint64_t key_of(const Cell& cell, std::uint64_t level) {
    const auto low = [](std::int64_t x) { return static_cast<std::uint64_t>(x) & 0x7ffffU; };
    return level << 57U | low(cell.z) << 38U | low(cell.y) << 19U | low(cell.x);
  }
  /// Neighbours along x stay neighbours in memory.
  [[nodiscard]] STICTION_INLINE std::size_t bucket_of(std::uint64_t key) const {
    return (mix_bits(key >> 19U) + key) & (starts.size() - 2);
  }

  /// Over all entries, calls visit(index of the other ball) once for each pair that overlaps.
  template <class Visit>
  STICTION_INLINE void for_each_near(const GridEntry& entry, const Visit& visit) const {
    for (std::uint32_t level = entry.level; levels >> level != 0; ++level) {
      if ((levels >> level & 1U) == 0) continue;
      const double size = cell_size(level);
      const double reach = entry.ball.radius + size / 2;
      const Cell low = cell_at((entry.ball.center - Vec3{reach, reach, reach}) / size);
      const Cell high = cell_at((entry.ball.center + Vec3{reach, reach, reach}) / size);
      for (Cell cell = low; cell.z <= high.z; ++cell.z) {
        for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
          for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
            search_cell(entry, key_of(cell, level), visit);
          }
        }
      }
    }
  }

  template <class Visit>
  STICTION_INLINE void search_cell(const GridEntry& entry, std::uint64_t key,
                                   const Visit& visit) const {
    const std::size_t bucket = bucket_of(key);
    for (std::uint32_t place = starts[bucket]; place < starts[bucket + 1]; ++place) {
      const GridEntry& other = entries[place];
      if (other.cell != key || (other.level == entry.level && other.index <= entry.index)) continue;
      const double reach = entry.ball.radius + other.ball.radius;
      if (norm_squared(entry.ball.center - other.ball.center) <= reach * reach) visit(other.index);
    }
  }
};

class BallGrid {
 public:
  explicit BallGrid(Executor& executor)
      : executor_(executor), entries_(executor), starts_(executor), ranks_(executor) {}

  /// The view lasts until the next call. The balls must be finite.
  [[nodiscard]] GridView build(Reads<Ball> balls);

 private:
  Executor& executor_;
  Buffer<GridEntry> entries_;
  Buffer<std::uint32_t> starts_;
  Buffer<std::uint32_t> ranks_;  ///< Each ball's place within its bucket.
};

}  // namespace stiction::grains
