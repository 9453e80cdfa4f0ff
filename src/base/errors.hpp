#pragma once

#include <fmt/core.h>

#include <utility>

#include "stiction/error.hpp"

namespace stiction {

/// Refuses input. The message should name the file, the place and the fix.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(Error::Kind::bad_input, fmt::format(message, std::forward<Args>(args)...));
}

/// Gives up on valid input.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(Error::Kind::failed, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace stiction
