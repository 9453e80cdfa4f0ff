// What each back end gives an Executor, apart from launching kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "exec/executor.hpp"

namespace stiction {

/// Keys, with a value for each unless `values` is null.
struct KeyedArray {
  std::uint64_t* keys;
  std::uint32_t* values;
  std::size_t count;
};

class Driver {
 public:
  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* memory, std::uint8_t byte, std::size_t bytes) = 0;
  virtual void wait() {}
  /// The executor lends its scratch memory.
  virtual std::uint32_t scan(Executor& executor, std::uint32_t* values, std::size_t count) = 0;
  virtual void sort(Executor& executor, const KeyedArray& array, int key_bits) = 0;
};

[[nodiscard]] std::unique_ptr<Driver> make_host_driver();
[[nodiscard]] std::unique_ptr<Driver> make_strict_driver();
/// Throws Error if this build or this machine cannot use a GPU.
[[nodiscard]] std::unique_ptr<Driver> make_cuda_driver();

}  // namespace stiction
