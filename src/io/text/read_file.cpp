#include "io/text/read_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include "base/errors.hpp"
#include "exec/large_buffers.hpp"
#include "io/limits.hpp"
#include "io/text/text.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

std::string hint_at_neighbour(const fs::path& file) {
  std::vector<std::string> names = names_in(file.parent_path());
  const std::string name = file.filename().string();
  std::erase(names, name);
  const std::string* near = nearest_word(name, names);
  return near == nullptr ? "" : fmt::format(" Did you mean {}?", quoted_text(*near));
}

[[noreturn]] void refuse_size(const fs::path& file, std::uint64_t most_bytes) {
  refuse("{}: it holds more than {}, the most for a file of its kind. Check the name, or split it.",
         file.string(), file_size_text(most_bytes));
}

}  // namespace

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

fs::path as_spelt_on_disk(const fs::path& file) {
  std::error_code ignored;
  fs::path found;
  for (const fs::path& step : file) {
    if (exists(found / step, ignored)) {
      found /= step;
      continue;
    }
    std::vector<std::string> names = names_in(found);
    const std::string wanted = folded(step.string());
    std::erase_if(names, [&](const std::string& name) { return folded(name) != wanted; });
    if (names.empty()) return file;
    if (names.size() > 1) {
      refuse("{}: this could mean {} or {}. Spell the name as it is on the disk.", file.string(),
             quoted_text(names[0]), quoted_text(names[1]));
    }
    found /= names[0];
  }
  return found;
}

std::string read_named_file(const fs::path& file) {
  const fs::path found = as_spelt_on_disk(file);
  std::error_code ignored;
  if (is_fifo(found, ignored)) refuse("{}: this is a pipe, not a file.", found.string());
  return read_file(found, limits::file_bytes);
}

std::string read_file(const fs::path& file, std::uint64_t most_bytes) {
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
  if (const std::uintmax_t size = fs::file_size(file, error); stream && !error) {
    if (size > most_bytes) refuse_size(file, most_bytes);
    reserve_large(bytes, size);
  }
  std::array<char, 1U << 16U> block{};
  for (std::size_t count = 1; stream && count > 0;) {
    count = std::fread(block.data(), 1, block.size(), stream.get());
    if (bytes.size() + count > most_bytes) refuse_size(file, most_bytes);
    bytes.append(block.data(), count);
  }
  if (!stream || std::ferror(stream.get()) != 0) {
    refuse("{}: cannot be read: {}.", file.string(), std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace stiction
