// Dense vectors and matrices with the six freedoms of a rigid body.
#pragma once

#include <array>
#include <cstddef>

#include "math/vec3.hpp"

namespace stiction::linalg {

inline constexpr std::size_t block_size = 6;

/// Three pairs, so that every target handles it in whole registers and rounds alike.
class Vec6 {
 public:
  STICTION_INLINE Vec6() = default;
  STICTION_INLINE Vec6(const Vec3& a, const Vec3& b) : pairs_{{a.x, a.y}, {a.z, b.x}, {b.y, b.z}} {}

  STICTION_INLINE double& operator[](std::size_t i) { return reinterpret_cast<double*>(pairs_)[i]; }
  STICTION_INLINE double operator[](std::size_t i) const {
    return reinterpret_cast<const double*>(pairs_)[i];
  }
  STICTION_INLINE Vec6 operator*(double s) const {
    return {pairs_[0] * s, pairs_[1] * s, pairs_[2] * s};
  }
  STICTION_INLINE Vec6 operator+(const Vec6& b) const {
    return {pairs_[0] + b.pairs_[0], pairs_[1] + b.pairs_[1], pairs_[2] + b.pairs_[2]};
  }
  STICTION_INLINE Vec6 operator-(const Vec6& b) const {
    return {pairs_[0] - b.pairs_[0], pairs_[1] - b.pairs_[1], pairs_[2] - b.pairs_[2]};
  }
  STICTION_INLINE Vec6& operator+=(const Vec6& b) { return *this = *this + b; }
  STICTION_INLINE Vec6& operator-=(const Vec6& b) { return *this = *this - b; }
  STICTION_INLINE friend double dot(const Vec6& a, const Vec6& b) {
    const Pair sum =
        a.pairs_[0] * b.pairs_[0] + a.pairs_[1] * b.pairs_[1] + a.pairs_[2] * b.pairs_[2];
    return sum[0] + sum[1];
  }

 private:
  using Pair = double __attribute__((vector_size(16)));
  STICTION_INLINE Vec6(Pair a, Pair b, Pair c) : pairs_{a, b, c} {}
  Pair pairs_[3]{};  // NOLINT(*-avoid-c-arrays): a template argument would drop the attribute
};

/// A 6 x 6 matrix, by rows.
using Block = std::array<Vec6, block_size>;

STICTION_INLINE Vec6 times(const Block& a, const Vec6& x) {
  return {{dot(a[0], x), dot(a[1], x), dot(a[2], x)}, {dot(a[3], x), dot(a[4], x), dot(a[5], x)}};
}

STICTION_INLINE Vec6 transposed_times(const Block& a, const Vec6& x) {
  return (a[0] * x[0] + a[1] * x[1] + a[2] * x[2]) + (a[3] * x[3] + a[4] * x[4] + a[5] * x[5]);
}

STICTION_INLINE void add_outer(Block& sum, const Vec6& column, const Vec6& row) {
  const Vec6 copy = row;
#pragma GCC unroll 6
  for (std::size_t i = 0; i < block_size; ++i) sum[i] += copy * column[i];
}

}  // namespace stiction::linalg
