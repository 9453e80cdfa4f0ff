#include "io/scene/copy_list.hpp"

#include <algorithm>
#include <iterator>

#include "base/errors.hpp"
#include "io/scene/csv_table.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::array<std::string_view, 4> column_names{"x", "y", "z", "radius"};
constexpr std::size_t radius_column = 3;

struct LengthColumn {
  std::size_t index = 0;
  double per_metre = 1;
};
using LengthColumns = std::array<std::optional<LengthColumn>, column_names.size()>;

/// A column that was meant to give sizes must not be passed over as an extra one.
void check_is_extra(const CsvTable& table, const std::string& column) {
  const bool is_size = column == "diameter" || column == "rad" ||
                       (column == "r" && !table.has("g")) ||
                       nearest_word(column, {"radius"}) != nullptr;
  if (is_size && !table.has("radius")) {
    refuse("{}: the column {} would be ignored. Sizes go in a column named radius.", table.place(),
           quoted_text(column));
  }
}

LengthColumns assign_columns(const CsvTable& table) {
  LengthColumns columns;
  const std::vector<CsvHeading> headings = table.headings();
  for (std::size_t index = 0; index < headings.size(); ++index) {
    const auto& [name, unit] = headings[index];
    const auto* const known = std::find(column_names.begin(), column_names.end(), name);
    if (known == column_names.end()) {
      check_is_extra(table, name);
      continue;
    }
    std::optional<LengthColumn>& column = columns[known - column_names.begin()];
    if (column) refuse("{}: two columns are named {}.", table.place(), name);
    column = LengthColumn{index, unit == "mm" ? 1000.0 : unit == "cm" ? 100.0 : 1.0};
    if (column->per_metre == 1 && !unit.empty() && unit != "m") {
      refuse("{}: unknown unit {}. Use m, cm or mm.", table.place(), quoted_text(unit));
    }
  }
  return columns;
}

/// The places of the columns that make up one quantity. Empty if the table has none of them.
template <std::size_t count>
std::vector<std::size_t> state_columns(const CsvTable& table,
                                       const std::array<std::string_view, count>& names,
                                       std::string_view unit) {
  std::vector<std::size_t> places;
  const std::vector<CsvHeading> headings = table.headings();
  for (const std::string_view name : names) {
    const auto is_named = [&](const CsvHeading& heading) { return heading.name == name; };
    const auto found = std::find_if(headings.begin(), headings.end(), is_named);
    if (found == headings.end()) continue;
    if (std::any_of(found + 1, headings.end(), is_named)) {
      refuse("{}: two columns are named {}.", table.place(), name);
    }
    if (!found->unit.empty() && found->unit != unit) {
      refuse("{}: {} cannot be in {}. Give it in SI units.", table.place(), name,
             quoted_text(found->unit));
    }
    places.push_back(static_cast<std::size_t>(found - headings.begin()));
  }
  if (!places.empty() && places.size() != count) {
    refuse("{}: the columns {} to {} come together, and one is missing.", table.place(),
           names.front(), names.back());
  }
  return places;
}

template <class Value>
void read_state(CsvTable& table, const std::vector<std::size_t>& places,
                std::vector<Value>& values) {
  if (places.empty()) return;
  Value& value = values.emplace_back();
  for (std::size_t i = 0; i < value.size(); ++i) value[i] = table.number(places[i]);
}

template <class Value>
void write_state(const std::vector<Value>& values, std::size_t row, std::string& text) {
  if (row >= values.size()) return;
  for (const double part : values[row]) fmt::format_to(std::back_inserter(text), ",{}", part);
}

void check_is_not_a_total(const CsvTable& table) {
  const std::string label = lower_case(table.cell(0));
  for (const std::string_view word : {"total", "grand total", "sum", "average", "mean"}) {
    if (label != word && label != std::string(word) + ":") continue;
    refuse("{}: this row sums up the others, but every row becomes a body. Remove it.",
           table.place());
  }
}

}  // namespace

CopyList read_copy_list(std::string_view bytes, const std::string& name, bool state) {
  CsvTable table(bytes, name);
  if (!table.find_header([&] { return table.has("x") && table.has("y") && table.has("z"); })) {
    refuse("{}:1: no header names the columns x, y and z. Start the file with the line x,y,z.",
           name);
  }
  const LengthColumns columns = assign_columns(table);
  const auto length = [&](std::size_t which) {
    const LengthColumn column = columns[which].value_or(LengthColumn{});
    return table.number(column.index) / column.per_metre;
  };
  std::array<std::vector<std::size_t>, 3> places;
  if (state) {
    places = {state_columns<4>(table, {"qw", "qx", "qy", "qz"}, ""),
              state_columns<3>(table, {"vx", "vy", "vz"}, "m/s"),
              state_columns<3>(table, {"wx", "wy", "wz"}, "rad/s")};
    if (places[0].size() + places[1].size() + places[2].size() == 0) {
      refuse("{}: `state` needs the columns qw to qz, vx to vz or wx to wz.", table.place());
    }
  }
  CopyList list{{}, {}, name};
  while (table.next_row()) {
    check_is_not_a_total(table);
    list.positions.push_back({length(0), length(1), length(2)});
    if (columns[radius_column] && list.radii.emplace_back(length(radius_column)) <= 0) {
      refuse("{}: the radius must be above zero.", table.place());
    }
    read_state(table, places[0], list.rotations);
    read_state(table, places[1], list.velocities);
    read_state(table, places[2], list.angular_velocities);
  }
  return list;
}

std::string write_copy_list(const CopyList& list) {
  std::string text = list.radii.empty() ? "x,y,z" : "x,y,z,radius";
  if (!list.rotations.empty()) text += ",qw,qx,qy,qz";
  if (!list.velocities.empty()) text += ",vx,vy,vz";
  if (!list.angular_velocities.empty()) text += ",wx,wy,wz";
  text += '\n';
  for (std::size_t i = 0; i < list.positions.size(); ++i) {
    const auto [x, y, z] = list.positions[i];
    fmt::format_to(std::back_inserter(text), "{},{},{}", x, y, z);
    if (i < list.radii.size()) fmt::format_to(std::back_inserter(text), ",{}", list.radii[i]);
    write_state(list.rotations, i, text);
    write_state(list.velocities, i, text);
    write_state(list.angular_velocities, i, text);
    text += '\n';
  }
  return text;
}

}  // namespace stiction
