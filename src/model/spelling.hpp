#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stiction {

/// The known word that `word` is most likely a misspelling of, if any.
[[nodiscard]] const std::string* nearest_word(std::string_view word,
                                              const std::vector<std::string>& known);

/// A sentence for the end of a message about an unknown word: the nearest known word if one is
/// near, and otherwise the choices.
[[nodiscard]] std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// The same among a map's keys.
template <class Value>
[[nodiscard]] std::string suggest(std::string_view word,
                                  const std::map<std::string, Value>& known) {
  std::vector<std::string> words;
  words.reserve(known.size());
  for (const auto& entry : known) words.push_back(entry.first);
  return suggest(word, words);
}

/// Text from the user in double quotes, cut short and with control characters escaped.
[[nodiscard]] std::string quoted_text(std::string_view text);

/// "face 3", "faces 3 and 8", or the first few and how many more.
[[nodiscard]] std::string numbered_text(std::string_view noun,
                                        std::span<const std::uint32_t> numbers);

}  // namespace stiction
