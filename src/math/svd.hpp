// The singular value decomposition of a 3 x 3 matrix by one-sided Jacobi rotations. It has no
// branch, so each lane of a pack gets the bits that a scalar gets.
#pragma once

#include "math/functions.hpp"
#include "math/rolled.hpp"

namespace stiction {

/// A 3 x 3 matrix of a scalar or of a SIMD pack, by columns.
template <class T>
struct Columns {
  Vec3Of<T> x;
  Vec3Of<T> y;
  Vec3Of<T> z;

  STICTION_INLINE static Columns identity(const T& scale) {
    return {{scale, T{}, T{}}, {T{}, scale, T{}}, {T{}, T{}, scale}};
  }
  /// a times the transpose of b.
  STICTION_INLINE static Columns outer(const Vec3Of<T>& a, const Vec3Of<T>& b) {
    return {a * b.x, a * b.y, a * b.z};
  }
  STICTION_INLINE Columns operator+(const Columns& b) const { return {x + b.x, y + b.y, z + b.z}; }
  STICTION_INLINE Columns operator*(const T& s) const { return {x * s, y * s, z * s}; }
  STICTION_INLINE Vec3Of<T> operator*(const Vec3Of<T>& v) const {
    return x * v.x + y * v.y + z * v.z;
  }
  STICTION_INLINE Columns operator*(const Columns& b) const {
    return {*this * b.x, *this * b.y, *this * b.z};
  }
  [[nodiscard]] STICTION_INLINE Columns transposed() const {
    return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
  }
  /// This times the diagonal matrix of `d`.
  [[nodiscard]] STICTION_INLINE Columns scaled(const Vec3Of<T>& d) const {
    return {x * d.x, y * d.y, z * d.z};
  }
};

/// The matrix is u diag(sigma) v^T. Both u and v are rotations, so the last value, which is the
/// smallest in size, has the sign of the determinant.
template <class T>
struct Svd {
  Columns<T> u;
  Vec3Of<T> sigma;
  Columns<T> v;
};

namespace jacobi {

/// Turns two columns of the matrix until they are at right angles, and those of v with them.
template <class T>
STICTION_INLINE void rotate(Vec3Of<T>& a, Vec3Of<T>& b, Vec3Of<T>& va, Vec3Of<T>& vb) {
  const T difference = norm_squared(b) - norm_squared(a);
  const T product = 2.0 * dot(a, b);
  const T root = square_root<T>(difference * difference + product * product);
  const T adjacent = magnitude(difference) + larger(root, magnitude(product)) + 1e-145;
  const T scale = 1.0 / square_root<T>(adjacent * adjacent + product * product);
  const T c = adjacent * scale;
  const T s = (difference < T{} ? -product : product) * scale;
  const Vec3Of<T> turned = a * c - b * s;
  b = a * s + b * c;
  a = turned;
  const Vec3Of<T> turned_v = va * c - vb * s;
  vb = va * s + vb * c;
  va = turned_v;
}

/// Puts the longer column first, by a quarter turn.
template <class T>
STICTION_INLINE void order(Vec3Of<T>& a, Vec3Of<T>& b, Vec3Of<T>& va, Vec3Of<T>& vb) {
  const auto swap = norm_squared(a) < norm_squared(b);
  const Vec3Of<T> first = select(swap, b, a);
  b = select(swap, -a, b);
  a = first;
  const Vec3Of<T> first_v = select(swap, vb, va);
  vb = select(swap, -va, vb);
  va = first_v;
}

template <class T>
STICTION_INLINE Vec3Of<T> unit(const Vec3Of<T>& a) {
  return a * (1.0 / square_root<T>(norm_squared(a)));
}

}  // namespace jacobi

template <class T>
STICTION_INLINE Svd<T> decompose(Columns<T> b) {
  constexpr int sweeps = 4;
  Columns<T> v = Columns<T>::identity(splat<T>(1));
  STICTION_ROLLED
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    jacobi::rotate(b.x, b.y, v.x, v.y);
    jacobi::rotate(b.x, b.z, v.x, v.z);
    jacobi::rotate(b.y, b.z, v.y, v.z);
  }
  jacobi::order(b.x, b.y, v.x, v.y);
  jacobi::order(b.x, b.z, v.x, v.z);
  jacobi::order(b.y, b.z, v.y, v.z);
  // Where a column vanishes, any direction at right angles to those before it serves.
  const T size = norm_squared(b.x);
  const Vec3Of<T> first = jacobi::unit(select(size > tiny<T>(), b.x, v.x));
  const Vec3Of<T> rest = b.y - first * dot(first, b.y);
  const Vec3Of<T> any =
      select(magnitude(first.x) > magnitude(first.z), Vec3Of<T>{-first.y, first.x, T{}},
             Vec3Of<T>{T{}, -first.z, first.y});
  const Vec3Of<T> second =
      jacobi::unit(select(norm_squared(rest) > 1e-28 * size + tiny<T>(), rest, any));
  const Vec3Of<T> third = cross(first, second);
  return {{first, second, third}, {dot(first, b.x), dot(second, b.y), dot(third, b.z)}, v};
}

/// A symmetric matrix, with each eigenvalue raised to `least`.
template <class T>
STICTION_INLINE Columns<T> with_eigenvalues_above(const Columns<T>& a, const T& least) {
  // The shift makes the matrix positive, so that its singular vectors are its eigenvectors.
  const T shift = square_root<T>(norm_squared(a.x) + norm_squared(a.y) + norm_squared(a.z));
  const Svd<T> svd = decompose(a + Columns<T>::identity(shift));
  const Vec3Of<T> values{larger<T>(svd.sigma.x - shift, least),
                         larger<T>(svd.sigma.y - shift, least),
                         larger<T>(svd.sigma.z - shift, least)};
  return svd.v.scaled(values) * svd.v.transposed();
}

}  // namespace stiction
