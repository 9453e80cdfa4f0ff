#include "io/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/text.hpp"

namespace stiction {

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", digits, noun)
                        : fmt::format("{} {}", digits, plural);
}

std::string file_size_text(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e3) return counted(bytes, "byte");
  if (size < 1e6) return fmt::format("{:.1f} kB", size / 1e3);
  if (size < 1e9) return fmt::format("{:.1f} MB", size / 1e6);
  return fmt::format("{:.2f} GB", size / 1e9);
}

std::string printable(std::string_view name) {
  std::string text(name);
  for (char& letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '_';
  }
  return text;
}

std::string valid_utf8(std::string_view name) {
  std::string text(name);
  const std::optional<std::u32string> codes = code_points(name);
  // XML forbids these two.
  if (codes && codes->find_first_of(U"\xfffe\xffff") == std::u32string::npos) return text;
  std::replace_if(
      text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; }, '?');
  return text;
}

double round_step(double size) {
  const double decade = std::pow(10, std::floor(std::log10(size)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= size * (1 - 1e-9)) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace stiction
