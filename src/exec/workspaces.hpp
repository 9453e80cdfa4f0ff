#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace stiction {

/// One item for each chunk of a loop, or for each thread, kept from step to step with the memory
/// that it holds. No two share a cache line.
template <class Item>
class Workspaces {
 public:
  void prepare(std::size_t count) {
    while (items_.size() < count) items_.push_back(std::make_unique<Padded>());
    count_ = count;
  }
  [[nodiscard]] std::size_t size() const { return count_; }
  Item& operator[](std::size_t index) { return items_[index]->item; }
  const Item& operator[](std::size_t index) const { return items_[index]->item; }

 private:
  struct alignas(64) Padded {
    Item item;
  };
  std::vector<std::unique_ptr<Padded>> items_;
  std::size_t count_ = 0;
};

}  // namespace stiction
