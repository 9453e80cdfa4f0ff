// Where kernels run, and the memory that they may touch. `exec/launch.hpp` runs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace stiction {

enum class Backend : std::uint8_t {
  threads,  ///< The host's cores, on the host's memory.
  strict,   ///< For tests: the host's cores, as unforgiving as a GPU.
  cuda,
};

/// What has crossed between the host and an executor's memory.
struct Traffic {
  std::size_t uploaded = 0;    ///< Bytes.
  std::size_t downloaded = 0;  ///< Bytes.
  std::size_t downloads = 0;   ///< Each waits for the device.
};

class Driver;

/// One thread at a time may use it, and it must outlive its buffers.
class Executor {
 public:
  /// Throws Error, with the reason, if this build or this machine lacks the back end.
  explicit Executor(Backend backend = Backend::threads);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  [[nodiscard]] Backend backend() const { return backend_; }
  /// Host code may read and write its memory, as SIMD loops do.
  [[nodiscard]] bool on_host() const { return backend_ == Backend::threads; }

  /// Aligned to 64 bytes, and not cleared. Throws Error if there is no room.
  [[nodiscard]] void* allocate(std::size_t bytes);
  void release(void* memory, std::size_t bytes) noexcept;

  void upload(void* to, const void* from, std::size_t bytes);
  /// Waits for the kernels launched so far.
  void download(void* to, const void* from, std::size_t bytes);
  void copy(void* to, const void* from, std::size_t bytes);
  void clear(void* memory, std::size_t bytes);
  /// Says that the contents no longer count. The strict back end spoils them.
  void forget(void* memory, std::size_t bytes);
  /// For the kernels launched so far. Throws Error if one failed.
  void wait();

  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  /// For exec/ alone: memory that lasts until the next call.
  [[nodiscard]] void* scratch(std::size_t bytes) {
    if (bytes > scratch_bytes_) grow_scratch(bytes);
    return scratch_;
  }
  /// For exec/ alone.
  [[nodiscard]] Driver& driver() { return *driver_; }

 private:
  void grow_scratch(std::size_t bytes);

  Backend backend_;
  std::unique_ptr<Driver> driver_;
  Traffic traffic_;
  void* scratch_ = nullptr;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace stiction
