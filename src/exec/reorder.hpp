#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/buffer.hpp"

namespace stiction {

/// A kernel that puts items in the order which `sort_by_key` gave their indices.
template <class Item>
struct Reorder {
  Reads<Item> from;
  Reads<std::uint32_t> order;
  Writes<Item> to;

  STICTION_INLINE void operator()(std::size_t index) const { to[index] = from[order[index]]; }
};

}  // namespace stiction
