// Memory, the scan and the sort on a GPU. The runtime is linked statically and loads the driver
// only when it is first called, so the program starts on a machine that has none.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <limits>
#include <string>
#include <type_traits>

#include "exec/cuda/faults.hpp"
#include "exec/cuda/launch.cuh"
#include "exec/driver.hpp"
#include "stiction/error.hpp"

namespace stiction {
namespace gpu {
namespace {

/// Downloads up to this size go through pinned memory, which saves the driver a staging copy.
constexpr std::size_t mailbox_bytes = 4096;

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  throw Error(Error::Kind::failed, std::string("the GPU failed while ") + doing + ": " +
                                       cudaGetErrorString(status) +
                                       ". Check nvidia-smi, or use --device cpu.");
}

Machine survey() {
  Machine machine;
  cudaDriverGetVersion(&machine.driver_version);
  machine.runtime_version = CUDART_VERSION;
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDeviceCount(&machine.device_count);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, 0);
  if (status != cudaSuccess) machine.error = cudaGetErrorString(status);
  cudaGetLastError();
  machine.name = properties.name;
  machine.capability = properties.major * 10 + properties.minor;
  return machine;
}

template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    Destroy(handle);
  }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// CUB asks for this alignment.
constexpr std::size_t aligned(std::size_t bytes) { return (bytes + 255) / 256 * 256; }

/// `total` holds the last value from before the scan, and `last` the sum of all the others.
__global__ void complete_total(std::uint32_t* total, const std::uint32_t* last) { *total += *last; }

class CudaDriver final : public Driver {
 public:
  CudaDriver() {
    if (const std::string reason = obstacle(survey()); !reason.empty()) {
      throw Error(Error::Kind::bad_input, reason);
    }
    check(cudaSetDevice(0), "starting");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "starting");
    stream_.reset(stream);
    void* mailbox = nullptr;
    check(cudaMallocHost(&mailbox, mailbox_bytes), "starting");
    mailbox_.reset(mailbox);

    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = 0;
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");
    pool_.reset(pool);
    // By default a pool gives its free memory back at every wait.
    std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
          "making a memory pool");
  }
  ~CudaDriver() override { cudaStreamSynchronize(stream()); }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const auto attempt = [&] {
      return cudaMallocFromPoolAsync(&memory, std::max<std::size_t>(bytes, 1), pool_.get(),
                                     stream());
    };
    cudaError_t status = attempt();
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      wait();
      cudaMemPoolTrimTo(pool_.get(), 0);
      status = attempt();
    }
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      std::size_t free = 0;
      std::size_t total = 0;
      cudaMemGetInfo(&free, &total);
      throw Error(Error::Kind::failed, memory_shortage(bytes, free, total));
    }
    check(status, "allocating");
    return memory;
  }
  void release(void* memory) noexcept override { cudaFreeAsync(memory, stream()); }

  // From pageable memory, this returns once the source has been read.
  void upload(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()), "uploading");
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    void* const landing = bytes <= mailbox_bytes ? mailbox_.get() : to;
    check(cudaMemcpyAsync(landing, from, bytes, cudaMemcpyDeviceToHost, stream()), "downloading");
    wait();
    if (landing != to) std::memcpy(to, landing, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copying");
  }
  void fill(void* memory, std::uint8_t byte, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, byte, bytes, stream()), "clearing");
  }
  void wait() override { check(cudaStreamSynchronize(stream()), "running kernels"); }

  std::uint32_t scan(Executor& executor, std::uint32_t* values, std::size_t count) override {
    const auto items = static_cast<std::uint32_t>(count);
    std::size_t bytes = 0;
    check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values, items, stream()), "scanning");
    auto* const scratch = static_cast<std::byte*>(executor.scratch(aligned(1) + bytes));
    auto* const total = reinterpret_cast<std::uint32_t*>(scratch);
    copy(total, values + count - 1, sizeof *total);
    check(cub::DeviceScan::ExclusiveSum(scratch + aligned(1), bytes, values, items, stream()),
          "scanning");
    complete_total<<<1, 1, 0, stream()>>>(total, values + count - 1);
    check(cudaGetLastError(), "scanning");
    std::uint32_t sum = 0;
    executor.download(&sum, total, sizeof sum);
    return sum;
  }

  // Keys alone are sorted with spare values: a second kind of sort would double the build's time.
  void sort(Executor& executor, const KeyedArray& array, int key_bits) override {
    cub::DoubleBuffer<std::uint64_t> keys;
    cub::DoubleBuffer<std::uint32_t> values;
    std::size_t bytes = 0;
    const auto run = [&](void* room) {
      check(cub::DeviceRadixSort::SortPairs(room, bytes, keys, values,
                                            static_cast<std::uint32_t>(array.count), 0, key_bits,
                                            stream()),
            "sorting");
    };
    run(nullptr);
    const std::size_t key_bytes = array.count * sizeof *array.keys;
    const std::size_t value_bytes = array.count * sizeof *array.values;
    const std::size_t values_at = aligned(key_bytes);
    const std::size_t spare_at = values_at + aligned(value_bytes);
    const std::size_t room_at = spare_at + (array.values == nullptr ? aligned(value_bytes) : 0);
    auto* const scratch = static_cast<std::byte*>(executor.scratch(room_at + bytes));
    std::uint32_t* given = array.values;
    if (given == nullptr) {
      given = reinterpret_cast<std::uint32_t*>(scratch + spare_at);
      fill(given, 0, value_bytes);
    }
    keys = {array.keys, reinterpret_cast<std::uint64_t*>(scratch)};
    values = {given, reinterpret_cast<std::uint32_t*>(scratch + values_at)};
    run(scratch + room_at);
    if (keys.Current() != array.keys) copy(array.keys, keys.Current(), key_bytes);
    if (array.values != nullptr && values.Current() != given) {
      copy(given, values.Current(), value_bytes);
    }
  }

 private:
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Owned<void*, cudaFreeHost> mailbox_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace

cudaStream_t stream_of(Executor& executor) {
  return static_cast<CudaDriver&>(executor.driver()).stream();
}

void check_launch(const std::type_info& kernel) {
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    check(status, (std::string("starting the kernel ") + kernel.name()).c_str());
  }
}

}  // namespace gpu

std::unique_ptr<Driver> make_cuda_driver() { return std::make_unique<gpu::CudaDriver>(); }

}  // namespace stiction
