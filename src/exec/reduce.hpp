#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "exec/parallel.hpp"

namespace stiction {

/// Folds measure(begin, end) over chunks whose bounds depend on `count` alone, in their order.
template <class Value, class Measure, class Combine>
Value reduce_chunks(std::size_t count, Value start, const Measure& measure,
                    const Combine& combine) {
  constexpr std::size_t most_chunks = 64;
  constexpr std::size_t least_chunk_size = 1024;
  if (count <= least_chunk_size) return combine(start, measure(std::size_t{0}, count));
  const std::size_t chunk_size = std::max(least_chunk_size, chunk_count(count, most_chunks));
  std::array<Value, most_chunks> parts{};
  for_each_chunk(count, chunk_size, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    parts[chunk] = measure(begin, end);
  });
  for (std::size_t chunk = 0; chunk < chunk_count(count, chunk_size); ++chunk) {
    start = combine(start, parts[chunk]);
  }
  return start;
}

/// The larger of two values, or NaN if either is: a fault must not hide in a maximum.
inline double worse(double a, double b) { return a >= b || __builtin_isnan(a) ? a : b; }

/// The largest of zero and each value(i).
template <class Value>
double largest_of(std::size_t count, const Value& value) {
  return reduce_chunks(
      count, 0.0,
      [&](std::size_t begin, std::size_t end) {
        double result = 0;
        for (std::size_t index = begin; index < end; ++index) result = worse(result, value(index));
        return result;
      },
      worse);
}

}  // namespace stiction
