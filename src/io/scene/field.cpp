#include "io/scene/field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

std::string describe(const Node& node) {
  if (node.kind == Node::Kind::map) return "a map";
  if (node.kind == Node::Kind::list) return fmt::format("a list of {}", node.items().size());
  return node.is_blank() ? "nothing" : quoted_text(node.text);
}

std::string_view hint_at_number(std::string_view text) {
  if (parse_number(text, DecimalMark::point_or_comma)) return " Write decimals with a point.";
  const std::string_view first = text.substr(0, text.find_first_not_of("0123456789.+-"));
  const std::string_view rest = trimmed(text.substr(first.size()));
  const bool has_unit = parse_number(first) && !rest.empty() && !parse_number(rest.substr(0, 1));
  return has_unit ? " Write the bare number, in SI units." : "";
}

}  // namespace

void Field::expected(std::string_view form) const {
  item().refuse("{} must be {}, not {}.", key.empty() ? "a scene" : fmt::format("`{}`", key), form,
                describe(node));
}

double Field::number() const {
  if (const std::optional<double> value = parse_number(trimmed(node.text))) return *value;
  item().refuse("`{}` must be a finite number, not {}.{}", key, describe(node),
                hint_at_number(node.text));
}

std::int64_t Field::whole_number(std::int64_t low, std::int64_t high) const {
  std::optional<std::int64_t> value = parse_integer<std::int64_t>(node.text);
  if (!value) {
    const double real = number();  // As in 1e6 or 20.0.
    if (real != std::floor(real)) expected("a whole number");
    if (std::abs(real) <= 0x1p53) value = static_cast<std::int64_t>(real);
  }
  if (!value || *value < low || *value > high) expected(fmt::format("from {} to {}", low, high));
  return *value;
}

std::uint64_t Field::seed() const {
  if (const auto value = parse_integer<std::uint64_t>(node.text)) return *value;
  return static_cast<std::uint64_t>(whole_number(0, std::numeric_limits<std::int64_t>::max()));
}

bool Field::boolean() const {
  const std::string word = lower_case(node.text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word != "false" && word != "no" && word != "off") expected("true or false");
  return false;
}

const std::string& Field::text() const {
  if (node.kind != Node::Kind::scalar || node.is_blank()) expected("text");
  return node.text;
}

std::span<const Node> Field::list() const {
  if (node.kind != Node::Kind::list && !node.is_blank()) {
    expected("a list (in [...], or with a dash before each item)");
  }
  return node.items();
}

std::span<const Node> Field::list_of(std::size_t count) const {
  if (node.kind != Node::Kind::list || node.items().size() != count) {
    expected(fmt::format("a list of {} values in [...]", count));
  }
  return node.items();
}

std::span<const Node> Field::entries() const {
  if (node.kind != Node::Kind::map && !node.is_blank() && !node.is_null())
    expected("a map of `key: value` entries");
  return node.items();
}

std::size_t Field::one_of(std::string_view what, std::span<const std::string_view> known) const {
  const std::string& word = text();
  const auto found = std::find(known.begin(), known.end(), word);
  if (found != known.end()) return static_cast<std::size_t>(found - known.begin());
  const std::vector<std::string> choices(known.begin(), known.end());
  // In {...}, the comma of "0,5" starts a key "5", and "mass:2" is all one key.
  item().refuse("unknown {} {}. {}", what, quoted_text(word),
                what == "key" && parse_number(word)   ? "Write decimals with a point, not a comma."
                : word.find(':') != std::string::npos ? "Put a plain space after the colon."
                                                      : suggest(word, choices));
}

}  // namespace stiction
