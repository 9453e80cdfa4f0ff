// The subcommands that the Python package carries out.
#pragma once

#include <vector>

#include "command_line.hpp"

namespace stiction::app {

/// For the help alone.
[[nodiscard]] std::vector<Command> python_commands();

/// If the arguments name one of those commands, replaces this process by Python. Otherwise returns.
void hand_over_to_python(int argc, char** argv);

}  // namespace stiction::app
