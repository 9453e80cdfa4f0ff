// Loops whose results do not depend on the number of threads: work is cut into chunks of a fixed
// size, and whatever the chunks find is combined in their order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace stiction {

/// A reference to a callable that takes an index. It never allocates.
class IndexTask {
 public:
  template <class Task>
  IndexTask(const Task& task)  // NOLINT(google-explicit-constructor): stands in for any lambda
      : task_(&task), call_([](const void* self, std::size_t index) {
          (*static_cast<const Task*>(self))(index);
        }) {}

  void operator()(std::size_t index) const { call_(task_, index); }

 private:
  const void* task_;
  void (*call_)(const void*, std::size_t);
};

/// The threads that the loops below use, for the length of `run`.
class Threads {
 public:
  /// Zero takes every core.
  explicit Threads(int count);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  template <class Work>
  void run(const Work& work) {
    enter([&](std::size_t /*index*/) { work(); });
  }

 private:
  void enter(IndexTask work);
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

[[nodiscard]] std::size_t thread_count();

/// Below `thread_count()`: for picking scratch memory, never for computing a result.
[[nodiscard]] std::size_t thread_index();

/// Calls task(i) for each i below `count`, in any order.
void for_each_task(std::size_t count, IndexTask task);

[[nodiscard]] constexpr std::size_t chunk_count(std::size_t count, std::size_t chunk_size) {
  return (count + chunk_size - 1) / chunk_size;
}

/// Calls work(chunk, begin, end) for each chunk.
template <class Work>
void for_each_chunk(std::size_t count, std::size_t chunk_size, const Work& work) {
  if (count <= chunk_size) {
    if (count > 0) work(std::size_t{0}, std::size_t{0}, count);
    return;
  }
  for_each_task(chunk_count(count, chunk_size), [&](std::size_t chunk) {
    work(chunk, chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
  });
}

/// Calls work(i) for each i below `count`, where one call is a few dozen operations.
template <class Work>
void for_each_index(std::size_t count, const Work& work) {
  for_each_chunk(count, 1024, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) work(index);
  });
}

}  // namespace stiction
