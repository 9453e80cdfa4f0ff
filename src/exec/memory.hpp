#pragma once

#include <cstddef>
#include <vector>

namespace stiction {

/// Beyond this many bodies, finding contacts and sweeping them each give their scratch memory back
/// when they end. They then never hold it at once, and a step is long enough to hide the cost.
constexpr std::size_t frugal_body_count = 500000;

/// Asks for large pages. A sweep over many small ones spends a good part of its time finding them.
void prefer_large_pages(void* memory, std::size_t bytes);

/// How many items ahead a loop over pairs asks for their bodies, which lie anywhere.
constexpr std::size_t prefetch_lead = 24;

/// Asks for one entry of each array. Unless inlined, this would be dropped as having no effect.
template <class... Arrays>
[[gnu::always_inline]] inline void prefetch_entries(std::size_t index, const Arrays&... arrays) {
  (__builtin_prefetch(arrays.data() + index), ...);
  (__builtin_prefetch(reinterpret_cast<const char*>(arrays.data() + index + 1) - 1), ...);
}

/// Leaves room to spare, so that a count that wavers from step to step stops allocating.
template <class Item>
void reserve_with_room(std::vector<Item>& items, std::size_t size) {
  if (size <= items.capacity()) return;
  std::vector<Item> larger;
  larger.reserve(size + size / 2);
  prefer_large_pages(larger.data(), larger.capacity() * sizeof(Item));
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

template <class Item>
void resize_with_room(std::vector<Item>& items, std::size_t size) {
  reserve_with_room(items, size);
  items.resize(size);
}

}  // namespace stiction
