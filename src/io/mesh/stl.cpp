// STL. A binary file may begin with "solid" as a text one does, so its length decides.
#include "base/errors.hpp"
#include "exec/large_buffers.hpp"
#include "io/mesh/formats.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::size_t stl_header_size = 84;
constexpr std::size_t record_size = 50;  // A normal, three corners and two spare bytes.

void add_corner(Polygons& mesh, const Vec3& vertex) {
  mesh.corners.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
  mesh.vertices.push_back(vertex);
}

Polygons read_binary(std::string_view bytes, std::size_t count, const std::string& name) {
  Polygons mesh;
  reserve_large(mesh.vertices, 3 * count);
  reserve_large(mesh.corners, 3 * count);
  reserve_large(mesh.ends, count);
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    for (const std::size_t offset : {12U, 24U, 36U}) {
      const char* at = &bytes[stl_header_size + triangle * record_size + offset];
      const Vec3 vertex{load_binary<float>(at), load_binary<float>(at + 4),
                        load_binary<float>(at + 8)};
      if (!is_finite(vertex)) {
        refuse("{}: a corner of triangle {} is not a finite number.", name, triangle + 1);
      }
      add_corner(mesh, vertex);
    }
    mesh.end_face();
  }
  return mesh;
}

Polygons read_text(std::string_view text, const std::string& name) {
  Polygons mesh;
  std::size_t open_corners = 0;
  bool in_solid = false;
  std::size_t line = 0;
  while (!text.empty()) {
    ++line;
    std::string_view words = take_line(text);
    for (std::string word; !(word = lower_case(take_word(words))).empty();) {
      if (word == "vertex") {
        add_corner(mesh, take_vertex(words, name, line));
        ++open_corners;
      } else if (word == "endloop") {
        if (open_corners < 3) refuse("{}:{}: a facet needs three vertices.", name, line);
        mesh.end_face();
        open_corners = 0;
      } else if (word == "normal") {
        for (int axis = 0; axis < 3; ++axis) take_word(words);  // Often wrong, and never needed.
      } else if (open_corners > 0) {
        refuse("{}:{}: expected \"vertex\" or \"endloop\", not {}.", name, line, quoted_text(word));
      } else if (word == "solid" || word == "endsolid" || word == "end") {
        in_solid = word == "solid";
        break;
      } else if (word == "color" || word.starts_with('#')) {
        break;
      } else if (word != "facet" && word != "outer" && word != "loop" && word != "endfacet") {
        refuse("{}:{}: {} does not belong in an STL file.", name, line, quoted_text(word));
      }
    }
  }
  if (in_solid || open_corners > 0) {
    refuse("{}:{}: the file ends before \"endsolid\". It was cut off: copy or export it again.",
           name, line);
  }
  return mesh;
}

}  // namespace

Polygons read_stl(std::string_view bytes, const std::string& name) {
  const bool has_header = bytes.size() >= stl_header_size;
  const std::size_t stated =
      has_header ? load_binary<std::uint32_t>(&bytes[stl_header_size - 4]) : 0;
  const std::size_t present = has_header ? (bytes.size() - stl_header_size) / record_size : 0;
  if (stated > 0 && stated == present) return read_binary(bytes, stated, name);
  if (const std::optional<std::string> text = try_decode_text(bytes)) return read_text(*text, name);
  // A program that writes to a stream cannot go back to fill in the count.
  if (stated == 0 && bytes.size() == stl_header_size + present * record_size) {
    return read_binary(bytes, present, name);
  }
  refuse("{}: the header promises {} triangles, but the file holds {}. Copy or export it again.",
         name, stated, present);
}

}  // namespace stiction
