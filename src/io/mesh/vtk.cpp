// VTK's legacy format (.vtk), up to version 5.1: unstructured grids and polygons.
#include "io/mesh/vtk.hpp"

#include <algorithm>
#include <map>

#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::int64_t vtk_strip = 6;
constexpr std::int64_t vtk_polygon = 7;
constexpr std::int64_t vtk_pixel = 8;
constexpr std::int64_t vtk_voxel = 11;

std::optional<CellForm> vtk_cell_form(std::int64_t type, std::size_t nodes) {
  const auto among = [type](std::initializer_list<std::int64_t> types) {
    return std::find(types.begin(), types.end(), type) != types.end();
  };
  if (among({0, 1, 2, 3, 4, 21, 35, 68})) return CellForm{1, 0, 0};
  if (among({5, vtk_strip, 22, 34, 69})) return CellForm{2, 3, type == 5 ? 3 : nodes};
  if (type == vtk_polygon) return CellForm{2, nodes, nodes};
  if (among({vtk_pixel, 9, 23, 28, 70})) return CellForm{2, 4, type < 10 ? 4 : nodes};
  if (among({10, 24, 71})) return CellForm{3, 4, type == 10 ? 4 : nodes};
  if (among({14, 27})) return CellForm{3, 5, type == 14 ? 5 : nodes};
  if (among({13, 26, 32, 73})) return CellForm{3, 6, type == 13 ? 6 : nodes};
  if (among({vtk_voxel, 12, 25, 29, 72})) return CellForm{3, 8, type < 13 ? 8 : nodes};
  return std::nullopt;
}

class LegacyReader {
 public:
  LegacyReader(std::string_view bytes, const std::string& name) : in_(bytes, name) {
    in_.set_order(std::endian::big);
  }

  CellList read() {
    read_header();
    for (std::string word = lower_case(in_.word());
         !word.empty() && word != "point_data" && word != "cell_data";
         word = lower_case(in_.word())) {
      read_section(word);
    }
    if (grid_.types.size() != grid_.ends.size()) {
      in_.refuse("there are {} CELLS and {} CELL_TYPES.", grid_.ends.size(), grid_.types.size());
    }
    grid_.add_to(list_, in_);
    return std::move(list_);
  }

 private:
  [[nodiscard]] bool at_format() const {
    Scanner ahead = in_;
    const std::string word = lower_case(ahead.word());
    return (word == "ascii" || word == "binary") && lower_case(ahead.word()) == "dataset";
  }

  void read_header() {
    if (in_.word() != "#" || !lower_case(in_.line()).starts_with("vtk")) {
      in_.refuse("a legacy VTK file starts with \"# vtk DataFile\". XML goes in a .vtu file.");
    }
    if (!at_format()) {  // The title, which may be blank.
      in_.word();
      in_.line();
    }
    binary_ = lower_case(in_.peek()) == "binary";
    in_.expect(binary_ ? "BINARY" : "ASCII");
    in_.expect("DATASET");
    const std::string_view kind = in_.word();
    if (lower_case(kind) != "unstructured_grid" && lower_case(kind) != "polydata") {
      in_.refuse("the data set is {}. Save it as an unstructured grid.", quoted_text(kind));
    }
  }

  /// Moves on to the numbers, which start on the next line.
  NumberForm begin_numbers(std::string_view type) {
    const NumberForm form = binary_ ? vtk_number_form(in_, type) : NumberForm{};
    if (binary_) in_.line();
    return form;
  }

  void read_section(const std::string& word) {
    if (word == "points") {
      const auto count = static_cast<std::int64_t>(in_.count());
      const NumberForm form = begin_numbers(in_.word());
      for (std::int64_t i = 0; i < count; ++i) list_.add_node(in_, i, in_.point(form));
    } else if (word == "cells") {
      grid_ = read_cells();
    } else if (word == "cell_types") {
      const std::size_t count = in_.count();
      grid_.types = read_wholes(in_, count, begin_numbers("int"));
    } else if (word == "polygons" || word == "triangle_strips") {
      VtkCells faces = read_cells();
      faces.types.assign(faces.ends.size(), word == "polygons" ? vtk_polygon : vtk_strip);
      faces.add_to(list_, in_);
    } else if (word == "vertices" || word == "lines") {
      read_cells();
    } else if (word == "field") {
      skip_field();
    } else if (word == "metadata") {
      skip_metadata();
    } else {
      in_.refuse("unexpected {}. A count before it may be wrong.", quoted_text(word));
    }
  }

  VtkCells read_cells() {
    VtkCells cells;
    const std::size_t count = in_.count();
    const std::size_t size = in_.count();
    const NumberForm form = begin_numbers("int");
    if (lower_case(in_.peek()) == "offsets") {
      in_.word();
      cells.ends = read_wholes(in_, count, begin_numbers(in_.word()));
      if (count > 0) cells.ends.erase(cells.ends.begin());
      in_.expect("CONNECTIVITY");
      cells.nodes = read_wholes(in_, size, begin_numbers(in_.word()));
      return cells;
    }
    for (std::size_t cell = 0; cell < count; ++cell) {
      for (std::size_t left = in_.count(form); left > 0; --left) {
        cells.nodes.push_back(in_.whole(form));
      }
      cells.ends.push_back(std::ssize(cells.nodes));
    }
    return cells;
  }

  /// It ends at a blank line, but for one between its own entries.
  void skip_metadata() {
    for (std::string next = lower_case(in_.peek());
         next == "component_names" || next == "information" || next == "name" || next == "data";
         next = lower_case(in_.peek())) {
      in_.word();
      in_.line();
      while (!in_.line().empty()) continue;
    }
  }

  void skip_field() {
    in_.word();
    for (std::size_t left = in_.count(); left > 0; --left) {
      in_.word();
      const std::size_t components = in_.count();
      const std::size_t numbers = components * in_.count();
      in_.skip(numbers, begin_numbers(in_.word()));
      if (lower_case(in_.peek()) == "metadata") read_section(lower_case(in_.word()));
    }
  }

  Scanner in_;
  bool binary_ = false;
  VtkCells grid_;
  CellList list_;
};

}  // namespace

NumberForm vtk_number_form(const Scanner& in, std::string_view type) {
  static const std::map<std::string, std::size_t, std::less<>> sizes{
      {"char", 1},   {"int8", 1},    {"short", 2},    {"int16", 2}, {"int", 4},
      {"int32", 4},  {"long", 8},    {"int64", 8},    {"float", 4}, {"float32", 4},
      {"double", 8}, {"float64", 8}, {"vtkidtype", 4}};
  const std::string lower = lower_case(type);
  std::string_view name = lower;
  const auto strip = [&](std::string_view prefix) {
    const bool there = name.starts_with(prefix);
    if (there) name.remove_prefix(prefix.size());
    return there;
  };
  strip("vtktype");
  const bool no_sign = strip("unsigned_") || strip("u");
  const auto found = sizes.find(name);
  if (found == sizes.end()) in.refuse("{} is not a type of number.", quoted_text(type));
  if (name.starts_with("float") || name == "double") return {NumberForm::Kind::real, found->second};
  return {no_sign ? NumberForm::Kind::unsigned_whole : NumberForm::Kind::signed_whole,
          found->second};
}

std::vector<std::int64_t> read_wholes(Scanner& in, std::size_t count, NumberForm form) {
  std::vector<std::int64_t> numbers;
  while (numbers.size() < count) numbers.push_back(in.whole(form));
  return numbers;
}

void VtkCells::add_to(CellList& list, const Scanner& in, std::int64_t first_node,
                      std::int64_t first_cell) const {
  std::vector<std::int64_t> own;
  for (std::size_t cell = 0; cell < ends.size(); ++cell) {
    const std::int64_t number = first_cell + static_cast<std::int64_t>(cell);
    const std::int64_t begin = cell == 0 ? 0 : ends[cell - 1];
    if (ends[cell] < begin || ends[cell] > std::ssize(nodes)) {
      in.refuse("the offset of cell {} is out of order or out of range.", number);
    }
    own.assign(nodes.begin() + begin, nodes.begin() + ends[cell]);
    for (std::int64_t& node : own) node += node >= 0 && node < (1LL << 32) ? first_node : 0;
    const std::int64_t type = types[cell];
    const std::optional<CellForm> form = vtk_cell_form(type, own.size());
    if (!form) in.refuse("cell {} has VTK's type {}. Split it into tetrahedra.", number, type);
    if (form->dimension >= 2 && own.size() != form->nodes) {
      in.refuse("cell {} has {} points, but type {} has {}.", number, own.size(), type,
                form->nodes);
    }
    // These two list their corners row by row, not round each face.
    for (std::size_t i = 2; (type == vtk_pixel || type == vtk_voxel) && i < own.size(); i += 4) {
      std::swap(own[i], own[i + 1]);
    }
    if (type != vtk_strip) list.add(in, number, *form, own);
    for (std::size_t i = 2; type == vtk_strip && i < own.size(); ++i) {
      list.add(in, number, *form, std::array{own[i - 2 + i % 2], own[i - 1 - i % 2], own[i]});
    }
  }
}

CellList read_legacy_vtk(std::string_view bytes, const std::string& name) {
  return LegacyReader(bytes, name).read();
}

}  // namespace stiction
