#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command solve_command();
[[nodiscard]] Command extract_command();

}  // namespace stiction::app
