#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "exec/large_buffers.hpp"

namespace stiction {

/// Gives what std::stable_sort does, in linear time where few items share a bucket, as with the
/// edges of a vertex. `less` must order the items by `bucket_of` first.
template <class Item, class BucketOf, class Less>
void bucket_sort(std::vector<Item>& items, const BucketOf& bucket_of, const Less& less) {
  std::size_t low = ~std::size_t{0};
  std::size_t high = 0;
  for (const Item& item : items) {
    low = std::min<std::size_t>(low, bucket_of(item));
    high = std::max<std::size_t>(high, bucket_of(item));
  }
  if (items.empty() || high - low > 4 * items.size()) {
    return std::stable_sort(items.begin(), items.end(), less);
  }
  std::vector<std::size_t> next(high - low + 1);
  for (const Item& item : items) ++next[bucket_of(item) - low];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  std::vector<Item> sorted = large_vector<Item>(items.size());
  for (const Item& item : items) sorted[next[bucket_of(item) - low]++] = item;
  items = std::move(sorted);

  constexpr std::ptrdiff_t most_inserted = 32;
  Item* first = items.data();
  for (const std::size_t end : next) {
    Item* const last = items.data() + end;
    if (last - first > most_inserted) std::stable_sort(first, last, less);
    for (Item* at = first; at != last; ++at) {
      for (Item* to = at; to != first && less(*to, to[-1]); --to) std::swap(*to, to[-1]);
    }
    first = last;
  }
}

}  // namespace stiction
