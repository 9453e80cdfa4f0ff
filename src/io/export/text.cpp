#include "io/export/text.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

#include "io/wording.hpp"

namespace stiction {
namespace {

/// The bytes of the character that starts the text, or zero if XML does not allow it.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6U | (static_cast<std::uint8_t>(byte) & 0x3fU);
  }
  constexpr std::array<std::uint32_t, 3> least{0x80, 0x800, 0x10000};
  const bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code >= least.at(length - 2) && code <= 0x10ffff && !reserved ? length : 0;
}

}  // namespace

std::string valid_utf8(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const std::size_t length = character_length(name);
    text += length > 0 ? name.substr(0, length) : "?";
    name.remove_prefix(length > 0 ? length : 1);
  }
  return text;
}

std::string csv_field(std::string_view name) {
  std::string text = printable(name);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@", first) == first)
    text.insert(0, 1, '\'');
  // Spreadsheets in many countries split at semicolons.
  if (text.find_first_of("\",;") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string xml_text(std::string_view name) {
  std::string text;
  for (const char letter : valid_utf8(printable(name))) {
    if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) {
      text += letter;
    } else {
      text += "&#" + std::to_string(static_cast<int>(letter)) + ";";
    }
  }
  return text;
}

}  // namespace stiction
