#include "io/mesh/scanner.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "io/mesh/formats.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

bool is_gap(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

Scanner::Scanner(std::string_view bytes, std::string name, char comment)
    : bytes_(bytes), name_(std::move(name)), comment_(comment) {}

void Scanner::refuse_here(const std::string& message) const {
  if (!with_places_) stiction::refuse("{}: {}", name_, message);
  const std::string_view read = bytes_.substr(0, at_);
  if (read.find('\0') != std::string_view::npos) {
    stiction::refuse("{}: at byte {}: {}", name_, at_, message);
  }
  const auto breaks = std::count(read.begin(), read.end(), '\n');
  stiction::refuse("{}:{}: {}", name_, breaks + (read.ends_with('\n') ? 0 : 1), message);
}

std::string_view Scanner::word() {
  const auto is_remark = [&](char c) { return comment_ != '\0' && c == comment_; };
  while (at_ < bytes_.size() && (is_gap(bytes_[at_]) || is_remark(bytes_[at_]))) {
    at_ = is_gap(bytes_[at_]) ? at_ + 1 : std::min(bytes_.find('\n', at_), bytes_.size());
  }
  const std::size_t start = at_;
  while (at_ < bytes_.size() && !is_gap(bytes_[at_]) && !is_remark(bytes_[at_])) ++at_;
  return bytes_.substr(start, at_ - start);
}

std::string_view Scanner::peek() {
  const std::size_t start = at_;
  const std::string_view next = word();
  at_ = start;
  return next;
}

std::string_view Scanner::line() {
  const std::size_t end = std::min(bytes_.find('\n', at_), bytes_.size());
  std::string_view text = bytes_.substr(at_, end - at_);
  at_ = std::min(end + 1, bytes_.size());
  if (comment_ != '\0') text = text.substr(0, text.find(comment_));
  if (text.ends_with('\r')) text.remove_suffix(1);
  return trimmed(text);
}

bool Scanner::skip_past(std::string_view text) {
  const std::string wanted = lower_case(text);
  for (std::size_t at = at_; (at = bytes_.find(text.front(), at)) != std::string_view::npos; ++at) {
    if (lower_case(bytes_.substr(at, text.size())) != wanted) continue;
    at_ = at + text.size();
    return true;
  }
  return false;
}

void Scanner::expect(std::string_view keyword) {
  const std::string_view found = needed_word();
  if (lower_case(found) == lower_case(keyword)) return;
  refuse("expected {}, but found {}. A count before it may be wrong.", keyword, quoted_text(found));
}

std::string_view Scanner::take(std::size_t bytes) {
  if (bytes > remaining()) refuse("the data ends too soon. The file may have been cut off.");
  at_ += bytes;
  return bytes_.substr(at_ - bytes, bytes);
}

std::string_view Scanner::needed_word() {
  const std::string_view found = word();
  return found.empty() ? take(1) : found;
}

double Scanner::real(NumberForm form) {
  if (form.size == 0) {
    const std::string_view text = needed_word();
    const std::optional<double> value = parse_number(text, DecimalMark::point_or_comma);
    if (!value) refuse("{} is not a finite number.", quoted_text(text));
    return *value;
  }
  if (form.kind != NumberForm::Kind::real) return static_cast<double>(whole(form));
  const char* bytes = take(form.size).data();
  const double value =
      form.size == 4 ? load_binary<float>(bytes, order_) : load_binary<double>(bytes, order_);
  if (!std::isfinite(value)) refuse("{} is not a finite number.", value);
  return value;
}

Vec3 Scanner::point(NumberForm form) { return {real(form), real(form), real(form)}; }

std::int64_t Scanner::whole(NumberForm form) {
  if (form.size == 0 || form.kind == NumberForm::Kind::real) {
    const double value = real(form);
    if (value != std::floor(value) || std::abs(value) > 0x1p53) {
      refuse("expected a whole number, but found {}.", value);
    }
    return static_cast<std::int64_t>(value);
  }
  const std::string_view bytes = take(form.size);
  std::uint64_t bits = 0;  // Filled from the top, so that a shift extends the sign.
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[order_ == std::endian::little ? i : bytes.size() - 1 - i];
    bits = (bits >> 8U) | (std::uint64_t{static_cast<unsigned char>(byte)} << 56U);
  }
  const std::size_t spare = 64 - 8 * form.size;
  return form.kind == NumberForm::Kind::signed_whole ? static_cast<std::int64_t>(bits) >> spare
                                                     : static_cast<std::int64_t>(bits >> spare);
}

std::size_t Scanner::count(NumberForm form) {
  const std::int64_t value = whole(form);
  if (value < 0) refuse("a count cannot be {}.", value);
  if (static_cast<std::size_t>(value) > remaining()) {
    refuse("the file is too short for a count of {}. It may have been cut off.", value);
  }
  return static_cast<std::size_t>(value);
}

void Scanner::skip(std::size_t numbers, NumberForm form) {
  for (std::size_t i = 0; i < numbers; ++i) form.size == 0 ? needed_word() : take(form.size);
}

}  // namespace stiction
