#include "exec/strict/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/errors.hpp"
#include "exec/strict/launch.hpp"

namespace stiction {
namespace {

std::size_t with_fence(std::size_t bytes) {
  return (bytes + GuardedArena::fence_bytes + 63) / 64 * 64;
}

}  // namespace

GuardedArena::Access::Access(GuardedArena& arena) : arena_(arena) {
  if (mprotect(arena_.base_, arena_.used_, PROT_READ | PROT_WRITE) != 0) {
    fail("the strict back end has no room for {} MiB.", arena_.used_ >> 20U);
  }
}

GuardedArena::Access::~Access() { mprotect(arena_.base_, arena_.used_, PROT_NONE); }

// Addresses alone are reserved, so that one call opens or shuts every block.
GuardedArena::GuardedArena() : reserved_(std::size_t{1} << 34U) {
  void* const memory =
      mmap(nullptr, reserved_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) fail("the strict back end cannot reserve 16 GiB of addresses.");
  base_ = static_cast<std::byte*>(memory);
}

GuardedArena::~GuardedArena() { munmap(base_, reserved_); }

void* GuardedArena::allocate(std::size_t bytes) {
  const std::size_t room = with_fence(std::min(bytes, reserved_));
  std::size_t offset = 0;
  for (const auto& [start, size] : blocks_) {
    if (offset + room <= start) break;
    offset = start + with_fence(size);
  }
  if (offset + room > reserved_) {
    fail("the strict back end has no room for another {} MiB.", bytes >> 20U);
  }
  used_ = std::max(used_, offset + room);
  const Access access(*this);
  std::memset(base_ + offset, poison_byte, room);
  blocks_[offset] = bytes;
  return base_ + offset;
}

void GuardedArena::release(void* memory) noexcept {
  const auto block =
      blocks_.find(static_cast<std::size_t>(static_cast<std::byte*>(memory) - base_));
  if (mprotect(base_, used_, PROT_READ | PROT_WRITE) == 0) {
    std::memset(memory, poison_byte, block->second);
  }
  mprotect(base_, used_, PROT_NONE);
  blocks_.erase(block);
}

std::span<std::byte> GuardedArena::block_at(std::size_t offset) const {
  auto block = blocks_.upper_bound(offset);
  if (block == blocks_.begin()) return {};
  --block;
  if (offset - block->first >= block->second) return {};
  return {base_ + block->first, block->second};
}

bool GuardedArena::holds(const void* memory, std::size_t bytes) const {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(base_);
  const std::span<std::byte> block = block_at(offset);
  return !block.empty() && base_ + offset + bytes <= block.data() + block.size();
}

std::vector<std::span<std::byte>> GuardedArena::named_by(std::span<const std::byte> object) const {
  std::vector<std::span<std::byte>> found;
  for (std::size_t at = 0; at + sizeof(std::uintptr_t) <= object.size(); at += alignof(void*)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, object.data() + at, sizeof word);
    const std::span<std::byte> block = block_at(word - reinterpret_cast<std::uintptr_t>(base_));
    const auto same = [&](std::span<std::byte> other) { return other.data() == block.data(); };
    if (!block.empty() && std::none_of(found.begin(), found.end(), same)) found.push_back(block);
  }
  return found;
}

}  // namespace stiction
