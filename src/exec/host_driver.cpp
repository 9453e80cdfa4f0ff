#include <cstring>
#include <new>

#include "base/errors.hpp"
#include "exec/driver.hpp"
#include "exec/host_algorithms.hpp"
#include "exec/memory.hpp"

namespace stiction {
namespace {

constexpr std::align_val_t cache_line{64};

class HostDriver final : public Driver {
 public:
  void* allocate(std::size_t bytes) override {
    void* const memory = ::operator new(bytes, cache_line, std::nothrow);
    if (memory == nullptr) {
      fail("out of memory: no room for another {} MiB. Use fewer bodies or a coarser mesh.",
           bytes >> 20U);
    }
    prefer_large_pages(memory, bytes);
    return memory;
  }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void fill(void* memory, std::uint8_t byte, std::size_t bytes) override {
    std::memset(memory, byte, bytes);
  }
  std::uint32_t scan(Executor& /*executor*/, std::uint32_t* values, std::size_t count) override {
    return scan_on_host(values, count);
  }
  void sort(Executor& executor, const KeyedArray& array, int key_bits) override {
    sort_on_host(array, key_bits, executor.scratch(sort_scratch_bytes(array.count)));
  }
};

}  // namespace

std::unique_ptr<Driver> make_host_driver() { return std::make_unique<HostDriver>(); }

}  // namespace stiction
