#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command check_command();

}  // namespace stiction::app
