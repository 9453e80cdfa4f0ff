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

 private:
  struct Implementation;
  Backend backend_;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace stiction
