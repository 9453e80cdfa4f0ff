#include "io/scene/copy_list.hpp"

#include <algorithm>
#include <iterator>

#include "base/errors.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array<std::string_view, 4> column_names{"x", "y", "z", "radius"};
constexpr std::size_t radius_column = 3;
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

/// "X (mm)" is the column x, in the unit mm.
struct Heading {
  std::string name;
  std::string unit;

  explicit Heading(std::string_view cell) {
    const std::string text = lower_case(cell.substr(cell.starts_with('#') ? 1 : 0));
    const std::size_t open = text.find_first_of("([");
    name = trimmed(std::string_view(text).substr(0, open));
    if (open == std::string::npos) return;
    unit = trimmed(std::string_view(text).substr(open + 1, text.find_first_of(")]") - open - 1));
  }
};

class CopyListReader {
 public:
  CopyListReader(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

  CopyList read() {
    find_header();
    CopyList list{{}, {}, name_};
    for (Cells cells; !rest_.empty();) {
      const std::size_t start = line_ + 1;
      if (rest_.starts_with('#') && header_[0] != "#") {
        take_line(rest_);
        ++line_;
        continue;
      }
      take_record(rest_, separator_, cells, line_);
      if (cells.empty()) refuse("{}:{}: a quote opens here and never closes.", name_, start);
      if (used_width(cells) == 0 || cells == header_) continue;
      if (used_width(cells) > header_.size()) {
        refuse(
            "{}:{}: this row has {} cells, and the header has {}. With decimal commas, separate "
            "cells by semicolons.",
            name_, line_, used_width(cells), header_.size());
      }
      check_is_not_a_total(cells);
      list.positions.push_back({value(cells, 0), value(cells, 1), value(cells, 2)});
      if (!columns_[radius_column]) continue;
      if (list.radii.emplace_back(value(cells, radius_column)) <= 0) {
        refuse("{}:{}: the radius must be above zero.", name_, line_);
      }
    }
    if (list.positions.empty()) refuse("{}: there are no rows below the header.", name_);
    check_decimal_marks();
    return list;
  }

 private:
  struct Column {
    std::size_t index = 0;
    double per_metre = 1;
  };

  void find_header() {
    while (!rest_.empty() && line_ < most_title_lines) {
      for (const char separator : {',', ';', '\t', '|', ' '}) {
        std::string_view text = rest_;
        std::size_t line = line_;
        if (text.starts_with("# ")) text.remove_prefix(2);  // As NumPy writes a header.
        take_record(text, separator, header_, line);
        if (!has("x") || !has("y") || !has("z")) continue;
        separator_ = separator;
        rest_ = text;
        line_ = line;
        assign_columns();
        return;
      }
      take_line(rest_);
      ++line_;
    }
    refuse("{}:1: no header names the columns x, y and z. Start the file with the line x,y,z.",
           name_);
  }

  [[nodiscard]] bool has(std::string_view column) const {
    return std::any_of(header_.begin(), header_.end(),
                       [&](const std::string& cell) { return Heading(cell).name == column; });
  }

  void assign_columns() {
    for (std::size_t index = 0; index < header_.size(); ++index) {
      const Heading heading(header_[index]);
      const auto* const known = std::find(column_names.begin(), column_names.end(), heading.name);
      if (known == column_names.end()) {
        check_is_extra(heading.name);
        continue;
      }
      std::optional<Column>& column = columns_[known - column_names.begin()];
      if (column) refuse("{}:{}: two columns are named {}.", name_, line_, heading.name);
      const std::string& unit = heading.unit;
      column = Column{index, unit == "mm" ? 1000.0 : unit == "cm" ? 100.0 : 1.0};
      if (column->per_metre == 1 && !unit.empty() && unit != "m") {
        refuse("{}:{}: unknown unit {}. Use m, cm or mm.", name_, line_, quoted_text(unit));
      }
    }
  }

  /// A column that was meant to give sizes must not be passed over as an extra one.
  void check_is_extra(const std::string& column) const {
    const bool is_size = column == "diameter" || column == "rad" || (column == "r" && !has("g")) ||
                         nearest_word(column, {"radius"}) != nullptr;
    if (is_size && !has("radius")) {
      refuse("{}:{}: the column {} would be ignored. Sizes go in a column named radius.", name_,
             line_, quoted_text(column));
    }
  }

  void check_is_not_a_total(const Cells& cells) const {
    const std::string label = lower_case(trimmed(cells[0]));
    for (const std::string_view word : {"total", "grand total", "sum", "average", "mean"}) {
      if (label != word && label != std::string(word) + ":") continue;
      refuse("{}:{}: this row sums up the others, but every row becomes a body. Remove it.", name_,
             line_);
    }
  }

  double value(const Cells& cells, std::size_t which) {
    const Column column = columns_[which].value_or(Column{});
    const std::string_view cell = column.index < cells.size() ? trimmed(cells[column.index]) : "";
    const std::optional<double> number = parse_number(cell, DecimalMark::point_or_comma);
    if (!number) {
      refuse("{}:{}: {} is {}, not a finite number without units or thousands separators.", name_,
             line_, column_names[which], cell.empty() ? "empty" : quoted_text(cell));
    }
    note_decimal_mark(cell);
    return *number / column.per_metre;
  }

  /// 1,234 may be a thousand or about one. Only the other numbers of the file can tell.
  void note_decimal_mark(std::string_view cell) {
    const std::size_t mark = cell.find_first_of(",.");
    if (mark == std::string_view::npos) return;
    Evidence& seen = cell[mark] == ',' ? commas_ : points_;
    const auto whole = parse_integer<int>(cell.substr(0, mark));
    const bool groups = cell.size() == mark + 4 && whole && *whole != 0 && std::abs(*whole) < 1000;
    seen.decimal = seen.decimal || !groups;
    if (groups && seen.doubtful.empty()) {
      seen.doubtful = fmt::format("{}:{}: {}", name_, line_, quoted_text(cell));
    }
  }

  void check_decimal_marks() const {
    const bool commas_are_decimal = commas_.decimal || (separator_ == ';' && !points_.decimal);
    const Evidence& other = commas_are_decimal && commas_.seen() ? points_ : commas_;
    if (!other.doubtful.empty() && !other.decimal) {
      refuse(
          "{} may have a decimal mark or a thousands separator. Write every number with a "
          "decimal point and no separator.",
          other.doubtful);
    }
  }

  struct Evidence {
    bool decimal = false;  ///< Some number can only be read with this as the decimal mark.
    std::string doubtful;  ///< The place and text of the first that can be read both ways.

    [[nodiscard]] bool seen() const { return decimal || !doubtful.empty(); }
  };

  std::string_view rest_;
  const std::string& name_;
  std::size_t line_ = 0;
  char separator_ = ',';
  Cells header_;
  std::array<std::optional<Column>, column_names.size()> columns_;
  Evidence commas_;
  Evidence points_;
};

}  // namespace

CopyList read_copy_list(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\3\4")) refuse("{}: this is a workbook. Save the sheet as CSV.", name);
  const std::string text = decode_text(bytes, name);
  return CopyListReader(text, name).read();
}

std::string write_copy_list(const CopyList& list) {
  std::string text = list.radii.empty() ? "x,y,z\n" : "x,y,z,radius\n";
  for (std::size_t i = 0; i < list.positions.size(); ++i) {
    const auto [x, y, z] = list.positions[i];
    fmt::format_to(std::back_inserter(text), "{},{},{}", x, y, z);
    if (i < list.radii.size()) fmt::format_to(std::back_inserter(text), ",{}", list.radii[i]);
    text += '\n';
  }
  return text;
}

}  // namespace stiction
