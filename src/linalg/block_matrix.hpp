// A symmetric matrix of 3 x 3 blocks, of which the diagonal and one triangle are stored. Its
// product has no atomics, and the same bits on every back end, SIMD target and thread count.
#pragma once

#include "exec/buffer.hpp"
#include "linalg/block_pattern.hpp"
#include "linalg/block_product.hpp"
#include "linalg/outer_products.hpp"

namespace stiction::linalg {

class BlockMatrix {
 public:
  explicit BlockMatrix(Executor& executor, SimdTarget target = chosen_simd_target());

  /// Every block becomes zero. `spare` more follow the pattern's, for the caller's own use.
  void set_pattern(const BlockPattern& pattern, std::size_t spare = 0);

  [[nodiscard]] std::size_t rows() const { return row_of_node_.size(); }
  /// By node. Each must be symmetric.
  [[nodiscard]] Writes<Mat3> diagonal() { return diagonal_.view().part(0, rows()); }
  [[nodiscard]] Reads<Mat3> diagonal() const { return diagonal_.view().part(0, rows()); }
  /// By the pattern's slots.
  [[nodiscard]] Writes<Mat3> blocks() { return blocks_.view().part(0, blocks_.size() - 1); }

  /// Sets the diagonal so that each row sums to zero, as in the Hessian of an energy that ignores
  /// translation.
  void balance_diagonal();
  /// Follows that. The products join the diagonal and `multiply`, and must outlive their use.
  void include(OuterProducts& products);

  /// Touches only the first `rows()` entries of either. They must not overlap.
  void multiply(Reads<Vec3> x, Writes<Vec3> y) const;
  /// The same by the GPU's tuned kernel, or by its plain twin, on any back end.
  void multiply_by_kernel(Reads<Vec3> x, Writes<Vec3> y, bool in_teams) const;

 private:
  void multiply_on_host(Reads<Vec3> x, Writes<Vec3> y) const;

  Executor& executor_;
  void (*multiply_rows_)(const BlockProduct& task, std::size_t begin, std::size_t end);
  std::size_t bandwidth_ = 0;
  const OuterProducts* included_ = nullptr;
  Buffer<std::uint32_t> row_of_node_{executor_};
  Buffer<std::uint32_t> node_of_row_{executor_};
  Buffer<std::uint32_t> starts_{executor_};
  Buffer<std::uint32_t> columns_{executor_};
  Buffer<std::uint32_t> mirror_starts_{executor_};
  Buffer<MirroredBlock> mirrors_{executor_};
  Buffer<Mat3> blocks_{executor_};
  Buffer<Mat3> diagonal_{executor_};
  mutable Buffer<PaddedVec3> x_by_row_{executor_};
  mutable Buffer<PaddedVec3> y_by_row_{executor_};
};

}  // namespace stiction::linalg
