#include "linalg/block_matrix.hpp"

#include <algorithm>

#include "exec/launch.hpp"
#include "exec/parallel.hpp"
#include "exec/teams.hpp"
#include "linalg/lists.hpp"

namespace stiction::linalg {
namespace {

struct OffDiagonal {
  Reads<std::uint32_t> row_of_node;
  Reads<std::uint32_t> starts;
  Reads<std::uint32_t> columns;
  Reads<std::uint32_t> mirror_starts;
  Reads<MirroredBlock> mirrors;
  Reads<Mat3> blocks;
};

struct BalanceDiagonal {
  OffDiagonal matrix;
  Writes<Mat3> diagonal;

  STICTION_INLINE void operator()(std::size_t node) const {
    const std::uint32_t row = matrix.row_of_node[node];
    // The sum is symmetric, so it does not matter which blocks are transposed.
    Mat3 sum;
    for (std::uint32_t at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
      sum += matrix.blocks[at];
    }
    for (std::uint32_t at = matrix.mirror_starts[row]; at < matrix.mirror_starts[row + 1]; ++at) {
      sum += matrix.blocks[matrix.mirrors[at].block];
    }
    diagonal[node] = (sum + transposed(sum)) * -0.5;
  }
};

struct ArrangeByRow {
  Reads<std::uint32_t> row_of_node;
  Reads<Vec3> x;
  Writes<PaddedVec3> x_by_row;

  STICTION_INLINE void operator()(std::size_t node) const {
    x_by_row[row_of_node[node]] = {x[node]};
  }
};

/// Gathers the terms that block_product_simd.cpp scatters, in the same order.
struct MultiplyRow {
  OffDiagonal matrix;
  Reads<Mat3> diagonal;
  Reads<PaddedVec3> x_by_row;
  Writes<Vec3> y;

  STICTION_INLINE void operator()(std::size_t node) const {
    const std::uint32_t row = matrix.row_of_node[node];
    Mat3 terms;
    for (std::uint32_t at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
      const Mat3& block = matrix.blocks[at];
      const Vec3 x = x_by_row[matrix.columns[at]].value;
      terms += {scaled(block.x, x), scaled(block.y, x), scaled(block.z, x)};
    }
    Vec3 sum = terms.column(0) + terms.column(1) + terms.column(2);
    for (std::uint32_t at = matrix.mirror_starts[row]; at < matrix.mirror_starts[row + 1]; ++at) {
      const MirroredBlock mirror = matrix.mirrors[at];
      sum += matrix.blocks[mirror.block].transposed_times(x_by_row[mirror.row].value);
    }
    y[node] = sum + diagonal[node].transposed_times(x_by_row[row].value);
  }
};

/// MultiplyRow for a GPU, with the same bits: a lane for each entry of a block, so that a warp
/// reads whole lines of memory, and a reduction within the warp in place of the atomic additions of
/// Zheng, Luo and Li's section 5.1.
struct MultiplyRowInTeam {
  static constexpr int lanes = 9;
  OffDiagonal matrix;
  Reads<std::uint32_t> node_of_row;
  Reads<Mat3> diagonal;
  Reads<PaddedVec3> x_by_row;
  Writes<Vec3> y;

  template <class Team>
  STICTION_INLINE void operator()(std::size_t row, Team& team) const {
    const int i = team.lane() / 3;
    const int j = team.lane() % 3;
    double term = 0;
    for (std::uint32_t at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
      term += matrix.blocks[at][i][j] * x_by_row[matrix.columns[at]].value[j];
    }
    // From here on each lane sums component j, and the three values of i share out the mirrors.
    double sum = team.exchange(term, 3 * j);
    sum += team.exchange(term, 3 * j + 1);
    sum += team.exchange(term, 3 * j + 2);
    const std::uint32_t end = matrix.mirror_starts[row + 1];
    for (std::uint32_t at = matrix.mirror_starts[row]; at < end; at += 3) {
      if (at + i < end) {
        const MirroredBlock mirror = matrix.mirrors[at + i];
        term = dot(matrix.blocks[mirror.block].column(j), x_by_row[mirror.row].value);
      }
      for (int next = 0; next < 3 && at + next < end; ++next)
        sum += team.exchange(term, 3 * next + j);
    }
    if (i > 0) return;
    const std::uint32_t node = node_of_row[row];
    y[node][j] = sum + dot(diagonal[node].column(j), x_by_row[row].value);
  }
};

}  // namespace

BlockMatrix::BlockMatrix(Executor& executor, SimdTarget target)
    : executor_(executor), multiply_rows_(STICTION_FOR_TARGET(target, multiply_block_rows)) {
  set_pattern({0, {}});
}

void BlockMatrix::set_pattern(const BlockPattern& pattern, std::size_t spare) {
  included_ = nullptr;
  row_of_node_.upload(pattern.row_of_node);
  std::vector<std::uint32_t> node_of_row(rows());
  for (std::uint32_t node = 0; node < rows(); ++node) node_of_row[pattern.row_of_node[node]] = node;
  node_of_row_.upload(node_of_row);
  bandwidth_ = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (pattern.starts[row] < pattern.starts[row + 1])
      bandwidth_ = std::max(bandwidth_, row - pattern.columns[pattern.starts[row]]);
  }
  starts_.upload(pattern.starts);
  columns_.upload(pattern.columns);
  const Lists<MirroredBlock> mirrors(rows(), [&](const auto& add) {
    for (std::uint32_t row = 0; row < rows(); ++row) {
      for (std::uint32_t at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at) {
        add(pattern.columns[at], MirroredBlock{at, row});
      }
    }
  });
  mirror_starts_.upload(mirrors.starts);
  mirrors_.upload(mirrors.items);
  blocks_.assign_zeros(pattern.columns.size() + spare + 1);
  diagonal_.assign_zeros(rows() + 1);
  x_by_row_.resize(rows());
  if (executor_.on_host()) y_by_row_.resize(rows());
}

void BlockMatrix::balance_diagonal() {
  launch(executor_, rows(),
         BalanceDiagonal{{row_of_node_, starts_, columns_, mirror_starts_, mirrors_, blocks_},
                         diagonal_});
  included_ = nullptr;
}

void BlockMatrix::include(OuterProducts& products) {
  products.add_diagonal(diagonal_);
  included_ = &products;
}

void BlockMatrix::multiply(Reads<Vec3> x, Writes<Vec3> y) const {
  if (executor_.on_host()) {
    multiply_on_host(x, y);
  } else {
    multiply_by_kernel(x, y, executor_.backend() == Backend::cuda);
  }
  if (included_ != nullptr) included_->add_product(x, y);
}

void BlockMatrix::multiply_by_kernel(Reads<Vec3> x, Writes<Vec3> y, bool in_teams) const {
  const OffDiagonal matrix{row_of_node_, starts_, columns_, mirror_starts_, mirrors_, blocks_};
  launch(executor_, rows(), ArrangeByRow{row_of_node_, x, x_by_row_});
  if (in_teams) {
    launch_teams(executor_, rows(),
                 MultiplyRowInTeam{matrix, node_of_row_, diagonal_, x_by_row_, y});
  } else {
    launch(executor_, rows(), MultiplyRow{matrix, diagonal_, x_by_row_, y});
  }
}

void BlockMatrix::multiply_on_host(Reads<Vec3> x, Writes<Vec3> y) const {
  const BlockProduct task{rows(),
                          bandwidth_,
                          node_of_row_.view().data(),
                          starts_.view().data(),
                          columns_.view().data(),
                          blocks_.view().data(),
                          mirror_starts_.view().data(),
                          mirrors_.view().data(),
                          diagonal_.view().data(),
                          x.data(),
                          y.data(),
                          x_by_row_.view().data(),
                          y_by_row_.view().data()};
  // A block between two ranges is read twice, so there are no more ranges than threads.
  constexpr std::size_t least_range = 2048;
  const std::size_t ranges =
      rows() < 2 * least_range ? 1 : std::min(rows() / least_range, thread_count());
  for_each_chunk(rows(), chunk_count(rows(), ranges),
                 [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                   multiply_rows_(task, begin, end);
                 });
}

}  // namespace stiction::linalg
