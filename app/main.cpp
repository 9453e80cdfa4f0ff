#include <exception>
#include <new>

#include "command_line.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "python_commands.hpp"
#include "stiction/error.hpp"

int main(int argc, char** argv) {
  using namespace stiction::app;  // NOLINT(google-build-using-namespace)
  try {
    hand_over_to_python(argc, argv);
    std::vector<Command> commands{
        run_command(),    resume_command(), check_command(),   view_command(),   export_command(),
        verify_command(), solve_command(),  extract_command(), schema_command(),
    };
    for (const Command& command : python_commands()) commands.push_back(command);
    return dispatch(commands, argc, argv);
  } catch (const stiction::Error& error) {
    print_error(error.what());
    if (interrupted()) return interrupted_status();
    return error.kind() == stiction::Error::Kind::bad_input ? exit_bad_input : exit_failed;
  } catch (const std::bad_alloc&) {
    print_error("out of memory. Use fewer bodies or frames, or a larger machine.");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return exit_failed;
}
