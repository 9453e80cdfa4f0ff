#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

namespace stiction {

/// Memory that faults when it is touched, except while an Access lives.
class GuardedArena {
 public:
  /// Poisoned bytes after each block, which nothing may change.
  static constexpr std::size_t fence_bytes = 256;

  class Access {
   public:
    explicit Access(GuardedArena& arena);
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;
    ~Access();

   private:
    GuardedArena& arena_;
  };

  GuardedArena();
  GuardedArena(const GuardedArena&) = delete;
  GuardedArena& operator=(const GuardedArena&) = delete;
  ~GuardedArena();

  /// Poisoned, and so again when it is released.
  [[nodiscard]] void* allocate(std::size_t bytes);
  void release(void* memory) noexcept;

  /// Whether the bytes lie in one block.
  [[nodiscard]] bool holds(const void* memory, std::size_t bytes) const;
  /// The blocks that any word of `object` points into.
  [[nodiscard]] std::vector<std::span<std::byte>> named_by(std::span<const std::byte> object) const;

 private:
  [[nodiscard]] std::span<std::byte> block_at(std::size_t offset) const;

  std::byte* base_ = nullptr;
  std::size_t reserved_;
  std::size_t used_ = 0;
  std::map<std::size_t, std::size_t> blocks_;  ///< Sizes, by offset.
};

}  // namespace stiction
