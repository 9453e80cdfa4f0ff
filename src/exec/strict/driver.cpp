#include "exec/driver.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>
#include <string>
#include <typeindex>
#include <vector>

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "exec/host_algorithms.hpp"
#include "exec/strict/arena.hpp"
#include "exec/strict/launch.hpp"
#include "exec/strict/race_check.hpp"

namespace stiction {
namespace {

std::string name_of(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return name != nullptr ? name.get() : type.name();
}

bool fence_stands(std::span<std::byte> block) {
  const std::byte* const fence = block.data() + block.size();
  return std::all_of(fence, fence + GuardedArena::fence_bytes,
                     [](std::byte byte) { return byte == std::byte{poison_byte}; });
}

class StrictDriver final : public Driver {
 public:
  void* allocate(std::size_t bytes) override { return arena_.allocate(bytes); }
  void release(void* memory) noexcept override { arena_.release(memory); }
  void upload(void* to, const void* from, std::size_t bytes) override {
    require(to, bytes);
    move(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    require(from, bytes);
    move(to, from, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    require(from, bytes);
    upload(to, from, bytes);
  }
  void fill(void* memory, std::uint8_t byte, std::size_t bytes) override {
    require(memory, bytes);
    const GuardedArena::Access access(arena_);
    std::memset(memory, byte, bytes);
  }
  std::uint32_t scan(Executor& executor, std::uint32_t* values, std::size_t count) override {
    require(values, count * sizeof *values);
    auto* const stored = static_cast<std::uint32_t*>(executor.scratch(sizeof *values));
    {
      const GuardedArena::Access access(arena_);
      *stored = scan_on_host(values, count);
    }
    std::uint32_t total = 0;
    executor.download(&total, stored, sizeof total);
    return total;
  }
  void sort(Executor& executor, const KeyedArray& array, int key_bits) override {
    require(array.keys, array.count * sizeof *array.keys);
    if (array.values != nullptr) require(array.values, array.count * sizeof *array.values);
    void* const scratch = executor.scratch(sort_scratch_bytes(array.count));
    const GuardedArena::Access access(arena_);
    sort_on_host(array, key_bits, scratch);
  }

  void launch(const StrictLaunch& launch) {
    shuffle(launch.count);
    const std::vector<std::span<std::byte>> blocks = arena_.named_by(launch.kernel);
    const GuardedArena::Access access(arena_);
    // A check costs dozens of launches, so a kernel gets one at its 1st, 2nd, 4th, 8th... launch.
    if (launch.count > 1 && std::has_single_bit(++launches_[launch.type]) &&
        indices_race(launch.run, order_, blocks)) {
      fail("the indices of the kernel {} race.", name_of(launch.type));
    }
    for (const std::uint32_t index : order_) launch.run(index);
    if (!std::all_of(blocks.begin(), blocks.end(), fence_stands)) {
      fail("the kernel {} wrote past the end of a buffer.", name_of(launch.type));
    }
  }

 private:
  void require(const void* memory, std::size_t bytes) const {
    if (!arena_.holds(memory, bytes)) fail("{} bytes do not lie in one device buffer.", bytes);
  }
  void move(void* to, const void* from, std::size_t bytes) {
    const GuardedArena::Access access(arena_);
    std::memcpy(to, from, bytes);
  }
  void shuffle(std::size_t count) {
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0U);
    for (std::size_t left = count; left > 1; --left) {
      std::swap(order_[left - 1], order_[(mix_bits(++draws_) >> 32U) * left >> 32U]);
    }
  }

  GuardedArena arena_;
  std::vector<std::uint32_t> order_;
  std::uint64_t draws_ = 0;
  std::map<std::type_index, std::uint64_t> launches_;
};

}  // namespace

std::unique_ptr<Driver> make_strict_driver() { return std::make_unique<StrictDriver>(); }

void launch_strictly(Executor& executor, const StrictLaunch& launch) {
  if (executor.backend() != Backend::strict) {
    fail("the kernel {} was not compiled for the GPU.", name_of(launch.type));
  }
  static_cast<StrictDriver&>(executor.driver()).launch(launch);
}

void store_strictly(Executor& executor, void* to, const void* from, std::size_t bytes) {
  executor.driver().upload(to, from, bytes);
}

}  // namespace stiction
