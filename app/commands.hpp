// The subcommands that the program carries out itself. Each is in a *_command.cpp.
#pragma once

#include "command_line.hpp"

namespace stiction::app {

[[nodiscard]] Command run_command();
[[nodiscard]] Command resume_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command view_command();
[[nodiscard]] Command export_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command solve_command();
[[nodiscard]] Command extract_command();
[[nodiscard]] Command schema_command();

}  // namespace stiction::app
