#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command schema_command();

}  // namespace stiction::app
