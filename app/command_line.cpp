#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <string_view>

#include "stiction/error.hpp"

namespace stiction::app {
namespace {

/// CLI11 would read "010" as octal and an empty value as zero.
std::string check_number(std::string& text) {
  if (text.empty()) return "a number is missing";
  const std::size_t first = text[0] == '-' ? 1 : 0;
  while (text.size() > first + 1 && text[first] == '0' && std::isdigit(text[first + 1]) != 0) {
    text.erase(first, 1);
  }
  return {};
}

template <class Value>
CLI::Option* add_option(CLI::App& parser, const Argument& argument, Value& target) {
  if constexpr (std::is_same_v<Value, bool>) {
    return parser.add_flag(argument.names, target, argument.help);
  } else {
    CLI::Option* option = parser.add_option(argument.names, target, argument.help);
    if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
      option->allow_extra_args(false);
    } else if constexpr (!std::is_same_v<Value, std::string>) {
      option->transform(CLI::Validator(check_number, ""));
    }
    return option;
  }
}

void add_argument(CLI::App& parser, const Argument& argument) {
  CLI::Option* option = std::visit(
      [&](auto* target) { return add_option(parser, argument, *target); }, argument.target);
  if (!argument.names.starts_with('-')) option->required();
  option->option_text(argument.value_name.empty() ? " " : argument.value_name);
  if (argument.choices.empty()) return;
  option->check([choices = argument.choices](const std::string& value) {
    if (std::find(choices.begin(), choices.end(), value) != choices.end()) return std::string();
    return fmt::format("\"{}\" is not one of {}", value, fmt::join(choices, ", "));
  });
}

[[noreturn]] void refuse_arguments(const CLI::App& program, std::string_view reason) {
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  const std::string command = chosen.empty() ? "" : chosen[0]->get_name() + " ";
  throw Error(Error::Kind::bad_input, fmt::format("{}. See `stiction {}--help`.", reason, command));
}

}  // namespace

int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App program("Simulates contact with exact Coulomb friction.", "stiction");
  program.set_version_flag("--version", "stiction " STICTION_VERSION);
  program.require_subcommand(0, 1);
  program.get_formatter()->column_width(26);
  for (const Command& command : commands) {
    CLI::App* parser = program.add_subcommand(command.name, command.help);
    parser->footer(command.footer);
    for (const Argument& argument : command.arguments) add_argument(*parser, argument);
  }
  program.footer(
      "`stiction SUBCOMMAND --help` lists a subcommand's options.\n"
      "Exit status: 0 done, 1 failed, 2 bad input.");
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_arguments(program, error.what());
  }
  for (const Command& command : commands) {
    if (program.got_subcommand(command.name)) return command.action();
  }
  fmt::print(stderr, "{}", program.help());
  return exit_bad_input;
}

}  // namespace stiction::app
