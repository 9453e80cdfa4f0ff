// The sole right to write a recording: a lock on NAME.stiction-lock, which dies with its process.
// SQLite's own locks lapse between commits, and cannot cover a file that is about to be replaced.
#pragma once

#include <filesystem>
#include <utility>

namespace stiction {

class RecordingLock {
 public:
  /// Refuses if another run holds it. Where the file system has no locks, it holds nothing.
  explicit RecordingLock(const std::filesystem::path& recording);
  RecordingLock(RecordingLock&& other) noexcept
      : file_(std::move(other.file_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  RecordingLock& operator=(RecordingLock&&) = delete;
  ~RecordingLock();

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

[[noreturn]] void refuse_as_busy(const std::filesystem::path& recording);

}  // namespace stiction
