#include "exec/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

namespace stiction {

struct Threads::Arena {
  explicit Arena(int count) : arena(count > 0 ? count : tbb::task_arena::automatic) {
    // oneTBB starts no more workers than cores unless it is told to.
    if (count > tbb::info::default_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
  }

  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
};

Threads::Threads(int count) : arena_(std::make_unique<Arena>(count)) {}
Threads::~Threads() = default;

void Threads::enter(IndexTask work) {
  arena_->arena.execute([&] { work(0); });
}

std::size_t thread_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

std::size_t thread_index() {
  return static_cast<std::size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
}

void for_each_task(std::size_t count, IndexTask task) {
  if (count <= 1 || thread_count() == 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  // A thread that waits here must not pick up an outer task, which would share its scratch memory.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, task); });
}

}  // namespace stiction
