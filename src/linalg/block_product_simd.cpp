// A row of a block is a pack of four, whose last lane is junk that no result depends on.
#include "linalg/block_product.hpp"
#include "linalg/four.hpp"

namespace stiction::STICTION_TARGET {
namespace {

using linalg::Four;

/// One core's own prefetching leaves a third of the memory's bandwidth unused.
STICTION_INLINE void fetch_ahead(const Mat3* block) {
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(block) + 8192;
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));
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

void arrange_nodes(const BlockProduct& task, std::size_t begin, std::size_t end) {
  const BlockProduct t = task;
  Four* const x = reinterpret_cast<Four*>(t.x_by_row);
  for (std::size_t node = begin; node < end; ++node) {
    x[t.row_of_node[node]] = Four{t.x[node].x, t.x[node].y, t.x[node].z, 0};
  }
}

/// Each block is read once, and serves its row and its column.
void multiply_rows(const BlockProduct& task, std::size_t begin, std::size_t end) {
  const BlockProduct t = task;
  const Four* const x = reinterpret_cast<const Four*>(t.x_by_row);
  Four* const y = reinterpret_cast<Four*>(t.y_by_row);
  std::size_t at = t.starts[begin];
  for (std::size_t row = begin; row < end; ++row) {
    const std::size_t stop = t.starts[row + 1];
    const Vec3 own = t.x_by_row[row].value;
    BlockRows sums;
    for (; begin > 0 && at < stop && t.columns[at] < begin; ++at) {
      sums.add_products(BlockRows::of(t.blocks[at]), x[t.columns[at]]);
    }
    for (; at < stop; ++at) {
      const std::size_t column = t.columns[at];
      fetch_ahead(t.blocks + at);
      const BlockRows block = BlockRows::of(t.blocks[at]);
      sums.add_products(block, x[column]);
      y[column] += block.transposed_times(own);
    }
    y[row] = sums.row_sums();
  }
  // Rows of later ranges leave this one's columns to it.
  for (std::size_t column = begin; end < t.rows && column < end; ++column) {
    const std::size_t stop = t.mirror_starts[column + 1];
    std::size_t next = stop;
    while (next > t.mirror_starts[column] && t.mirrors[next - 1].row >= end) --next;
    for (; next < stop; ++next) {
      const auto [block, row] = t.mirrors[next];
      y[column] += BlockRows::of(t.blocks[block]).transposed_times(t.x_by_row[row].value);
    }
  }
}

void finish_nodes(const BlockProduct& task, std::size_t begin, std::size_t end) {
  const BlockProduct t = task;
  const Four* const y = reinterpret_cast<const Four*>(t.y_by_row);
  for (std::size_t node = begin; node < end; ++node) {
    fetch_ahead(t.diagonal + node);
    const Four sum =
        y[t.row_of_node[node]] + BlockRows::of(t.diagonal[node]).transposed_times(t.x[node]);
    t.y[node] = {sum[0], sum[1], sum[2]};
  }
}

}  // namespace

BlockProductKernels block_product_kernels() { return {arrange_nodes, multiply_rows, finish_nodes}; }

}  // namespace stiction::STICTION_TARGET
