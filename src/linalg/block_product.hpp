// The host's product of a BlockMatrix, built once for each SIMD target.
#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/vector_kernels.hpp"
#include "math/mat3.hpp"

namespace stiction {

/// A block below the diagonal, as its column sees it.
struct MirroredBlock {
  std::uint32_t block = 0;
  std::uint32_t row = 0;
};

/// A loop may read one number past the last block, and past the last of the diagonal.
struct BlockProduct {
  std::size_t rows = 0;
  std::size_t bandwidth = 0;  ///< The most that a block's row exceeds its column by.
  const std::uint32_t* node_of_row = nullptr;
  const std::uint32_t* starts = nullptr;
  const std::uint32_t* columns = nullptr;
  const Mat3* blocks = nullptr;
  const std::uint32_t* mirror_starts = nullptr;
  const MirroredBlock* mirrors = nullptr;
  const Mat3* diagonal = nullptr;
  const Vec3* x = nullptr;
  Vec3* y = nullptr;
  PaddedVec3* x_window = nullptr;  ///< Scratch, with an entry for each row.
  PaddedVec3* y_window = nullptr;
};

/// Ranges of rows may run at once, and their bounds do not change the bits.
STICTION_DECLARE_FOR_EACH_TARGET(void multiply_block_rows(const BlockProduct& task,
                                                          std::size_t begin, std::size_t end))

}  // namespace stiction
