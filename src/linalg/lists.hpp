#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace stiction::linalg {

/// A list of items for each key, end to end.
template <class Item>
struct Lists {
  /// Calls enumerate(add) twice, and it calls add(key, item). Each list keeps that order.
  template <class Enumerate>
  Lists(std::size_t keys, const Enumerate& enumerate) : starts(keys + 1) {
    enumerate([&](std::size_t key, const Item& /*item*/) { ++starts[key + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    items.resize(starts.back());
    std::vector<std::uint32_t> ends = starts;
    enumerate([&](std::size_t key, const Item& item) { items[ends[key]++] = item; });
  }

  [[nodiscard]] std::span<Item> operator[](std::size_t key) {
    return {items.data() + starts[key], items.data() + starts[key + 1]};
  }

  std::vector<std::uint32_t> starts;
  std::vector<Item> items;
};

}  // namespace stiction::linalg
