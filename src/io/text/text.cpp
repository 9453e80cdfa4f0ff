#include "io/text/text.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/errors.hpp"

namespace stiction {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view minus_sign = "\xE2\x88\x92";

std::optional<std::string> convert(std::string_view bytes, const char* from, const char* to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text;
  std::array<char, 4096> block{};
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
  std::size_t in_left = bytes.size();
  for (bool advanced = true; advanced && in_left > 0;) {
    char* out = block.data();
    std::size_t out_left = block.size();
    std::size_t given = std::min(in_left, block.size() / 4);  // No byte grows more than fourfold.
    in_left -= given;
    iconv(converter, &in, &given, &out, &out_left);
    in_left += given;
    text.append(block.data(), out);
    advanced = out != block.data();
  }
  iconv_close(converter);
  if (in_left > 0) return std::nullopt;
  return text;
}

/// By the byte order mark, or by the zero bytes of the ASCII letters that all our formats begin
/// with.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.size() < 4) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[1] == 0 && bytes[3] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[2] == 0)) return "UTF-16BE";
  return nullptr;
}

/// Empty if the text is not UTF-8.
std::optional<std::string> normalised(std::string_view text, unsigned options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  if (length < 0) return std::nullopt;
  return std::string(mapped, mapped + length);
}

/// macOS may store an accent apart from its letter. Such accents start at U+0300.
void join_accents(std::string& text) {
  const auto may_have_one = [](std::string_view part) {
    return std::any_of(part.begin(), part.end(), [](unsigned char c) { return c >= 0xCC; });
  };
  if (!may_have_one(text)) return;
  std::string joined;
  joined.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
    rest.remove_prefix(line.size());
    const auto mended = may_have_one(line) ? normalised(line, 0) : std::nullopt;
    joined += mended ? std::string_view(*mended) : line;
  }
  text = std::move(joined);
}

std::optional<std::string> to_utf8(std::string_view bytes) {
  if (const char* encoding = wide_encoding(bytes)) return convert(bytes, encoding, "UTF-8");
  if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char c) { return c < 0x80; })) {
    return std::string(bytes);
  }
  if (std::optional<std::string> text = convert(bytes, "UTF-8", "UTF-8")) return text;
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  if (std::optional<std::string> text = convert(bytes, "WINDOWS-1252", "UTF-8")) return text;
  return convert(bytes, "ISO-8859-1", "UTF-8");
}

std::size_t leading_space(std::string_view text) {
  if (text.starts_with(no_break_space)) return no_break_space.size();
  return !text.empty() && (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) ? 1 : 0;
}

std::optional<double> parse_plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

}  // namespace

std::optional<std::string> try_decode_text(std::string_view bytes) {
  std::optional<std::string> decoded = to_utf8(bytes);
  if (!decoded) return std::nullopt;
  std::string& text = *decoded;
  std::size_t kept = std::min({text.find('\r'), text.find(byte_order_mark), text.size()});
  for (std::size_t at = kept; at < text.size(); ++at) {
    // Files that were joined end to end have a mark at the start of a later line too.
    if ((kept == 0 || text[kept - 1] == '\n') &&
        std::string_view(text).substr(at).starts_with(byte_order_mark)) {
      at += byte_order_mark.size() - 1;
    } else if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (text[at + 1] != '\n' && text.compare(at + 1, 2, "\r\n") != 0) {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
  text.resize(text.find_last_not_of("\0\x1A"sv) + 1);  // Padding, and the end mark of DOS.
  if (text.find('\0') != std::string::npos) return std::nullopt;
  join_accents(text);
  return decoded;
}

bool is_wide_text(std::string_view bytes) { return wide_encoding(bytes) != nullptr; }

std::string decode_text(std::string_view bytes, std::string_view name) {
  std::optional<std::string> text = try_decode_text(bytes);
  if (!text) refuse("{}: this is not a text file. Save it as plain text, in UTF-8.", name);
  return std::move(*text);
}

std::optional<std::u32string> code_points(std::string_view text) {
  const std::optional<std::string> wide = convert(text, "UTF-8", "WCHAR_T");
  static_assert(sizeof(wchar_t) == sizeof(char32_t));
  if (!wide) return std::nullopt;
  std::u32string points(wide->size() / sizeof(char32_t), 0);
  std::memcpy(points.data(), wide->data(), wide->size());
  return points;
}

std::optional<double> parse_number(std::string_view text, DecimalMark mark) {
  if (const std::optional<double> value = parse_plain_number(text)) return value;
  std::string plain(text);
  if (plain.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), "-");
  if (plain.starts_with('+') && !plain.starts_with("+-")) plain.erase(0, 1);
  if (mark == DecimalMark::point_or_comma) std::replace(plain.begin(), plain.end(), ',', '.');
  std::replace(plain.begin(), plain.end(), 'D', 'e');  // Fortran's exponent.
  return parse_plain_number(plain);
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  while (!text.empty()) {
    const std::size_t space = text.ends_with(no_break_space)
                                  ? no_break_space.size()
                                  : leading_space(text.substr(text.size() - 1));
    if (space == 0) break;
    text.remove_suffix(space);
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string folded(std::string_view text) {
  return normalised(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT).value_or(lower_case(text));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view take_word(std::string_view& text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  std::size_t length = 0;
  while (length < text.size() && leading_space(text.substr(length)) == 0) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

}  // namespace stiction
