#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/scene/document.hpp"
#include "model/item.hpp"

namespace stiction {

/// A value of a scene file, with the key and the item that it belongs to. Each conversion refuses
/// a value of another form, naming all three.
struct Field {
  const Node& node;
  std::string_view key;
  std::string_view owner;  ///< As in `bodies[2] "grain"`.

  [[nodiscard]] Field with(const Node& other) const { return {other, key, owner}; }
  [[nodiscard]] Item item() const { return {node.place(), owner}; }
  [[noreturn]] void expected(std::string_view form) const;

  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t whole_number(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::span<const Node> list() const;
  [[nodiscard]] std::span<const Node> list_of(std::size_t count) const;
  /// Key, value, key, value.
  [[nodiscard]] std::span<const Node> entries() const;
  /// The index of the text among `known`. `what` is the kind of word, such as "key".
  // NOLINTNEXTLINE(modernize-use-nodiscard): the check alone is often all that is wanted
  std::size_t one_of(std::string_view what, std::span<const std::string_view> known) const;
};

}  // namespace stiction
