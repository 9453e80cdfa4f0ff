#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace stiction {

/// A stable counting sort. Calls place(i, position) for each i below `count`, and leaves bucket k
/// at positions starts[k] to starts[k + 1].
template <class Key, class Place>
void sort_into_buckets(std::size_t count, std::size_t bucket_count,
                       std::vector<std::uint32_t>& starts, const Key& key, const Place& place) {
  starts.assign(bucket_count + 2, 0);
  for (std::size_t index = 0; index < count; ++index) ++starts[key(index) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t index = 0; index < count; ++index) place(index, starts[key(index) + 1]++);
  starts.pop_back();
}

}  // namespace stiction
