// Subcommands describe their arguments here, so that one file alone has to compile CLI11.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace stiction::app {

enum ExitStatus : int { exit_done = 0, exit_failed = 1, exit_bad_input = 2 };

struct Argument {
  /// "SCENE" for a positional argument, which is required; "-o,--output" for an option.
  std::string names;
  std::string value_name;  ///< Such as "FILE", in the help.
  std::string help;
  /// Left as it is if the option is absent. A bool is a flag, and a vector may be repeated.
  std::variant<bool*, std::string*, std::vector<std::string>*, int*, double*, std::optional<int>*,
               std::optional<std::int64_t>*, std::optional<double>*>
      target;
  std::vector<std::string> choices;  ///< If not empty, the only values that are allowed.
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  /// Owns what the arguments point to. Returns the exit status, or throws Error.
  std::function<int()> action;
  std::string footer;  ///< Shown below the options.
};

/// Parses the arguments and carries out the command that they name. Returns the exit status.
int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace stiction::app
