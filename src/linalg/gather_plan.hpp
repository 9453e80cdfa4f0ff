// Sums many terms into fewer places with no atomics: each place gathers its own, in their order.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "exec/buffer.hpp"
#include "math/mat3.hpp"

namespace stiction::linalg {

class GatherPlan {
 public:
  static constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();

  explicit GatherPlan(Executor& executor) : executor_(executor) {}

  /// From the sum that each term belongs to, or `nowhere`.
  void set(std::span<const std::uint32_t> sum_of_term);

  /// Sums that have no term are not touched.
  void add(Reads<Vec3> terms, Writes<Vec3> sums) const;
  void add(Reads<Mat3> terms, Writes<Mat3> sums) const;

 private:
  Executor& executor_;
  Buffer<std::uint32_t> sums_{executor_};
  Buffer<std::uint32_t> starts_{executor_};
  Buffer<std::uint32_t> terms_{executor_};
};

}  // namespace stiction::linalg
