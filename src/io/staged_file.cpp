#include "io/staged_file.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <string>
#include <system_error>

#include "base/errors.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path found = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : found;
}

fs::path draft_beside(const fs::path& target) {
  static std::atomic<unsigned> drafts{0};
  return target.parent_path() / fmt::format(".stiction-{}-{}.part", getpid(), drafts++);
}

}  // namespace

StagedFile::StagedFile(const fs::path& target) : file_(nullptr, &std::fclose) {
  std::error_code error;
  const fs::file_status status = fs::status(target, error);
  if (fs::is_directory(status) || !target.has_filename()) {
    refuse("{}: this is a folder. Name a file to write.", target.string());
  }
  const bool direct = fs::exists(status) && !fs::is_regular_file(status);
  target_ = direct ? target : resolved(target);
  draft_ = direct ? target : draft_beside(target_);
  // A rename would replace even a write-protected file.
  if (!fs::exists(status) || access(target.c_str(), W_OK) == 0) {
    file_.reset(std::fopen(draft_.c_str(), "wb"));
  }
  if (!file_) {
    refuse("{}: cannot write there: {}. Name a file in a folder that exists and is writable.",
           target.string(), last_error());
  }
}

StagedFile::~StagedFile() {
  file_.reset();
  std::error_code ignored;
  if (draft_ != target_) fs::remove(draft_, ignored);
}

void StagedFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write();
  size_ += bytes.size();
}

void StagedFile::close() {
  if (file_ && std::fclose(file_.release()) != 0) fail_to_write();
}

void StagedFile::publish() {
  close();
  if (draft_ != target_ && std::rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write();
  draft_ = target_;
}

void StagedFile::fail_to_write() const {
  fail("{}: the write failed: {}.", target_.string(), last_error());
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || resolved(a) == resolved(b);
}

}  // namespace stiction
