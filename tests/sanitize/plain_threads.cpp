// Replaces exec/parallel.cpp under the thread sanitizer, which cannot see how oneTBB orders its
// tasks. Neighbouring tasks always run on different threads here, so a race shows in every run.
#include <exception>
#include <thread>
#include <vector>

#include "exec/parallel.hpp"

namespace stiction {
namespace {

constexpr std::size_t default_threads = 3;

struct Seat {
  std::size_t count = default_threads;
  std::size_t index = 0;
  bool in_task = false;
};

thread_local Seat seat;

class TakeSeat {
 public:
  explicit TakeSeat(const Seat& taken) : before_(seat) { seat = taken; }
  ~TakeSeat() { seat = before_; }

 private:
  Seat before_;
};

}  // namespace

struct Threads::Arena {
  std::size_t count;
};

Threads::Threads(int count)
    : arena_(std::make_unique<Arena>(Arena{count > 0 ? count : default_threads})) {}
Threads::~Threads() = default;

void Threads::enter(IndexTask work) {
  const TakeSeat taken({arena_->count});
  work(0);
}

std::size_t thread_count() { return seat.count; }

std::size_t thread_index() { return seat.index; }

void for_each_task(std::size_t count, IndexTask task) {
  if (count <= 1 || seat.count == 1 || seat.in_task) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  const std::size_t threads = seat.count;
  std::vector<std::exception_ptr> errors(threads);
  const auto work = [&](std::size_t first) {
    const TakeSeat taken({threads, first, true});
    try {
      for (std::size_t index = first; index < count; index += threads) task(index);
    } catch (...) {
      errors[first] = std::current_exception();
    }
  };
  std::vector<std::thread> others;
  for (std::size_t first = 1; first < std::min(count, threads); ++first) {
    others.emplace_back(work, first);
  }
  work(0);
  for (std::thread& other : others) other.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace stiction
