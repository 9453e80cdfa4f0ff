// What the reader's own files share: fetching an array, and checking its items.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "io/recording/page_scan.hpp"
#include "io/recording/reader.hpp"

namespace stiction {

template <class Item, class Test>
[[nodiscard]] bool all_pass(const std::vector<Item>& items, const Test& test) {
  return std::all_of(items.begin(), items.end(), test);
}

[[nodiscard]] inline bool finite_point(const Vec3& point) { return is_finite(point); }

template <class Item>
[[nodiscard]] std::vector<Item> items_in(std::span<const std::byte> bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
  return items;
}

template <class Item>
std::vector<Item> RecordingReader::read(recording_format::Array array, std::int64_t key) {
  if (!scan_) return look_up<Item>(array, key);
  if (!scan_->has(array, key)) return {};
  const std::string bytes = scan_->read(array, key).value_or("");
  expect_whole(!bytes.empty() && bytes.size() % sizeof(Item) == 0, array, key);
  return items_in<Item>(std::as_bytes(std::span(bytes)));
}

template <class Item>
std::vector<Item> RecordingReader::look_up(recording_format::Array array, std::int64_t key) {
  // A damaged index can lead to another array's row, so the row's own name and key must agree.
  sql::Statement row(database_,
                     "SELECT crc, data FROM arrays WHERE rowid = (SELECT rowid FROM arrays WHERE "
                     "name = ?1 AND key = ?2) AND +name = ?1 AND +key = ?2 AND type = ?3");
  if (!row.with(array.name, key, array.type).next()) return {};
  const std::span<const std::byte> bytes = row.blob(1);
  expect_whole(
      recording_format::checksum(bytes) == row.integer(0) && bytes.size() % sizeof(Item) == 0,
      array, key);
  return items_in<Item>(bytes);
}

}  // namespace stiction
