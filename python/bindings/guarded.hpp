#pragma once

#include <mutex>
#include <utility>

#include "convert.hpp"

namespace stiction::python {

/// A value that Python's threads may share, though its work runs without the GIL.
template <class Value>
class Guarded {
 public:
  /// Recursive, since a signal handler may read a simulation between its steps.
  using Lock = std::unique_lock<std::recursive_mutex>;

  template <class... Args>
  explicit Guarded(const Args&... args) : value_(args...) {}

  /// Never waits with the GIL, which the lock's holder may need.
  [[nodiscard]] Lock lock() {
    Lock held(mutex_, std::try_to_lock);
    if (!held) {
      const nb::gil_scoped_release free;
      held.lock();
    }
    return held;
  }

  /// For the holder of the lock.
  [[nodiscard]] Value& value() { return value_; }

  /// Keeps the GIL, which can take milliseconds to get back.
  template <class Work>
  auto briefly(const Work& work) {
    const Lock held = lock();
    return work(value_);
  }

  template <class Work>
  auto without_gil(const Work& work) {
    const Lock held = lock();
    const nb::gil_scoped_release free;
    return work(value_);
  }

 private:
  Value value_;
  std::recursive_mutex mutex_;
};

}  // namespace stiction::python
