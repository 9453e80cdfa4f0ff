#pragma once

#include <stdexcept>
#include <string>

namespace stiction {

/// The one exception that the library throws. Its message names the place and the fix.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    bad_input,  ///< A scene, a file or an argument is wrong. Nothing was changed.
    failed,     ///< The input was valid, but a step or a write could not finish.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace stiction
