#include "console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "stiction/error.hpp"

namespace stiction::app {
namespace {

std::atomic<int> caught_signal{0};
std::atomic<std::int64_t> caught_at{0};

/// Tools such as `timeout` send one signal twice, so only a later Ctrl-C kills.
void on_signal(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t milliseconds = clock.tv_sec * 1000 + clock.tv_nsec / 1'000'000;
  if (caught_signal.exchange(number) == 0) {
    caught_at = milliseconds;
  } else if (number == SIGINT && caught_at != 0 && milliseconds - caught_at > 300) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

/// A closed terminal must not end a run, so failures are ignored.
void to_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool has_terminal() {
  const char* kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(Error::Kind::failed, "cannot write to standard output.");
  }
}

void print_note(std::string_view line) { to_standard_error(fmt::format("{}\n", line)); }

void print_warning(std::string_view line) { print_note(fmt::format("warning: {}", line)); }

void print_error(std::string_view line) { print_note(fmt::format("error: {}", line)); }

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  // Under nohup a hang-up stays ignored.
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  // A closed pipe or a limit on file size then fails the write, not the process.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

bool interrupted() { return caught_signal != 0; }

int interrupted_status() { return 128 + caught_signal; }

std::string duration_text(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.2g} s", seconds);
  const long long whole = std::llround(std::min(seconds, 1e12));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

ProgressBar::ProgressBar() : on_terminal_(has_terminal()), next_seconds_(on_terminal_ ? 0.3 : 5) {}

/// Goes by the recent pace, since steps slow down as grains settle and speed up as they drain.
double ProgressBar::seconds_left(const Mark& now) {
  if (now.seconds - newer_.seconds > std::max(2.0, now.seconds / 8) && now.share > newer_.share) {
    older_ = newer_;
    newer_ = now;
  }
  return (1 - now.share) * (now.seconds - older_.seconds) / (now.share - older_.share);
}

void ProgressBar::show(double share, std::string_view detail) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  // Work that is resumed does not start from nothing.
  if (!std::exchange(started_, true)) older_ = newer_ = {seconds, share};
  if (seconds < next_seconds_ || share <= older_.share) return;
  next_seconds_ = seconds + (on_terminal_ ? 0.1 : std::clamp(seconds / 2, 5.0, 300.0));
  const std::string line = fmt::format("{:3.0f}%  {} left{}{}", std::floor(100 * share),
                                       duration_text(std::ceil(seconds_left({seconds, share}))),
                                       detail.empty() ? "" : "  ", detail);
  if (!on_terminal_) {
    print_note(line);
    return;
  }
  constexpr int width = 20;
  const std::string filled(static_cast<std::size_t>(share * width), '#');
  const std::string bar = fmt::format("[{:.<{}}] {}", filled, width, line);
  to_standard_error(fmt::format("\r{}\x1b[K", bar.substr(0, terminal_columns() - 1)));
  drawn_ = true;
}

void ProgressBar::clear() {
  if (drawn_) to_standard_error("\r\x1b[K");
  drawn_ = false;
}

}  // namespace stiction::app
