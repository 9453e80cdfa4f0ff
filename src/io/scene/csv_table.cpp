#include "io/scene/csv_table.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t most_title_lines = 100;

/// Removes a record from `text`, and counts its lines: a quoted cell may hold line breaks.
/// A space as the separator stands for any run of blanks.
void take_record(std::string_view& text, char separator, Cells& cells, std::size_t& line) {
  cells.assign(1, "");
  bool quoted = false;
  std::size_t at = 0;
  for (++line; at < text.size() && (quoted || text[at] != '\n'); ++at) {
    const char letter = text[at];
    if (letter == '\n') ++line;
    if (quoted && text.substr(at, 2) == "\"\"") {
      cells.back() += text[at++];
    } else if (letter == '"' && (quoted || trimmed(cells.back()).empty())) {
      quoted = !quoted;
    } else if (quoted || (letter != separator && (separator != ' ' || letter != '\t'))) {
      cells.back() += letter;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  if (quoted) cells.clear();
  text.remove_prefix(std::min(at + 1, text.size()));
}

/// The number of cells up to the last that holds something.
std::size_t used_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && trimmed(cells[width - 1]).empty()) --width;
  return width;
}

}  // namespace

CsvHeading::CsvHeading(std::string_view cell) {
  const std::string text = lower_case(cell.substr(cell.starts_with('#') ? 1 : 0));
  const std::size_t open = text.find_first_of("([");
  name = trimmed(std::string_view(text).substr(0, open));
  if (open == std::string::npos) return;
  unit = trimmed(std::string_view(text).substr(open + 1, text.find_first_of(")]") - open - 1));
}

CsvTable::CsvTable(std::string_view bytes, const std::string& name) : name_(name) {
  if (bytes.starts_with("PK\3\4")) refuse("{}: this is a workbook. Save the sheet as CSV.", name);
  text_ = decode_text(bytes, name);
}

bool CsvTable::find_header(const std::function<bool()>& fits) {
  for (std::string_view rest = text_; !rest.empty() && line_ < most_title_lines; ++line_) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      std::string_view text = rest;
      std::size_t line = line_;
      if (text.starts_with("# ")) text.remove_prefix(2);  // As NumPy writes a header.
      take_record(text, separator, header_, line);
      separator_ = separator;
      taken_ = text_.size() - text.size();
      if (!fits()) continue;
      line_ = line;
      return true;
    }
    take_line(rest);
  }
  return false;
}

std::vector<CsvHeading> CsvTable::headings() const { return {header_.begin(), header_.end()}; }

bool CsvTable::has(std::string_view column) const {
  return std::any_of(header_.begin(), header_.end(),
                     [&](const std::string& text) { return CsvHeading(text).name == column; });
}

bool CsvTable::has_number_below() const {
  std::string_view rest = std::string_view(text_).substr(taken_);
  std::string_view row;
  while (!rest.empty() && (row.empty() || row.starts_with('#'))) row = trimmed(take_line(rest));
  Cells cells;
  std::size_t line = 0;
  take_record(row, separator_, cells, line);
  return std::any_of(cells.begin(), cells.end(), [](const std::string& text) {
    return parse_number(trimmed(text), DecimalMark::point_or_comma).has_value();
  });
}

bool CsvTable::next_row() {
  for (std::string_view rest = std::string_view(text_).substr(taken_); !rest.empty();) {
    const std::size_t start = line_ + 1;
    if (rest.starts_with('#') && header_[0] != "#") {
      take_line(rest);
      ++line_;
      continue;
    }
    take_record(rest, separator_, cells_, line_);
    if (cells_.empty()) refuse("{}:{}: a quote opens here and never closes.", name_, start);
    if (used_width(cells_) == 0 || cells_ == header_) continue;
    if (used_width(cells_) > header_.size()) {
      refuse(
          "{}: this row has {} cells, and the header has {}. With decimal commas, separate "
          "cells by semicolons.",
          place(), used_width(cells_), header_.size());
    }
    taken_ = text_.size() - rest.size();
    has_rows_ = true;
    return true;
  }
  if (!has_rows_) refuse("{}: there are no rows below the header.", name_);
  check_decimal_marks();
  return false;
}

std::string_view CsvTable::cell(std::size_t column) const {
  return column < cells_.size() ? trimmed(cells_[column]) : "";
}

double CsvTable::number(std::size_t column) {
  const std::string_view text = cell(column);
  const std::optional<double> value = parse_number(text, DecimalMark::point_or_comma);
  if (!value) {
    refuse("{}: {} is {}, not a finite number without units or thousands separators.", place(),
           CsvHeading(header_[column]).name, text.empty() ? "empty" : quoted_text(text));
  }
  note_decimal_mark(text);
  return *value;
}

std::string CsvTable::place() const { return fmt::format("{}:{}", name_, line_); }

/// 1,234 may be a thousand or about one. Only the other numbers of the file can tell.
void CsvTable::note_decimal_mark(std::string_view text) {
  const std::size_t mark = text.find_first_of(",.");
  if (mark == std::string_view::npos) return;
  Evidence& seen = text[mark] == ',' ? commas_ : points_;
  const auto whole = parse_integer<int>(text.substr(0, mark));
  const bool groups = text.size() == mark + 4 && whole && *whole != 0 && std::abs(*whole) < 1000;
  seen.decimal = seen.decimal || !groups;
  if (groups && seen.doubtful.empty()) {
    seen.doubtful = fmt::format("{}: {}", place(), quoted_text(text));
  }
}

void CsvTable::check_decimal_marks() const {
  const bool commas_are_decimal = commas_.decimal || (separator_ == ';' && !points_.decimal);
  const Evidence& other = commas_are_decimal && commas_.seen() ? points_ : commas_;
  if (!other.doubtful.empty() && !other.decimal) {
    refuse(
        "{} may have a decimal mark or a thousands separator. Write every number with a "
        "decimal point and no separator.",
        other.doubtful);
  }
}

}  // namespace stiction
