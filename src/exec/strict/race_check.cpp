// The indices are split in two by one of their bits. The second half runs after the first, and
// then again as if the first had not run, and must do the same both times. Some bit parts any two
// indices, so every pair is tried in both orders, with no help from timing.
#include "exec/strict/race_check.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

namespace stiction {
namespace {

/// The blocks' bytes, end to end.
using Image = std::vector<std::byte>;

/// A kernel may copy a struct's padding from the stack, which must then be the same in each run.
__attribute__((noinline)) void scrub_stack() {
  std::array<std::byte, 32768> junk{};
  asm volatile("" : : "r"(junk.data()) : "memory");
}

class RaceCheck final : public AtomicWatch {
 public:
  RaceCheck(IndexTask run, std::span<const std::uint32_t> order,
            std::span<const std::span<std::byte>> blocks)
      : run_(run), order_(order), blocks_(blocks) {
    save(start_);
    atomic_.resize(start_.size());
    atomic_watch = this;
  }
  RaceCheck(const RaceCheck&) = delete;
  RaceCheck& operator=(const RaceCheck&) = delete;
  ~RaceCheck() {
    atomic_watch = nullptr;
    load(start_);
  }

  void touch(const void* target, std::size_t bytes) override {
    const auto* const place = static_cast<const std::byte*>(target);
    std::size_t offset = 0;
    for (const std::span<std::byte> block : blocks_) {
      if (!std::less{}(place, block.data()) && std::less{}(place, block.data() + block.size())) {
        const std::size_t first = offset + static_cast<std::size_t>(place - block.data());
        for (std::size_t at = first; at < first + bytes && atomic_[at] == 0; ++at) {
          atomic_[at] = 1;
          atomic_bytes_.push_back(at);
        }
      }
      offset += block.size();
    }
  }

  /// The first half is the indices whose `bit` equals `side`.
  bool halves_race(std::uint32_t bit, std::uint32_t side) {
    load(start_);
    run_half(bit, side);
    save(first_);
    run_half(bit, side ^ bit);
    save(both_);
    // Atomic words keep the first half's work, so that the second is handed the same slots.
    second_ = start_;
    for (const std::size_t at : atomic_bytes_) second_[at] = first_[at];
    load(second_);
    run_half(bit, side ^ bit);
    save(second_);
    constexpr std::size_t stretch = 256;
    for (std::size_t at = 0; at < start_.size(); at += stretch) {
      if (differs(at, std::min(stretch, start_.size() - at))) return true;
    }
    return false;
  }

 private:
  /// Whether the halves' separate work, put together, is not what they did in turn.
  [[nodiscard]] bool differs(std::size_t begin, std::size_t count) const {
    const auto same = [&](const Image& a, const Image& b) {
      return std::memcmp(&a[begin], &b[begin], count) == 0;
    };
    if ((same(first_, start_) && same(both_, second_)) ||
        (same(second_, start_) && same(both_, first_)))
      return false;
    for (std::size_t at = begin; at < begin + count; ++at) {
      const bool by_first = first_[at] != start_[at];
      const bool by_second = second_[at] != start_[at];
      const bool clash = by_first & by_second & (first_[at] != second_[at]);
      const bool swayed = both_[at] != (by_second ? second_[at] : first_[at]);
      if ((clash | swayed) && atomic_[at] == 0) return true;
    }
    return false;
  }
  __attribute__((noinline)) void run_half(std::uint32_t bit, std::uint32_t side) const {
    scrub_stack();
    for (const std::uint32_t index : order_) {
      if ((index & bit) == side) run_(index);
    }
  }
  void save(Image& image) const {
    image.clear();
    for (const auto block : blocks_) image.insert(image.end(), block.begin(), block.end());
  }
  void load(const Image& image) const {
    const std::byte* next = image.data();
    for (const auto block : blocks_) {
      std::copy_n(next, block.size(), block.data());
      next += block.size();
    }
  }

  IndexTask run_;
  std::span<const std::uint32_t> order_;
  std::span<const std::span<std::byte>> blocks_;
  Image start_, first_, both_, second_;
  std::vector<std::uint8_t> atomic_;
  std::vector<std::size_t> atomic_bytes_;
};

}  // namespace

bool indices_race(IndexTask run, std::span<const std::uint32_t> order,
                  std::span<const std::span<std::byte>> blocks) {
  RaceCheck check(run, order, blocks);
  for (std::uint32_t bit = 1; bit != 0 && bit < order.size(); bit *= 2) {
    if (check.halves_race(bit, 0) || check.halves_race(bit, bit)) return true;
  }
  return false;
}

}  // namespace stiction
