#include "model/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace stiction {
namespace {

constexpr std::size_t longest_shown = 60;

/// Insertions, deletions, changes and swaps of neighbours, with case ignored.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

const std::string* nearest_word(std::string_view word, const std::vector<std::string>& known) {
  word = word.substr(0, longest_shown);
  const std::string* nearest = nullptr;
  std::size_t least = word.size() / 3 + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance =
        edit_distance(word, std::string_view(candidate).substr(0, longest_shown));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  if (const std::string* nearest = nearest_word(word, known)) {
    return fmt::format("Did you mean {}?", quoted_text(*nearest));
  }
  if (known.empty()) return "There are none.";
  constexpr std::size_t most_listed = 20;
  std::string list;
  for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i) {
    list += (i == 0 ? "" : ", ") + known[i].substr(0, longest_shown);
  }
  return fmt::format("The choices are: {}{}.", list, known.size() > most_listed ? ", .." : "");
}

std::string quoted_text(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_shown);
  const auto continues_letter = [](char c) { return (static_cast<unsigned char>(c) >> 6U) == 2; };
  while (length > 0 && length < text.size() && continues_letter(text[length])) --length;
  std::string shown = "\"";
  for (const char letter : text.substr(0, length)) {
    const auto code = static_cast<unsigned char>(letter);
    shown += std::iscntrl(code) != 0 ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return shown + (length < text.size() ? "...\"" : "\"");
}

std::string numbered_text(std::string_view noun, std::span<const std::uint32_t> numbers) {
  const std::size_t shown = std::min<std::size_t>(numbers.size(), 8);
  std::string text = fmt::format("{}{}", noun, numbers.size() == 1 ? "" : "s");
  for (std::size_t i = 0; i < shown; ++i) {
    text += i == 0 ? " " : i + 1 == numbers.size() ? " and " : ", ";
    text += std::to_string(numbers[i]);
  }
  return shown < numbers.size() ? fmt::format("{} and {} more", text, numbers.size() - shown)
                                : text;
}

}  // namespace stiction
