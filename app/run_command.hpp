#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command run_command();
[[nodiscard]] Command resume_command();

}  // namespace stiction::app
