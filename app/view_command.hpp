#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command view_command();

}  // namespace stiction::app
