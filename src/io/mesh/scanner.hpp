#pragma once

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "math/vec3.hpp"

namespace stiction {

/// How a number is stored. A size of zero stands for text.
struct NumberForm {
  enum class Kind { signed_whole, unsigned_whole, real };
  Kind kind = Kind::signed_whole;
  std::size_t size = 0;
};

/// Reads a file that mixes words with binary numbers. Its refusals name the line or the byte.
class Scanner {
 public:
  /// `comment` starts a remark that runs to the end of its line.
  Scanner(std::string_view bytes, std::string name, char comment = '\0');

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
    refuse_here(fmt::format(message, std::forward<Args>(args)...));
  }

  /// Empty at the end of the file.
  std::string_view word();
  [[nodiscard]] std::string_view peek();
  /// The rest of the line, without the spaces around it.
  std::string_view line();
  /// Moves past the next `text`, which starts with a sign, in any case. Or returns false and stays.
  bool skip_past(std::string_view text);
  void expect(std::string_view keyword);
  std::string_view take(std::size_t bytes);

  double real(NumberForm form = {});
  Vec3 point(NumberForm form = {});
  std::int64_t whole(NumberForm form = {});
  /// Of items that the rest of the file is long enough to hold.
  std::size_t count(NumberForm form = {});
  void skip(std::size_t numbers, NumberForm form = {});

  [[nodiscard]] std::size_t remaining() const { return bytes_.size() - at_; }
  void set_order(std::endian order) { order_ = order; }
  /// For a part of a file, whose name already gives its place.
  void omit_places() { with_places_ = false; }

 private:
  [[noreturn]] void refuse_here(const std::string& message) const;
  std::string_view needed_word();

  std::string_view bytes_;
  std::string name_;
  char comment_;
  bool with_places_ = true;
  std::size_t at_ = 0;
  std::endian order_ = std::endian::little;
};

}  // namespace stiction
