// Numbers and names as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stiction {

/// "1 frame" or "36,000 frames". Give `plural` where it is not the noun and an s.
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun,
                                  std::string_view plural = {});

/// "812 bytes" or "9.2 MB".
[[nodiscard]] std::string file_size_text(std::uint64_t bytes);

/// The name with each control character replaced, so that it stays on its line.
[[nodiscard]] std::string printable(std::string_view name);

/// The name if it is UTF-8, and otherwise with a question mark for each byte outside ASCII.
[[nodiscard]] std::string valid_utf8(std::string_view name);

/// The smallest of 1, 2 and 5 times a power of ten that is at least `size`.
[[nodiscard]] double round_step(double size);

}  // namespace stiction
