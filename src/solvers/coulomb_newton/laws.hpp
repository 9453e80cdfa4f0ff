// Contacts and joint rows in one form: a bounded row, and friction in proportion to its impulse.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "math/aabb.hpp"

namespace stiction::newton {

/// Up to three rows whose impulse lies in a ball, and opposes their velocity. Scaling the rows
/// turns an ellipsoid of friction into such a ball.
struct FrictionBall {
  std::uint32_t size = 0;
  double coefficient = 0;  ///< The radius over the leading row's impulse.
};

/// A ball's rows as a vector. A ball that has any rows has at least two.
inline Vec3 load(const double* rows, const FrictionBall& ball) {
  return {rows[0], rows[1], ball.size > 2 ? rows[2] : 0};
}

inline void store(const Vec3& value, const FrictionBall& ball, double* rows) {
  rows[0] = value.x;
  rows[1] = value.y;
  if (ball.size > 2) rows[2] = value.z;
}

/// The leading row is at `first`, and the rows of each ball follow.
struct Law {
  static constexpr std::size_t most_rows = 6;

  std::uint32_t first = 0;
  double mobility = 0;  ///< Positive: the typical velocity of a row for a unit of its impulse.
  std::array<FrictionBall, 2> balls{};
  double low = 0;
  double high = infinity;
  double compliance = 0;

  [[nodiscard]] std::uint32_t size() const { return 1 + balls[0].size + balls[1].size; }
};

/// The largest error of any law, as a velocity. Not a number if any entry is not.
[[nodiscard]] double largest_error(std::span<const Law> laws, std::span<const double> impulses,
                                   std::span<const double> velocities);

}  // namespace stiction::newton
