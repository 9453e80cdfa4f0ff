#include "io/fclib/child_process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include "base/errors.hpp"

namespace stiction::fclib {
namespace {

// The last byte of the child's reply.
constexpr char returned = 'r';
constexpr char refused = 'b';
constexpr char failed = 'f';

[[noreturn]] void serve(const std::function<std::string()>& work, unsigned cpu_seconds, int pipe) {
  // The parent's exit handlers must not run here when a library calls exit.
  std::atexit([] { _exit(1); });
  const rlimit cpu{cpu_seconds, cpu_seconds};
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CPU, &cpu);
  setrlimit(RLIMIT_CORE, &no_core);
  pipe = fcntl(pipe, F_DUPFD, STDERR_FILENO + 1);
  const int sink = open("/dev/null", O_WRONLY);
  dup2(sink, STDOUT_FILENO);
  dup2(sink, STDERR_FILENO);
  std::string reply;
  try {
    reply = work() + returned;
  } catch (const Error& error) {
    reply = std::string(error.what()) + (error.kind() == Error::Kind::bad_input ? refused : failed);
  } catch (...) {
    _exit(1);
  }
  for (std::string_view rest = reply; !rest.empty();) {
    const ssize_t count = write(pipe, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) _exit(1);
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  _exit(0);
}

std::string read_to_end(int pipe) {
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  for (;;) {
    const ssize_t count = read(pipe, buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
    if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace

std::optional<std::string> run_in_child(const std::function<std::string()>& work,
                                        unsigned cpu_seconds) {
  std::array<int, 2> ends{-1, -1};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const std::error_code cause(errno, std::generic_category());
  if (child == 0) {
    close(ends[0]);
    serve(work, cpu_seconds, ends[1]);
  }
  close(ends[1]);
  std::string reply = child > 0 ? read_to_end(ends[0]) : "";
  close(ends[0]);
  if (child < 0) fail("cannot start a process to handle the file: {}", cause.message());

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0 || reply.empty()) return std::nullopt;
  const char outcome = reply.back();
  reply.pop_back();
  if (outcome == returned) return reply;
  throw Error(outcome == refused ? Error::Kind::bad_input : Error::Kind::failed, reply);
}

}  // namespace stiction::fclib
