#include "exec/crew.hpp"

#include <thread>

namespace stiction {
namespace {

constexpr std::uint64_t count_limit = 256;

/// Spins at first, and then lets the thread that it waits for have the core.
template <class Condition>
void wait_until(const Condition& condition) {
  for (int spins = 0; !condition();) {
    if (spins < 2000) {
      ++spins;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    } else {
      std::this_thread::yield();
    }
  }
}

}  // namespace

void Crew::assemble(std::size_t size, IndexTask lead) {
  size_ = std::clamp<std::size_t>(size, 1, thread_count());
  dismissed_ = false;
  std::atomic<std::size_t> arrivals{0};
  for_each_task(size_, [&](std::size_t /*index*/) {
    if (const std::size_t member = arrivals++; member > 0) {
      help(member);
      return;
    }
    try {
      lead(0);
    } catch (...) {
      dismissed_ = true;
      throw;
    }
    dismissed_ = true;
  });
  size_ = 1;
}

void Crew::for_each(std::size_t count, IndexTask task) {
  if (size_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  task_ = &task;
  finished_.value.store(0, std::memory_order_relaxed);
  const std::uint64_t serial = posting_.value.load(std::memory_order_relaxed) / count_limit + 1;
  const std::uint64_t posting = serial * count_limit + count;
  posting_.value.store(posting, std::memory_order_release);
  take_tasks(0, posting);
  wait_until([&] { return finished_.value.load(std::memory_order_acquire) == count; });
}

void Crew::help(std::size_t member) {
  for (std::uint64_t seen = 0; !dismissed_;) {
    wait_until(
        [&] { return posting_.value.load(std::memory_order_acquire) != seen || dismissed_; });
    seen = posting_.value.load(std::memory_order_acquire);
    take_tasks(member, seen);
  }
}

void Crew::take_tasks(std::size_t member, std::uint64_t posting) {
  const std::size_t count = posting % count_limit;
  std::uint64_t taken = 0;
  for (std::size_t offset = 0; offset < count; ++offset) {
    const std::size_t index = (member * count / size_ + offset) % count;
    // A latecomer with an old posting claims nothing, since all its tasks were taken.
    std::uint64_t last = claims_[index].value.load(std::memory_order_relaxed);
    if (last < posting && claims_[index].value.compare_exchange_strong(last, posting)) {
      (*task_)(index);
      ++taken;
    }
  }
  if (taken > 0) finished_.value.fetch_add(taken, std::memory_order_release);
}

}  // namespace stiction
