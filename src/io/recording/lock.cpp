#include "io/recording/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/errors.hpp"

namespace stiction {
namespace {

bool is_still_at(int descriptor, const std::filesystem::path& file) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(file.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

RecordingLock::RecordingLock(const std::filesystem::path& recording) {
  std::error_code error;
  file_ = std::filesystem::weakly_canonical(std::filesystem::absolute(recording, error), error);
  if (error) return;
  file_ += "-lock";
  // The last holder may remove the file between our opening it and locking it.
  for (int attempt = 0; attempt < 100; ++attempt) {
    int opened = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (opened < 0) opened = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
    if (opened < 0) return;  // Writing the recording will fail too, and say why.
    if (flock(opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(opened);
      break;
    }
    if (is_still_at(opened, file_)) {
      descriptor_ = opened;
      return;
    }
    close(opened);
  }
  refuse_as_busy(recording);
}

RecordingLock::~RecordingLock() {
  if (descriptor_ < 0) return;
  if (is_still_at(descriptor_, file_)) unlink(file_.c_str());
  close(descriptor_);
}

void refuse_as_busy(const std::filesystem::path& recording) {
  refuse("{}: another run is writing this recording. Stop it, or choose another name.",
         recording.string());
}

}  // namespace stiction
