#include "io/recording/page_scan.hpp"

#include <array>
#include <system_error>

namespace stiction {
namespace {

constexpr std::string_view table_leaf = "\x0d";

/// Takes values from the front of some bytes. Past their end, it gives nothing and zeros.
struct Cursor {
  std::string_view left;

  std::string_view take(std::uint64_t count) {
    const std::string_view taken = left.substr(0, count);
    left.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t big_endian(std::uint64_t count) {
    std::uint64_t value = 0;
    for (const char byte : take(count)) value = value << 8U | static_cast<std::uint8_t>(byte);
    return value;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int count = 0; count < 8; ++count) {
      const std::uint64_t byte = big_endian(1);
      value = value << 7U | (byte & 0x7fU);
      if (byte < 0x80) return value;
    }
    return value << 8U | big_endian(1);
  }

  /// A column that is not negative, by its serial type.
  std::int64_t integer(std::uint64_t type) {
    constexpr std::array<std::uint64_t, 10> widths{0, 1, 2, 3, 4, 6, 8, 8, 0, 0};
    return type == 9 ? 1 : static_cast<std::int64_t>(big_endian(widths.at(type)));
  }
};

bool is_integer(std::uint64_t type) { return type >= 1 && type <= 9 && type != 7; }
bool is_text(std::uint64_t type) { return type >= 13 && type % 2 == 1; }
bool is_blob(std::uint64_t type) { return type >= 12 && type % 2 == 0; }
std::uint64_t length_of(std::uint64_t type) { return (type - 12) / 2; }

/// How much of a row stays in its leaf page.
std::uint64_t local_size(std::uint64_t payload, std::uint64_t page_size) {
  const std::uint64_t most = page_size - 35;
  if (payload <= most) return payload;
  const std::uint64_t least = (page_size - 12) * 32 / 255 - 23;
  const std::uint64_t remainder = least + (payload - least) % (page_size - 4);
  return remainder <= most ? remainder : least;
}

}  // namespace

PageScan::PageScan(const std::filesystem::path& file) : file_(file, std::ios::binary) {
  std::error_code error;
  file_size_ = std::filesystem::file_size(file, error);
  if (error) return;
  const auto header_field = [&](std::uint64_t offset, std::uint64_t size) {
    return Cursor{bytes_at(offset, size)}.big_endian(size);
  };
  page_size_ = header_field(16, 2) == 1 ? 65536 : header_field(16, 2);
  if (page_size_ < 512) return;
  cut_short_ = file_size_ < header_field(28, 4) * page_size_;
  for (std::uint64_t offset = page_size_; offset < file_size_; offset += page_size_) {
    if (bytes_at(offset, 1) == table_leaf) scan_leaf(offset);
  }
}

std::string PageScan::bytes_at(std::uint64_t offset, std::uint64_t count) {
  std::string bytes(count, '\0');
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset));
  file_.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(file_.gcount()));
  return bytes;
}

void PageScan::scan_leaf(std::uint64_t offset) {
  const std::string page = bytes_at(offset, page_size_);
  Cursor header{page};
  header.take(3);
  const std::uint64_t cells = header.big_endian(2);
  header.take(3);
  for (std::uint64_t cell = 0; cell < cells && !header.left.empty(); ++cell) {
    const std::uint64_t start = header.big_endian(2);
    if (start < page.size()) add_cell(std::string_view(page).substr(start), offset + start);
  }
}

/// No other table has columns of the same types as `arrays`.
void PageScan::add_cell(std::string_view cell, std::uint64_t offset) {
  Cursor cursor{cell};
  const std::uint64_t payload = cursor.varint();
  cursor.varint();  // The rowid.
  const std::uint64_t local = local_size(payload, page_size_);
  const std::uint64_t end = offset + (cell.size() - cursor.left.size()) + local;
  if (local > cursor.left.size()) return;
  Cursor record{cursor.take(local)};
  record.varint();  // The size of the list of types.
  std::array<std::uint64_t, 5> types{};
  for (std::uint64_t& type : types) type = record.varint();
  const auto [name_type, key_type, number_type, crc_type, data_type] = types;
  if (!is_text(name_type) || !is_integer(key_type) || !is_text(number_type) ||
      !is_integer(crc_type) || !is_blob(data_type)) {
    return;
  }
  const std::string_view name = record.take(length_of(name_type));
  const std::int64_t key = record.integer(key_type);
  const std::string_view number = record.take(length_of(number_type));
  const std::int64_t crc = record.integer(crc_type);
  const Row row{crc, length_of(data_type), end - record.left.size(), record.left.size(),
                cursor.big_endian(4)};
  if (key < 0 || row.size > file_size_ || row.size != row.in_leaf + (payload - local)) return;
  // A damaged key makes one array pass for another, and nothing tells which of the two is true.
  Row& first = rows_.try_emplace(name_of({name, number}, key), row).first->second;
  if (first.crc != crc) first.crc = -1;
}

PageScan::Name PageScan::name_of(recording_format::Array array, std::int64_t key) {
  return {std::string(array.name), std::string(array.type), key};
}

bool PageScan::has(recording_format::Array array, std::int64_t key) const {
  return rows_.contains(name_of(array, key));
}

std::optional<std::string> PageScan::read(recording_format::Array array, std::int64_t key) {
  const auto found = rows_.find(name_of(array, key));
  if (found == rows_.end()) return std::nullopt;
  const Row& row = found->second;
  std::string bytes = bytes_at(row.offset, row.in_leaf);
  for (std::uint64_t number = row.next_page; bytes.size() < row.size;) {
    const std::string page = number == 0 ? "" : bytes_at((number - 1) * page_size_, page_size_);
    Cursor cursor{page};
    number = cursor.big_endian(4);
    if (cursor.left.empty()) return std::nullopt;
    bytes += cursor.take(row.size - bytes.size());
  }
  if (recording_format::checksum(bytes) != row.crc) return std::nullopt;
  return bytes;
}

std::optional<std::int64_t> PageScan::next_key(recording_format::Array array,
                                               std::int64_t first) const {
  const auto found = rows_.lower_bound(name_of(array, first));
  if (found == rows_.end()) return std::nullopt;
  const auto& [name, type, key] = found->first;
  if (name != array.name || type != array.type) return std::nullopt;
  return key;
}

}  // namespace stiction
