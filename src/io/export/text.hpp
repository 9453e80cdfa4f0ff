// Text for other programs: numbers that read back exactly, and names that stay names.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "io/wording.hpp"

namespace stiction {

/// Appends the shortest digits that read back as the same number.
template <class Number>
void append_number(std::string& text, Number value) {
  std::array<char, 32> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

/// One field of a CSV file (RFC 4180). A name that a spreadsheet would take for a formula gets an
/// apostrophe in front.
[[nodiscard]] std::string csv_field(std::string_view name);

/// For element text or a quoted attribute.
[[nodiscard]] std::string xml_text(std::string_view name);

}  // namespace stiction
