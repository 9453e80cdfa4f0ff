#include "io/export/text.hpp"

#include <cstddef>

namespace stiction {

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
