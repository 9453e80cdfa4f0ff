#include "io/text/read_file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include "base/errors.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

std::string hint_at_neighbour(const fs::path& file) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(file.has_parent_path() ? file.parent_path() : ".", error), end;
       !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  const std::string name = file.filename().string();
  std::erase(names, name);
  const std::string* near = nearest_word(name, names);
  return near == nullptr ? "" : fmt::format(" Did you mean {}?", quoted_text(*near));
}

}  // namespace

std::string read_file(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found) {
    refuse("{}: there is no such file.{}", file.string(), hint_at_neighbour(file));
  }
  if (!error && !fs::is_regular_file(status) && !fs::is_fifo(status)) {
    refuse("{}: this is a {}, not a file.", file.string(),
           fs::is_directory(status) ? "folder" : "device");
  }
  const auto close = [](std::FILE* open) { static_cast<void>(std::fclose(open)); };
  const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rb"), close);
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  for (std::size_t count = 1; stream && count > 0;) {
    count = std::fread(block.data(), 1, block.size(), stream.get());
    bytes.append(block.data(), count);
  }
  if (!stream || std::ferror(stream.get()) != 0) {
    refuse("{}: cannot be read: {}.", file.string(), std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace stiction
