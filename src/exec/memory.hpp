#pragma once

#include <cstddef>
#include <vector>

namespace stiction {

/// Asks for large pages. A sweep over many small ones spends a good part of its time finding them.
void prefer_large_pages(void* memory, std::size_t bytes);

/// Resizes with room to spare, so that a count that wavers from step to step stops allocating.
template <class Item>
void resize_with_room(std::vector<Item>& items, std::size_t size) {
  if (size > items.capacity()) {
    std::vector<Item> larger;
    larger.reserve(size + size / 4);
    prefer_large_pages(larger.data(), larger.capacity() * sizeof(Item));
    larger.assign(items.begin(), items.end());
    items.swap(larger);
  }
  items.resize(size);
}

}  // namespace stiction
