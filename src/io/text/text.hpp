// Text and numbers as editors, spreadsheets and modelling programs write them. Every reader of a
// text format goes through here.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace stiction {

constexpr std::string_view no_break_space = "\xC2\xA0";

/// UTF-8 with "\n" line ends, composed accents and no byte order mark, from UTF-8, UTF-16, UTF-32
/// or Windows-1252 with any line ends. Empty if the bytes are not text.
[[nodiscard]] std::optional<std::string> try_decode_text(std::string_view bytes);

/// Whether it starts as UTF-16 or UTF-32 does.
[[nodiscard]] bool is_wide_text(std::string_view bytes);

/// Like `try_decode_text`, but refuses what is not text, under that name.
[[nodiscard]] std::string decode_text(std::string_view bytes, std::string_view name);

/// Empty if the text is not UTF-8.
[[nodiscard]] std::optional<std::u32string> code_points(std::string_view text);

enum class DecimalMark { point, point_or_comma };

/// A finite decimal number that fills the text, whatever the locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text,
                                                 DecimalMark mark = DecimalMark::point);

template <class Integer>
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Without the spaces around it, no-break spaces included.
[[nodiscard]] std::string_view trimmed(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

/// The same for texts that differ only in case, in width or in how accents are stored.
[[nodiscard]] std::string folded(std::string_view text);

/// Removes the first line from `text` and returns it, without its end.
std::string_view take_line(std::string_view& text);

/// Removes the first word from `text` and returns it. Empty when there is none left.
std::string_view take_word(std::string_view& text);

}  // namespace stiction
