// The strict back end runs kernels on the host and fails where a GPU would: indices come in a
// shuffled order, new memory is poisoned, the host cannot touch it, and races are errors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <typeinfo>

#include "exec/executor.hpp"
#include "exec/parallel.hpp"

namespace stiction {

/// Fills what was never set: a NaN as a real number, and out of range as an index.
constexpr std::uint8_t poison_byte = 0xff;

struct StrictLaunch {
  const std::type_info& type;
  std::span<const std::byte> kernel;  ///< Searched for the buffers that it refers to.
  std::size_t count;
  IndexTask run;  ///< May be called several times for an index, from the same memory.
};

/// Throws Error if indices race, or one writes past the end of a buffer.
void launch_strictly(Executor& executor, const StrictLaunch& launch);

/// Stands for a write by a kernel, so it does not count as traffic.
void store_strictly(Executor& executor, void* to, const void* from, std::size_t bytes);

/// Told of the atomic operations of a launch that is being checked.
class AtomicWatch {
 public:
  virtual void touch(const void* target, std::size_t bytes) = 0;

 protected:
  ~AtomicWatch() = default;
};

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): kernels carry no context
inline thread_local AtomicWatch* atomic_watch = nullptr;

}  // namespace stiction
