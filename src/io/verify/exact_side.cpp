#include "io/verify/exact_side.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace stiction {
namespace {

/// A number as a rounded part, and what rounding lost.
using Split = std::array<double, 2>;

Split exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

Split exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

/// A sum of doubles whose digits do not overlap, the smallest first (Shewchuk, "Adaptive precision
/// floating-point arithmetic and fast robust geometric predicates", 1997).
class Expansion {
 public:
  void add_product(double a, double b, double c) {
    if (a == 0 || b == 0 || c == 0) return;
    for (const double part : exact_product(a, b)) {
      for (const double term : exact_product(part, c)) add(term);
    }
  }

  [[nodiscard]] int sign() const { return size_ == 0 ? 0 : parts_[size_ - 1] > 0 ? 1 : -1; }

 private:
  void add(double term) {
    if (term == 0) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const Split sum = exact_sum(term, parts_[i]);
      if (sum[1] != 0) parts_[kept++] = sum[1];
      term = sum[0];
    }
    if (term != 0) parts_[kept++] = term;
    size_ = kept;
  }

  std::array<double, 192> parts_{};  ///< Six products of three splits, with four terms each way.
  std::size_t size_ = 0;
};

int slow_side(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  Expansion volume;
  for (int order = 0; order < 6; ++order) {
    const int i = order % 3;
    const int j = (i + (order < 3 ? 1 : 2)) % 3;
    const int k = 3 - i - j;
    for (const double u : exact_sum(b[i], -a[i])) {
      for (const double v : exact_sum(c[j], -a[j])) {
        for (const double w : exact_sum(d[k], -a[k])) volume.add_product(order < 3 ? u : -u, v, w);
      }
    }
  }
  return volume.sign();
}

/// The plane of three points, for many questions.
class OrientedPlane {
 public:
  OrientedPlane(const Vec3& a, const Vec3& b, const Vec3& c)
      : a_(a), b_(b), c_(c), normal_(cross(b - a, c - a)) {
    const Vec3 u = abs(b - a);
    const Vec3 v = abs(c - a);
    doubt_ = Vec3{u.y * v.z + u.z * v.y, u.z * v.x + u.x * v.z, u.x * v.y + u.y * v.x} * 1e-15;
  }

  [[nodiscard]] int side(const Vec3& d) const {
    const double volume = dot(normal_, d - a_);
    const double doubt = dot(doubt_, abs(d - a_));  // Shewchuk's bound is 7.8e-16 of the terms.
    if (std::abs(volume) > doubt) return volume > 0 ? 1 : -1;
    return doubt == 0 ? 0 : slow_side(a_, b_, c_, d);
  }

 private:
  const Vec3& a_;
  const Vec3& b_;
  const Vec3& c_;
  Vec3 normal_;
  Vec3 doubt_;
};

bool line_meets(const Vec3& p, const Vec3& q, const std::array<Vec3, 3>& face) {
  int least = 0;
  int most = 0;
  for (int i = 0; i < 3 && most - least < 2; ++i) {
    const int side = exact_side(p, q, face[i], face[(i + 1) % 3]);
    least = std::min(least, side);
    most = std::max(most, side);
  }
  return most - least < 2;
}

}  // namespace

int exact_side(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return OrientedPlane(a, b, c).side(d);
}

Meeting edges_meet_face(const std::array<Vec3, 3>& a, const std::array<Vec3, 3>& face,
                        unsigned skipped) {
  const OrientedPlane plane(face[0], face[1], face[2]);
  std::array<int, 3> sides{};
  for (unsigned i = 0; i < 3; ++i) {
    if ((skipped >> i & 1U) == 0) sides[i] = plane.side(a[i]);
  }
  Meeting meeting = Meeting::none;
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned j = (i + 1) % 3;
    if (sides[i] == sides[j] || ((skipped >> i | skipped >> j) & 1U) != 0) continue;
    if (!line_meets(a[i], a[j], face)) continue;
    if (sides[i] == -sides[j]) return Meeting::pierces;
    meeting = Meeting::touches;
  }
  return meeting;
}

}  // namespace stiction
