// Small dense matrices by rows. Rows are padded to whole pairs, so that every target rounds alike.
#pragma once

#include <cstddef>
#include <vector>

#include "math/vec3.hpp"

namespace stiction::linalg {

class DenseRows {
 public:
  using Pair = double __attribute__((vector_size(16), aligned(8), may_alias));

  /// Makes every entry zero.
  void reset(std::size_t rows, std::size_t columns) {
    width_ = (columns + 1) / 2 * 2;
    entries_.assign(rows * width_, 0);
  }
  /// The columns, with the padding.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] double* operator[](std::size_t row) { return entries_.data() + row * width_; }
  [[nodiscard]] const double* operator[](std::size_t row) const {
    return entries_.data() + row * width_;
  }

  STICTION_INLINE static Pair& pair(double* entries) { return *reinterpret_cast<Pair*>(entries); }
  STICTION_INLINE static Pair pair(const double* entries) {
    return *reinterpret_cast<const Pair*>(entries);
  }

 private:
  std::vector<double> entries_;
  std::size_t width_ = 0;
};

/// In these, `count` is even.
STICTION_INLINE double row_dot(const double* a, const double* b, std::size_t count) {
  DenseRows::Pair sum{};
  for (std::size_t at = 0; at < count; at += 2)
    sum += DenseRows::pair(a + at) * DenseRows::pair(b + at);
  return sum[0] + sum[1];
}

STICTION_INLINE void add_row(double* sum, const double* row, double factor, std::size_t count) {
  for (std::size_t at = 0; at < count; at += 2)
    DenseRows::pair(sum + at) += DenseRows::pair(row + at) * factor;
}

}  // namespace stiction::linalg
