// Medit's text format (.mesh), and TetGen's pair of .node and .ele files.
#include <map>

#include "io/mesh/cell_list.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

std::optional<CellForm> medit_form(const std::string& keyword) {
  static const std::map<std::string, CellForm> forms{
      {"triangles", {2, 3, 3}},        {"trianglesp2", {2, 3, 6}}, {"quadrilaterals", {2, 4, 4}},
      {"quadrilateralsq2", {2, 4, 9}}, {"tetrahedra", {3, 4, 4}},  {"tetrahedrap2", {3, 4, 10}},
      {"pyramids", {3, 5, 5}},         {"prisms", {3, 6, 6}},      {"pentahedra", {3, 6, 6}},
      {"hexahedra", {3, 8, 8}},        {"hexahedraq2", {3, 8, 27}}};
  const auto found = forms.find(keyword);
  return found == forms.end() ? std::nullopt : std::optional(found->second);
}

bool at_number(Scanner& in) {
  return parse_number(in.peek(), DecimalMark::point_or_comma).has_value();
}

/// TetGen's lines may end in attributes and markers, and its headers may leave them out.
std::int64_t read_tetgen_header(Scanner& in, std::int64_t usual_width) {
  std::string_view rest = in.line();
  const std::string_view width = take_word(rest);
  return width.empty() ? usual_width : parse_integer<std::int64_t>(width).value_or(0);
}

void end_tetgen_line(Scanner& in) {
  if (in.remaining() == 0) return;
  std::string_view rest = in.line();
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (!parse_number(word, DecimalMark::point_or_comma))
      in.refuse("unexpected {}.", quoted_text(word));
  }
}

void end_tetgen_file(Scanner& in) {
  if (!in.word().empty()) in.refuse("there is more here than the count on the first line says.");
}

}  // namespace

CellList read_medit(std::string_view bytes, const std::string& name) {
  Scanner in(bytes, name, '#');
  in.expect("MeshVersionFormatted");
  in.whole();
  CellList cells;
  std::int64_t dimension = 3;
  for (std::string word = lower_case(in.word()); !word.empty() && word != "end";
       word = lower_case(in.word())) {
    if (parse_number(word)) in.refuse("there is more here than the count before it says.");
    if (word == "dimension") {
      dimension = in.whole();
      if (dimension != 2 && dimension != 3) in.refuse("Dimension must be 2 or 3.");
    } else if (word == "vertices") {
      const auto count = static_cast<std::int64_t>(in.count());
      for (std::int64_t number = 1; number <= count; ++number) {
        cells.add_node(in, number, {in.real(), in.real(), dimension == 3 ? in.real() : 0});
        in.whole();  // Every item ends in the number of its region.
      }
    } else if (const std::optional<CellForm> form = medit_form(word)) {
      const auto count = static_cast<std::int64_t>(in.count());
      for (std::int64_t number = 1; number <= count; ++number) {
        cells.read(in, number, *form);
        in.whole();
      }
    } else if (word.starts_with("tetra") || word.starts_with("hexa") ||
               word.starts_with("prisms") || word.starts_with("pyramids")) {
      in.refuse("{} is not supported. Save the mesh as first-order Tetrahedra.", quoted_text(word));
    } else {
      while (at_number(in)) in.word();  // Edges, ridges, normals and the like.
    }
  }
  return cells;
}

CellList read_tetgen(Scanner nodes, Scanner elements) {
  CellList cells;
  const std::size_t node_count = nodes.count();
  const std::int64_t dimension = read_tetgen_header(nodes, 3);
  if (dimension != 3) nodes.refuse("the second number is the dimension, and must be 3.");
  for (std::size_t i = 0; i < node_count; ++i) {
    const std::int64_t number = nodes.whole();
    cells.add_node(nodes, number, nodes.point());
    end_tetgen_line(nodes);
  }
  end_tetgen_file(nodes);

  const std::size_t count = elements.count();
  const std::int64_t width = read_tetgen_header(elements, 4);
  if (width != 4 && width != 10) {
    elements.refuse("the second number is the nodes of an element, and must be 4 or 10.");
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t number = elements.whole();
    cells.read(elements, number, {3, 4, static_cast<std::size_t>(width)});
    end_tetgen_line(elements);
  }
  end_tetgen_file(elements);
  return cells;
}

}  // namespace stiction
