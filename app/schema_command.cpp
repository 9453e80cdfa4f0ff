#include "commands.hpp"
#include "console.hpp"
#include "stiction/scene_source.hpp"

namespace stiction::app {

Command schema_command() {
  return {"schema", "Print the JSON Schema of scene files, for an editor", {}, [] {
            print_result(scene_schema());
            return exit_done;
          }};
}

}  // namespace stiction::app
