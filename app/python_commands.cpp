#include "python_commands.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include "stiction/error.hpp"

namespace stiction::app {
namespace {

constexpr const char* launcher = R"(import importlib.util, sys
sys.path = [folder for folder in sys.path if folder]
if importlib.util.find_spec("stiction") is None:
    print("error:", sys.argv[1], file=sys.stderr)
    sys.exit(2)
from stiction.cli import main
sys.exit(main(sys.argv[2:]))
)";

}  // namespace

std::vector<Command> python_commands() {
  const auto command = [](const std::string& name, const std::string& help) {
    return Command{name, help + " (needs the Python package)", {}, [name]() -> int {
                     throw Error(Error::Kind::bad_input,
                                 fmt::format("`{}` must come first.", name));
                   }};
  };
  return {command("sweep", "Run variants of a scene and write one table"),
          command("thrust", "Say whether blocks stand, and draw their thrust line"),
          command("mesh", "Convert a mesh, or fill it with tetrahedra"),
          command("examples", "List or copy the example scenes")};
}

void hand_over_to_python(int argc, char** argv) {
  const std::vector<Command> commands = python_commands();
  if (argc < 2 || std::none_of(commands.begin(), commands.end(),
                               [&](const Command& command) { return command.name == argv[1]; })) {
    return;
  }
  const std::string missing = fmt::format(
      "`stiction {}` needs the Python package, which python3 cannot import. In a virtual "
      "environment, run `pip install .` in stiction's source folder.",
      argv[1]);
  std::vector<std::string> words{"python3", "-c", launcher, missing};
  words.insert(words.end(), argv + 1, argv + argc);
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(),
                 [](std::string& word) { return word.data(); });
  execvp(pointers[0], pointers.data());
  throw Error(Error::Kind::bad_input, missing);
}

}  // namespace stiction::app
