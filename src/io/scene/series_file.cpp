#include "io/scene/series_file.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "base/errors.hpp"
#include "io/scene/csv_table.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

struct Unit {
  std::string_view name;
  double size = 1;
};

constexpr double standard_gravity = 9.80665;
constexpr auto time_units =
    std::to_array<Unit>({{"s", 1}, {"sec", 1}, {"seconds", 1}, {"ms", 1e-3}});
constexpr auto length_units = std::to_array<Unit>({{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}});
constexpr auto acceleration_units = std::to_array<Unit>(
    {{"m/s2", 1}, {"cm/s2", 1e-2}, {"mm/s2", 1e-3}, {"gal", 1e-2}, {"g", standard_gravity}});

/// "cm/s^2", "cm/s/s" and "cm/sec**2" become "cm/s2".
std::string plain_unit(const std::string& unit) {
  for (const std::string_view second : {"/s", "/sec"}) {
    for (const std::string_view squared : {"2", "^2", "**2", "\xC2\xB2", "/s", "/sec"}) {
      const std::string ending = std::string(second).append(squared);
      if (unit.ends_with(ending)) return unit.substr(0, unit.size() - ending.size()) + "/s2";
    }
  }
  return unit;
}

struct SeriesColumn {
  std::size_t index = 0;
  double unit = 1;
};

SeriesColumn find_column(const CsvTable& table, const std::string& name,
                         std::span<const Unit> units) {
  const std::vector<CsvHeading> headings = table.headings();
  const auto is_it = [&](const CsvHeading& heading) { return heading.name == name; };
  const auto found = std::find_if(headings.begin(), headings.end(), is_it);
  if (found == headings.end()) {
    std::vector<std::string> names;
    for (const CsvHeading& heading : headings) names.push_back(heading.name);
    refuse("{}: no column is named {}. {}", table.place(), quoted_text(name), suggest(name, names));
  }
  if (std::any_of(found + 1, headings.end(), is_it))
    refuse("{}: two columns are named {}.", table.place(), quoted_text(name));
  const auto index = static_cast<std::size_t>(found - headings.begin());
  if (found->unit.empty()) return {index, 1};
  std::string known;
  for (const Unit& unit : units) {
    if (unit.name == plain_unit(found->unit)) return {index, unit.size};
    known.append(known.empty() ? "" : ", ").append(unit.name);
  }
  refuse("{}: the column {} cannot be in {}. Use one of {}.", table.place(), quoted_text(name),
         quoted_text(found->unit), known);
}

/// Empty for a table with no times.
std::string time_column(const CsvTable& table) {
  return table.has("time") ? "time" : table.has("t") ? "t" : "";
}

}  // namespace

std::vector<SeriesKeyframe> read_series_file(std::string_view bytes, const std::string& name,
                                             std::array<std::string, 3> columns,
                                             SeriesOf quantity) {
  CsvTable table(bytes, name);
  const bool lengths = quantity == SeriesOf::lengths;
  if (!table.find_header(
          [&] { return table.headings().size() > 1 && !time_column(table).empty(); })) {
    refuse(
        "{}:1: no header names the column time. Start the file with a line such as: time (s),x "
        "({})",
        name, lengths ? "mm" : "g");
  }
  if (columns == std::array<std::string, 3>{}) {
    columns = {"x", "y", "z"};
    for (std::string& column : columns) column = table.has(column) ? column : "";
  }
  if (columns == std::array<std::string, 3>{}) {
    refuse(
        "{}: no column is named x, y or z. Beside `file`, say which column acts along which axis, "
        "as in `x: {}`.",
        table.place(), table.headings()[1].name);
  }
  const SeriesColumn times = find_column(table, time_column(table), time_units);
  const auto units = lengths ? std::span<const Unit>(length_units) : acceleration_units;
  std::array<std::optional<SeriesColumn>, 3> axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!columns[axis].empty())
      axes[axis] = find_column(table, CsvHeading(columns[axis]).name, units);
  }

  const auto value = [&](const std::optional<SeriesColumn>& column) {
    return column ? table.number(column->index) * column->unit : 0;
  };
  std::vector<SeriesKeyframe> keyframes;
  while (table.next_row()) {
    const double time = value(times);
    if (!keyframes.empty() && time <= keyframes.back().time) {
      refuse("{}: the times must rise, but {} s follows {} s.", table.place(), time,
             keyframes.back().time);
    }
    keyframes.push_back({time, {value(axes[0]), value(axes[1]), value(axes[2])}});
  }
  return keyframes;
}

}  // namespace stiction
