#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "commands.hpp"
#include "console.hpp"
#include "stiction/error.hpp"
#include "stiction/viewer.hpp"
#include "view_server.hpp"

namespace stiction::app {
namespace {

struct ViewArguments {
  std::string recording;
  std::optional<int> port;
  bool no_browser = false;
};

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return value == nullptr ? "" : value;
}

/// Returns whether a program was started to show the address.
bool open_browser(std::string address) {
  std::string program = environment("BROWSER");
  if (program.empty()) {
    if (environment("DISPLAY").empty() && environment("WAYLAND_DISPLAY").empty()) return false;
    program = "xdg-open";
  }
  // In a session of its own, the browser outlives Ctrl-C and stays off the terminal.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  std::signal(SIGCHLD, SIG_IGN);
  const std::array<char*, 3> words{program.data(), address.data(), nullptr};
  const int error = posix_spawnp(nullptr, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error == 0;
}

int view(const ViewArguments& given) {
  if (given.port && (*given.port < 0 || *given.port > 65535)) {
    throw Error(Error::Kind::bad_input,
                fmt::format("--port is {}, but must be from 0 to 65535.", *given.port));
  }
  const Viewer viewer(given.recording);
  catch_interrupts();
  serve(viewer, given.port, [&](int port) {
    const std::string address = fmt::format("http://127.0.0.1:{}/", port);
    print_result(address + "\n");
    if (given.no_browser || !open_browser(address)) {
      print_note(
          fmt::format("Open that address in a browser. From another machine, first forward "
                      "the port: ssh -L {0}:127.0.0.1:{0} HOST",
                      port));
    }
    print_note("Ctrl-C stops the viewer.");
  });
  return exit_done;
}

}  // namespace

Command view_command() {
  const auto given = std::make_shared<ViewArguments>();
  return {"view",
          "Show a recording in the browser, even while its run goes on",
          {
              {"RECORDING", "", "What `stiction run` writes", &given->recording},
              {"--port", "N",
               fmt::format("On 127.0.0.1; by default {}, or any if that is taken", usual_port),
               &given->port},
              {"--no-browser", "", "Only print the address", &given->no_browser},
          },
          [given] { return view(*given); }};
}

}  // namespace stiction::app
