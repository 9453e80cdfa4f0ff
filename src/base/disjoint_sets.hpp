#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace stiction {

/// The numbers below a count, in sets that only merge.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  /// The member that stands for its set.
  [[nodiscard]] std::uint32_t root(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// The root of `into` stands for both sets.
  void merge(std::uint32_t member, std::uint32_t into) { parents_[root(member)] = root(into); }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace stiction
