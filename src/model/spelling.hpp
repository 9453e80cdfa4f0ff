#pragma once

#include <cstdint>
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

/// Text from the user in double quotes, cut short and with control characters escaped.
[[nodiscard]] std::string quoted_text(std::string_view text);

/// "face 3", "faces 3 and 8", or the first few and how many more.
[[nodiscard]] std::string numbered_text(std::string_view noun,
                                        std::span<const std::uint32_t> numbers);

}  // namespace stiction
