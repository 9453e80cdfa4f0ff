// Runs kernels on any back end.
//
// A kernel is a named struct of spans and numbers, with
//   STICTION_INLINE void operator()(std::size_t index) const;
// An index writes only what no other reads or writes, except through exec/atomics.hpp. A kernel
// may declare `static constexpr std::size_t grain`, the indices for one task on the host.
//
// The CUDA build gives each .cpp that includes this file to nvcc. So no header includes it, and
// whatever a kernel calls is STICTION_INLINE or constexpr.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "exec/atomics.hpp"
#include "exec/buffer.hpp"
#include "exec/executor.hpp"
#include "exec/fold.hpp"
#include "exec/parallel.hpp"
#include "exec/strict/launch.hpp"

#ifdef __CUDACC__
#include "exec/cuda/launch.cuh"
#endif

namespace stiction {
namespace launching {

template <class Kernel>
constexpr std::size_t grain_of() {
  if constexpr (requires { Kernel::grain; }) {
    return Kernel::grain;
  } else {
    return 1024;
  }
}

/// Not inlined, so each kernel is compiled once.
template <class Kernel>
__attribute__((noinline)) void run_range(const Kernel& shared, std::size_t begin, std::size_t end) {
  const Kernel kernel = shared;  // Its writes cannot alias a copy.
  for (std::size_t index = begin; index < end; ++index) kernel(index);
}

template <class Value, class Kernel, class Combine>
Value reduce_strictly(Executor& executor, std::size_t count, const Value& identity,
                      const Kernel& kernel, const Combine& combine) {
  std::vector<Value> values(count, identity);
  const auto run = [&](std::size_t index) {
    values[index] = fold_range(kernel, index, index + 1, identity, combine);
  };
  launch_strictly(executor, {typeid(Kernel), std::as_bytes(std::span(&kernel, 1)), count, run});
  return fold_stored(values.data(), count, identity, combine);
}

template <class Value, class Kernel, class Combine>
Value reduce_on_threads(Executor& executor, std::size_t count, const Value& identity,
                        const Kernel& kernel, const Combine& combine) {
  const std::size_t groups = chunk_count(count, fold_group);
  auto* const parts = static_cast<Value*>(executor.scratch(groups * sizeof(Value)));
  for_each_chunk(groups, chunk_count(grain_of<Kernel>(), fold_group),
                 [&](std::size_t /*chunk*/, std::size_t first, std::size_t last) {
                   for (std::size_t group = first; group < last; ++group) {
                     const std::size_t end = std::min(count, (group + 1) * fold_group);
                     parts[group] = fold_range(kernel, group * fold_group, end, identity, combine);
                   }
                 });
  return fold_stored(parts, groups, identity, combine);
}

}  // namespace launching

/// Calls kernel(i) for each i below `count`, in any order. It may return before they end.
template <class Kernel>
void launch(Executor& executor, std::size_t count, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (count == 0) return;
  if (executor.on_host()) {
    for_each_chunk(count, launching::grain_of<Kernel>(),
                   [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                     launching::run_range(kernel, begin, end);
                   });
    return;
  }
#ifdef __CUDACC__
  if (executor.backend() == Backend::cuda) return gpu::launch(executor, count, kernel);
#endif
  const auto run = [&](std::size_t index) { launching::run_range(kernel, index, index + 1); };
  launch_strictly(executor, {typeid(Kernel), std::as_bytes(std::span(&kernel, 1)), count, run});
}

/// The same, where `on_host` does what the kernel would over a range of indices, but faster.
template <class Kernel>
void launch(Executor& executor, std::size_t count, const Kernel& kernel,
            void (*on_host)(const Kernel& kernel, std::size_t begin, std::size_t end)) {
  if (!executor.on_host()) return launch(executor, count, kernel);
  for_each_chunk(count, launching::grain_of<Kernel>(),
                 [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                   on_host(kernel, begin, end);
                 });
}

/// Folds each kernel(i) into result[0], with the same bits on every back end and no wait. The
/// kernel may also write, as in `launch`. Combining `identity` with a value must change nothing.
template <class Value, class Kernel, class Combine>
void reduce_into(Executor& executor, std::size_t count, Value identity, const Kernel& kernel,
                 Combine combine, std::type_identity_t<Writes<Value>> result) {
  static_assert(std::is_trivially_copyable_v<Kernel> && std::is_trivially_copyable_v<Value>);
  static_assert(sizeof(Value) <= 176, "a group of values must fit a GPU's shared memory");
  if (executor.on_host()) {
    result[0] = count == 0
                    ? identity
                    : launching::reduce_on_threads(executor, count, identity, kernel, combine);
    return;
  }
#ifdef __CUDACC__
  if (executor.backend() == Backend::cuda) {
    gpu::reduce(executor, count, identity, kernel, combine, result.data());
    return;
  }
#endif
  const Value value = count == 0
                          ? identity
                          : launching::reduce_strictly(executor, count, identity, kernel, combine);
  store_strictly(executor, result.data(), &value, sizeof value);
}

/// As `reduce_into`, but waits and brings the result to the host.
template <class Value, class Kernel, class Combine>
Value reduce(Executor& executor, std::size_t count, Value identity, const Kernel& kernel,
             Combine combine) {
  static_assert(std::is_trivially_copyable_v<Kernel> && std::is_trivially_copyable_v<Value>);
  static_assert(sizeof(Value) <= 176, "a group of values must fit a GPU's shared memory");
  if (count == 0) return identity;
  if (executor.on_host()) {
    return launching::reduce_on_threads(executor, count, identity, kernel, combine);
  }
  const void* result = nullptr;
#ifdef __CUDACC__
  if (executor.backend() == Backend::cuda) {
    result = gpu::reduce<Value>(executor, count, identity, kernel, combine, nullptr);
  }
#endif
  Value value = identity;
  if (result == nullptr) {
    // By way of its memory, so that the traffic is counted as on a GPU.
    value = launching::reduce_strictly(executor, count, identity, kernel, combine);
    void* const stored = executor.scratch(sizeof value);
    store_strictly(executor, stored, &value, sizeof value);
    result = stored;
  }
  executor.download(&value, result, sizeof value);
  return value;
}

}  // namespace stiction
