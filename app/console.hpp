// The terminal: results go to standard output, and all else to standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace stiction::app {

/// Throws Error if standard output cannot take the text.
void print_result(std::string_view text);
void print_note(std::string_view line);
void print_warning(std::string_view line);
void print_error(std::string_view line);

/// From now on Ctrl-C, SIGTERM and a hang-up only set `interrupted`. A second Ctrl-C kills.
void catch_interrupts();
[[nodiscard]] bool interrupted();
/// 128 and the signal's number, as shells report it.
[[nodiscard]] int interrupted_status();

/// "0.42 s", "3 min 05 s" or "2 h 10 min".
[[nodiscard]] std::string duration_text(double seconds);

/// A bar on a terminal, and elsewhere a line now and then. Work that ends soon shows nothing.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(double share, std::string_view detail = {});
  void clear();

 private:
  struct Mark {
    double seconds = 0;
    double share = 0;
  };

  [[nodiscard]] double seconds_left(const Mark& now);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool on_terminal_;
  bool drawn_ = false;
  double next_seconds_;
  bool started_ = false;
  Mark older_;
  Mark newer_;
};

}  // namespace stiction::app
