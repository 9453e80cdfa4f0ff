#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command verify_command();

}  // namespace stiction::app
