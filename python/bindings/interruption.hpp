#pragma once

#include <exception>

#include "convert.hpp"

namespace stiction::python {

/// Lets Python run its signal handlers, and a callback, from work that has released the GIL. What
/// they raise stops the work cleanly and is raised afterwards.
class Interruption {
 public:
  /// Returns whether to go on.
  template <class Callback>
  bool poll(const Callback& callback) {
    const nb::gil_scoped_acquire gil;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      callback();
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
    }
    return !raised_;
  }

  void pass_on() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  std::exception_ptr raised_;
};

}  // namespace stiction::python
