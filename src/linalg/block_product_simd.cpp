// A row of a block is a pack of four, whose last lane is junk that no result depends on.
#include "linalg/block_product.hpp"
#include "linalg/four.hpp"

namespace stiction::STICTION_TARGET {
namespace {

using linalg::Four;

/// One core's own prefetching leaves a third of the memory's bandwidth unused, and is late for the
/// nearest cache too.
STICTION_INLINE void fetch_ahead(const Mat3* block) {
  const auto here = reinterpret_cast<std::uintptr_t>(block);
  __builtin_prefetch(reinterpret_cast<const void*>(here + 8192), 0, 2);
  __builtin_prefetch(reinterpret_cast<const void*>(here + 640), 0, 3);
}

struct BlockRows {
  Four x{};
  Four y{};
  Four z{};

  STICTION_INLINE static BlockRows of(const Mat3& block) {
    return {*reinterpret_cast<const Four*>(&block.x), *reinterpret_cast<const Four*>(&block.y),
            *reinterpret_cast<const Four*>(&block.z)};
  }
  [[nodiscard]] STICTION_INLINE Four transposed_times(const Vec3& v) const {
    return x * v.x + y * v.y + z * v.z;
  }
  STICTION_INLINE void add_products(const BlockRows& block, const Four& v) {
    x += block.x * v;
    y += block.y * v;
    z += block.z * v;
  }
  [[nodiscard]] STICTION_INLINE Four row_sums() const {
    const Four even = __builtin_shufflevector(x, y, 0, 4, 2, 6);
    const Four odd = __builtin_shufflevector(x, y, 1, 5, 3, 7);
    return __builtin_shufflevector(even, z, 0, 1, 4, 5) +
           __builtin_shufflevector(odd, z, 0, 1, 5, 5) +
           __builtin_shufflevector(even, z, 2, 3, 6, 7);
  }
};

/// One range of rows. A row's entries of x and y are needed only until the product has gone the
/// bandwidth past it, so they are kept in rings that stay in the cache.
class RowRange {
 public:
  STICTION_INLINE RowRange(const BlockProduct& task, std::size_t begin, std::size_t end)
      : task_(task), begin_(begin), end_(end) {
    while (mask_ < task.bandwidth) mask_ = 2 * mask_ + 1;
    task_.x_window += begin;
    task_.y_window += begin;
  }

  STICTION_INLINE void arrange(std::size_t row) const {
    if (row + near_future < end_)
      __builtin_prefetch(task_.x + task_.node_of_row[row + near_future]);
    x(row) = padded(row);
  }

  /// Each block is read once, and serves its row and its column.
  STICTION_INLINE void multiply(std::size_t row) const {
    std::size_t at = task_.starts[row];
    const std::size_t stop = task_.starts[row + 1];
    const Vec3 own = task_.x_window[place(row)].value;
    BlockRows sums;
    for (; begin_ > 0 && at < stop && task_.columns[at] < begin_; ++at) {
      sums.add_products(BlockRows::of(task_.blocks[at]), padded(task_.columns[at]));
    }
    for (; at < stop; ++at) {
      const std::size_t column = task_.columns[at];
      fetch_ahead(task_.blocks + at);
      const BlockRows block = BlockRows::of(task_.blocks[at]);
      sums.add_products(block, x(column));
      y(column) += block.transposed_times(own);
    }
    y(row) = sums.row_sums();
  }

  /// Rows of later ranges leave this one's columns to it.
  STICTION_INLINE void add_later_rows(std::size_t column) const {
    const std::size_t stop = task_.mirror_starts[column + 1];
    std::size_t next = stop;
    while (next > task_.mirror_starts[column] && task_.mirrors[next - 1].row >= end_) --next;
    for (; next < stop; ++next) {
      const auto [block, row] = task_.mirrors[next];
      y(column) +=
          BlockRows::of(task_.blocks[block]).transposed_times(task_.x[task_.node_of_row[row]]);
    }
  }

  STICTION_INLINE void finish(std::size_t row) const {
    if (row + near_future < end_) {
      const std::uint32_t later = task_.node_of_row[row + near_future];
      __builtin_prefetch(task_.diagonal + later);
      __builtin_prefetch(&task_.diagonal[later].z.z);
      __builtin_prefetch(task_.y + later, 1);
    }
    const std::uint32_t node = task_.node_of_row[row];
    const Four sum =
        y(row) +
        BlockRows::of(task_.diagonal[node]).transposed_times(task_.x_window[place(row)].value);
    task_.y[node] = {sum[0], sum[1], sum[2]};
  }

 private:
  static constexpr std::size_t near_future = 96;

  [[nodiscard]] STICTION_INLINE std::size_t place(std::size_t row) const {
    return (row - begin_) & mask_;
  }
  [[nodiscard]] STICTION_INLINE Four& x(std::size_t row) const {
    return reinterpret_cast<Four*>(task_.x_window)[place(row)];
  }
  [[nodiscard]] STICTION_INLINE Four& y(std::size_t row) const {
    return reinterpret_cast<Four*>(task_.y_window)[place(row)];
  }
  [[nodiscard]] STICTION_INLINE Four padded(std::size_t row) const {
    const Vec3& value = task_.x[task_.node_of_row[row]];
    return Four{value.x, value.y, value.z, 0};
  }

  BlockProduct task_;  ///< A copy, which no store can alias.
  std::size_t begin_;
  std::size_t end_;
  std::size_t mask_ = 0;
};

}  // namespace

void multiply_block_rows(const BlockProduct& task, std::size_t begin, std::size_t end) {
  const RowRange range(task, begin, end);
  std::size_t finished = begin;
  // All three in one loop, so that the stream of blocks never pauses.
  for (std::size_t row = begin; row < end; ++row) {
    range.arrange(row);
    range.multiply(row);
    if (finished + task.bandwidth <= row) range.finish(finished++);
  }
  for (; finished < end; ++finished) {
    if (end < task.rows) range.add_later_rows(finished);
    range.finish(finished);
  }
}

}  // namespace stiction::STICTION_TARGET
