// Tables of numbers as CSV, in the dialects that spreadsheets and scripts write.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace stiction {

/// "X (mm)" is the column x, in the unit mm.
struct CsvHeading {
  std::string name;
  std::string unit;

  explicit CsvHeading(std::string_view cell);
};

/// Reads row by row. Title lines, comments, empty rows and repeats of the header are skipped.
class CsvTable {
 public:
  CsvTable(std::string_view bytes, const std::string& name);

  /// Tries each line and each separator as the header, until `fits` accepts one. One with numbers
  /// below it comes first.
  [[nodiscard]] bool find_header(const std::function<bool()>& fits);
  [[nodiscard]] std::vector<CsvHeading> headings() const;
  [[nodiscard]] bool has(std::string_view column) const;

  /// False at the end, where it refuses a table with no rows or with doubtful decimal marks.
  [[nodiscard]] bool next_row();
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  [[nodiscard]] double number(std::size_t column);
  /// "file:line", of the header or the row.
  [[nodiscard]] std::string place() const;

 private:
  struct Evidence {
    bool decimal = false;  ///< Some number can only be read with this as the decimal mark.
    std::string doubtful;  ///< The place and text of the first that can be read both ways.

    [[nodiscard]] bool seen() const { return decimal || !doubtful.empty(); }
  };

  [[nodiscard]] bool take_first_header(const std::function<bool()>& fits);
  /// Tells a header from a title that happens to hold a column's name.
  [[nodiscard]] bool has_number_below() const;
  void note_decimal_mark(std::string_view text);
  void check_decimal_marks() const;

  std::string name_;
  std::string text_;
  std::size_t taken_ = 0;
  std::size_t line_ = 0;
  bool has_rows_ = false;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<std::string> units_;  ///< The row below the header, if it gives units.
  std::vector<std::string> cells_;
  Evidence commas_;
  Evidence points_;
};

}  // namespace stiction
