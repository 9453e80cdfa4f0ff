// The viewer's page and the data that it asks for, for any HTTP server to give out
// (docs/viewer.md).
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace stiction {

class Viewer {
 public:
  struct Reply {
    std::string content_type;
    std::string body;
  };

  /// Throws Error if the file is missing, damaged, no recording or of a newer format.
  explicit Viewer(const std::filesystem::path& recording);

  /// The page is at "/". Empty if `path` names nothing; it is never taken for the name of a file.
  /// Throws Error if the recording cannot be read. Any thread may call it.
  [[nodiscard]] std::optional<Reply> get(std::string_view path) const;

 private:
  class Site;
  std::shared_ptr<Site> site_;
};

}  // namespace stiction
