#pragma once

#include <cstddef>
#include <vector>

#include "exec/memory.hpp"

namespace stiction {

/// For a vector or a string that is filled once and may take many megabytes.
template <class Buffer>
void reserve_large(Buffer& buffer, std::size_t size) {
  buffer.reserve(size);
  prefer_large_pages(buffer.data(), size * sizeof(typename Buffer::value_type));
}

template <class Item>
[[nodiscard]] std::vector<Item> large_vector(std::size_t size, const Item& value = {}) {
  std::vector<Item> items;
  reserve_large(items, size);
  items.assign(size, value);
  return items;
}

}  // namespace stiction
