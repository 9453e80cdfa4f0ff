#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command export_command();

}  // namespace stiction::app
