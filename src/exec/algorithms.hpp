// Whole-array operations on any back end. They allocate nothing once the sizes have settled.
#pragma once

#include <cstdint>

#include "exec/buffer.hpp"

namespace stiction {

/// Replaces each value by the sum of those before it, and returns the sum of all.
std::uint32_t exclusive_scan(Executor& executor, Writes<std::uint32_t> values);

/// Stable, by the lowest `key_bits` of each key. `values` is empty or as long as `keys`.
void sort_by_key(Executor& executor, Writes<std::uint64_t> keys, Writes<std::uint32_t> values,
                 int key_bits = 64);

}  // namespace stiction
