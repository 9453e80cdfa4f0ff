// Output that appears whole or not at all: it is written beside its target, then renamed.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace stiction {

class StagedFile {
 public:
  /// Refuses a target that cannot be written. A device or a pipe is written directly.
  explicit StagedFile(const std::filesystem::path& target);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  /// Discards what was not published.
  ~StagedFile();

  void write(std::string_view bytes);
  /// Ends the writing and frees the descriptor. `publish` does so too.
  void close();
  void publish();

  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
  /// With links followed.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  [[noreturn]] void fail_to_write() const;

  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t size_ = 0;
};

/// Whether two paths lead to one file, which need not exist yet.
[[nodiscard]] bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace stiction
