#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "exec/parallel.hpp"

namespace stiction {

/// One parallel region for thousands of loops of a few microseconds each. A leader posts the loops
/// and the other threads spin between them. Each thread starts at its own share of a loop, which
/// keeps its data in its cache, and the leader finishes alone if no other thread turns up.
class Crew {
 public:
  static constexpr std::size_t most_tasks = 64;

  /// Calls lead() once, with up to `size` threads ready for its `for_each`.
  template <class Lead>
  void run(std::size_t size, const Lead& lead) {
    assemble(size, [&](std::size_t /*index*/) { lead(); });
  }

  /// Calls task(i) for each i below `count`, which is at most `most_tasks`.
  void for_each(std::size_t count, IndexTask task);

 private:
  struct alignas(64) Counter {
    std::atomic<std::uint64_t> value{0};
  };

  void assemble(std::size_t size, IndexTask lead);
  void help(std::size_t member);
  void take_tasks(std::size_t member, std::uint64_t posting);

  Counter posting_;  ///< The loop's serial number times 256, plus its count.
  Counter finished_;
  std::array<Counter, most_tasks> claims_;  ///< The last posting that each task was taken for.
  std::atomic<bool> dismissed_{false};
  const IndexTask* task_ = nullptr;
  std::size_t size_ = 1;
};

}  // namespace stiction
