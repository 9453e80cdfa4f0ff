// Finds a damaged recording's arrays by looking at every page of the file. SQLite reaches rows only
// through its trees, whose upper pages lie anywhere, so one lost page can hide all the others.
// The layout of pages is that of sqlite.org/fileformat2.html.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "io/recording/format.hpp"

namespace stiction {

class PageScan {
 public:
  explicit PageScan(const std::filesystem::path& file);

  /// Whether the file has fewer pages than its first one says.
  [[nodiscard]] bool is_cut_short() const { return cut_short_; }
  [[nodiscard]] bool has(recording_format::Array array, std::int64_t key) const;
  /// Empty if the array was not found, or fails its checksum.
  [[nodiscard]] std::optional<std::string> read(recording_format::Array array, std::int64_t key);
  /// The lowest key of that array from `first` on.
  [[nodiscard]] std::optional<std::int64_t> next_key(recording_format::Array array,
                                                     std::int64_t first) const;

 private:
  /// Where an array's bytes lie: some in its leaf page, and the rest in a chain of pages.
  struct Row {
    std::int64_t crc = 0;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    std::uint64_t in_leaf = 0;
    std::uint64_t next_page = 0;
  };
  using Name = std::tuple<std::string, std::string, std::int64_t>;  ///< With the type and the key.

  static Name name_of(recording_format::Array array, std::int64_t key);
  /// Fewer where the file ends.
  [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::uint64_t count);
  void scan_leaf(std::uint64_t offset);
  void add_cell(std::string_view cell, std::uint64_t offset);

  std::ifstream file_;
  std::uint64_t file_size_ = 0;
  std::uint64_t page_size_ = 0;
  bool cut_short_ = false;
  std::map<Name, Row> rows_;
};

}  // namespace stiction
