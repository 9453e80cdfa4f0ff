#include "io/scene/csv_table.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "io/limits.hpp"
#include "io/text/text.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

using Cells = std::vector<std::string>;

/// On the bytes of any encoding, so that a table that is too long is never decoded. It counts the
/// lines that hold a digit, and allows for titles.
bool has_too_many_rows(std::string_view bytes) {
  if (bytes.size() < 2 * limits::table_rows) return false;
  std::size_t rows = 0;
  bool digit = false;
  for (const char byte : bytes) {
    const bool ends = byte == '\n' || byte == '\r';
    rows += ends && digit ? 1 : 0;
    digit = !ends && (digit || (byte >= '0' && byte <= '9'));
  }
  return rows > limits::table_rows + limits::title_lines;
}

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

bool has_number(const Cells& cells) {
  return std::any_of(cells.begin(), cells.end(), [](const std::string& text) {
    return parse_number(trimmed(text), DecimalMark::point_or_comma).has_value();
  });
}

/// A spreadsheet's errors start as a comment does: #DIV/0!, #NAME?, #N/A, #NV and #####.
bool is_comment(std::string_view text, char separator) {
  if (!text.starts_with('#')) return false;
  const std::string_view line = take_line(text);
  const std::string_view first = line.substr(0, line.find(separator));
  if (first.size() == line.size() || first.find(' ') != std::string_view::npos) return true;
  const bool hashes = separator != ' ' && first.size() > 3 &&
                      first.find_first_not_of('#') == std::string_view::npos;
  const bool shouts =
      (first.ends_with('!') || first.ends_with('?')) &&
      std::none_of(first.begin(), first.end(), [](char c) { return c >= 'a' && c <= 'z'; });
  return !hashes && !shouts && !first.starts_with("#N/") && first != "#NV";
}

/// Removes the next record that is no comment and holds something. False if there is none.
bool take_row(std::string_view& text, char separator, Cells& cells, std::size_t& line) {
  while (!text.empty()) {
    if (is_comment(text, separator)) {
      take_line(text);
      ++line;
      continue;
    }
    take_record(text, separator, cells, line);
    if (used_width(cells) > 0) return true;
  }
  return false;
}

/// From "mm", "(mm)" or "[mm]". A dash stands for none.
std::string bare_unit(std::string_view cell) {
  const CsvHeading parts(cell);
  const std::string& unit = parts.name.empty() ? parts.unit : parts.name;
  return unit == "-" ? "" : unit;
}

/// Loggers and plotting programs write the units in a row of their own.
bool is_row_of_units(const Cells& cells) {
  const auto has_among = [&](std::initializer_list<std::string_view> words) {
    return std::any_of(cells.begin(), cells.end(), [&](const std::string& cell) {
      return std::find(words.begin(), words.end(), bare_unit(cell)) != words.end();
    });
  };
  const bool dashes = std::all_of(cells.begin(), cells.end(),
                                  [](const std::string& cell) { return bare_unit(cell).empty(); });
  if (dashes) return true;
  return !has_number(cells) && has_among({"m", "cm", "mm", "s", "sec", "seconds", "ms"}) &&
         !has_among({"x", "t", "time"});
}

}  // namespace

CsvHeading::CsvHeading(std::string_view cell) {
  const std::string text = folded(cell.substr(cell.starts_with('#') ? 1 : 0));
  const std::size_t open = text.find_first_of("([");
  name = trimmed(std::string_view(text).substr(0, open));
  if (open == std::string::npos) return;
  unit = trimmed(std::string_view(text).substr(open + 1, text.find_first_of(")]") - open - 1));
}

CsvTable::CsvTable(std::string_view bytes, const std::string& name) : name_(name) {
  if (bytes.starts_with("PK\3\4")) refuse("{}: this is a workbook. Save the sheet as CSV.", name);
  if (has_too_many_rows(bytes)) {
    refuse("{}: it has more than {}. Use fewer.", name, counted(limits::table_rows, "row"));
  }
  text_ = decode_text(bytes, name);
}

bool CsvTable::find_header(const std::function<bool()>& fits) {
  return take_first_header([&] { return fits() && has_number_below(); }) || take_first_header(fits);
}

bool CsvTable::take_first_header(const std::function<bool()>& fits) {
  line_ = 0;
  for (std::string_view rest = text_; !rest.empty() && line_ < limits::title_lines; ++line_) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      std::string_view text = rest;
      std::size_t line = line_;
      if (text.starts_with("# ")) text.remove_prefix(2);  // As NumPy writes a header.
      take_record(text, separator, header_, line);
      separator_ = separator;
      taken_ = text_.size() - text.size();
      if (!fits()) continue;
      line_ = line;
      if (take_row(text, separator, cells_, line) && is_row_of_units(cells_)) units_ = cells_;
      return true;
    }
    take_line(rest);
  }
  return false;
}

std::vector<CsvHeading> CsvTable::headings() const {
  std::vector<CsvHeading> headings(header_.begin(), header_.end());
  for (std::size_t at = 0; at < std::min(headings.size(), units_.size()); ++at) {
    const std::string below = bare_unit(units_[at]);
    std::string& unit = headings[at].unit;
    if (!unit.empty() && !below.empty() && unit != below) {
      refuse("{}: the column {} has the units {} and {}. Remove one.", place(),
             quoted_text(headings[at].name), quoted_text(unit), quoted_text(below));
    }
    if (unit.empty()) unit = below;
  }
  return headings;
}

bool CsvTable::has(std::string_view column) const {
  return std::any_of(header_.begin(), header_.end(),
                     [&](const std::string& text) { return CsvHeading(text).name == column; });
}

bool CsvTable::has_number_below() const {
  std::string_view rest = std::string_view(text_).substr(taken_);
  Cells cells;
  std::size_t line = 0;
  bool found = take_row(rest, separator_, cells, line);
  if (found && is_row_of_units(cells)) found = take_row(rest, separator_, cells, line);
  return found && has_number(cells);
}

bool CsvTable::next_row() {
  for (std::string_view rest = std::string_view(text_).substr(taken_); !rest.empty();) {
    const std::size_t start = line_ + 1;
    if (is_comment(rest, separator_) && header_[0] != "#") {
      take_line(rest);
      ++line_;
      continue;
    }
    take_record(rest, separator_, cells_, line_);
    if (cells_.empty()) refuse("{}:{}: a quote opens here and never closes.", name_, start);
    if (used_width(cells_) == 0 || cells_ == header_ || cells_ == units_) continue;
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
