// The GPU's side of exec/launch.hpp: one thread for each index.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <typeinfo>

#include "exec/executor.hpp"
#include "exec/fold.hpp"
#include "exec/parallel.hpp"

namespace stiction::gpu {

constexpr unsigned block_size = 128;

/// All of an executor's work goes down this one stream, in order.
cudaStream_t stream_of(Executor& executor);
/// Throws Error if the last kernel could not start.
void check_launch(const std::type_info& kernel);

inline unsigned blocks_for(std::size_t count, std::size_t size) {
  return static_cast<unsigned>(chunk_count(count, size));
}

__device__ __forceinline__ std::size_t global_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Kernel>
__global__ void __launch_bounds__(block_size)
    run_indices(const __grid_constant__ Kernel kernel, std::size_t count) {
  if (const std::size_t index = global_index(); index < count) kernel(index);
}

constexpr unsigned warp_size = 32;

/// Neighbouring lanes of a warp. See exec/teams.hpp.
struct WarpTeam {
  unsigned mask;
  int first;
  int place;

  [[nodiscard]] STICTION_INLINE int lane() const { return place; }
  STICTION_INLINE double exchange(double value, [[maybe_unused]] int source) const {
#ifdef __CUDA_ARCH__
    value = __shfl_sync(mask, value, first + source);
#endif
    return value;
  }
};

template <class Kernel>
__global__ void __launch_bounds__(block_size)
    run_teams(const __grid_constant__ Kernel kernel, std::size_t count) {
  constexpr int lanes = Kernel::lanes;
  constexpr int teams = warp_size / lanes;
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const int first = lane / lanes * lanes;
  const std::size_t index = global_index() / warp_size * teams + lane / lanes;
  if (lane >= teams * lanes || index >= count) return;
  WarpTeam team{(~0U >> (warp_size - lanes)) << first, first, lane - first};
  kernel(index, team);
}

/// One node of the tree in exec/fold.hpp.
template <class Value, class Combine>
__device__ __forceinline__ Value fold_run(const Value* values, std::size_t stride,
                                          std::size_t available, Value total, Combine combine) {
  for (std::size_t place = 0; place < fold_width && place < available; ++place) {
    total = combine(total, values[place * stride]);
  }
  return total;
}

/// The first two levels: a block folds its group into parts[block].
template <class Value, class Kernel, class Combine>
__global__ void __launch_bounds__(fold_group)
    fold_groups(const __grid_constant__ Kernel kernel, std::size_t count, Value identity,
                Combine combine, Value* parts) {
  // A spare entry after each run keeps the runs in different banks.
  constexpr std::size_t pitch = fold_width + 1;
  __shared__ alignas(Value) unsigned char room[fold_width * pitch * sizeof(Value)];
  Value* const values = reinterpret_cast<Value*>(room);
  const std::size_t thread = threadIdx.x;
  const std::size_t first = std::size_t{blockIdx.x} * fold_group;
  const std::size_t size = count - first < fold_group ? count - first : fold_group;
  const std::size_t runs = (size + fold_width - 1) / fold_width;

  if (thread < size)
    values[thread + thread / fold_width] = static_cast<Value>(kernel(first + thread));
  __syncthreads();
  if (thread < runs) {
    Value* const run = values + thread * pitch;
    *run = fold_run(run, 1, size - thread * fold_width, identity, combine);
  }
  __syncthreads();
  if (thread == 0) parts[blockIdx.x] = fold_run(values, pitch, runs, identity, combine);
}

/// The other levels, in one block. Each is stored after the one below it.
template <class Value, class Combine>
__global__ void __launch_bounds__(fold_group)
    fold_parts(Value* level, std::size_t count, Value identity, Combine combine, Value* result) {
  while (count > fold_width) {
    const std::size_t runs = (count + fold_width - 1) / fold_width;
    for (std::size_t run = threadIdx.x; run < runs; run += fold_group) {
      const std::size_t first = run * fold_width;
      level[count + run] = fold_run(level + first, 1, count - first, identity, combine);
    }
    __syncthreads();
    level += count;
    count = runs;
  }
  if (threadIdx.x == 0) *result = fold_run(level, 1, count, identity, combine);
}

template <class Kernel>
void launch(Executor& executor, std::size_t count, const Kernel& kernel) {
  run_indices<<<blocks_for(count, block_size), block_size, 0, stream_of(executor)>>>(kernel, count);
  check_launch(typeid(Kernel));
}

template <class Kernel>
void launch_teams(Executor& executor, std::size_t count, const Kernel& kernel) {
  constexpr std::size_t teams = block_size / warp_size * (warp_size / Kernel::lanes);
  run_teams<<<blocks_for(count, teams), block_size, 0, stream_of(executor)>>>(kernel, count);
  check_launch(typeid(Kernel));
}

/// Returns where the result will be: in scratch memory, if `result` is null.
template <class Value, class Kernel, class Combine>
Value* reduce(Executor& executor, std::size_t count, const Value& identity, const Kernel& kernel,
              const Combine& combine, Value* result) {
  const unsigned groups = blocks_for(count, fold_group);
  auto* const scratch =
      static_cast<Value*>(executor.scratch((1 + 2 * std::size_t{groups}) * sizeof(Value)));
  if (result == nullptr) result = scratch;
  const cudaStream_t stream = stream_of(executor);
  if (groups > 0) {
    fold_groups<<<groups, fold_group, 0, stream>>>(kernel, count, identity, combine,
                                                   groups == 1 ? result : scratch + 1);
  }
  if (groups != 1) {
    fold_parts<<<1, fold_group, 0, stream>>>(scratch + 1, groups, identity, combine, result);
  }
  check_launch(typeid(Kernel));
  return result;
}

}  // namespace stiction::gpu
