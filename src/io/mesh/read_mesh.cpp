#include "io/mesh/read_mesh.hpp"

#include "base/errors.hpp"
#include "geometry/polygon.hpp"
#include "io/mesh/formats.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_corners = 20'000;  // Triangulation takes the square of this.

Polygons read_polygons(std::string_view bytes, const std::string& name) {
  const std::string extension = lower_case(std::filesystem::path(name).extension().string());
  if (bytes.empty()) refuse("{}: the file is empty.", name);
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("{}: this is a Git LFS pointer, not the mesh. Run `git lfs pull`.", name);
  }
  if (extension == ".obj") return read_obj(bytes, name);
  if (extension == ".stl") return read_stl(bytes, name);
  if (extension == ".ply") return read_ply(bytes, name);
  refuse(
      "{}: this kind of mesh file is not supported by this version. Save it as .obj, .stl or .ply.",
      name);
}

}  // namespace

Vec3 take_vertex(std::string_view& words, const std::string& name, std::size_t line) {
  Vec3 vertex;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = take_word(words);
    if (word.empty()) refuse("{}:{}: a vertex needs three numbers, not {}.", name, line, axis);
    const std::optional<double> value = parse_number(word, DecimalMark::point_or_comma);
    if (!value) refuse("{}:{}: {} is not a finite number.", name, line, quoted_text(word));
    vertex[axis] = *value;
  }
  return vertex;
}

Triangles read_mesh(std::string_view bytes, const std::string& name) {
  const Polygons polygons = read_polygons(bytes, name);
  if (polygons.ends.empty()) {
    refuse("{}: the file has {} vertices and no faces. Export it as a surface.", name,
           polygons.vertices.size());
  }
  Triangles mesh;
  mesh.vertices.reserve(polygons.vertices.size());
  for (const Vec3& vertex : polygons.vertices) mesh.vertices.push_back(to_array(vertex));
  std::size_t begin = 0;
  for (const std::size_t end : polygons.ends) {
    if (end - begin > most_corners) {
      refuse("{}: a face has {} corners, and the most is {}. Export it as triangles.", name,
             end - begin, most_corners);
    }
    triangulate_polygon(polygons.vertices, std::span(polygons.corners).subspan(begin, end - begin),
                        mesh.faces);
    begin = end;
  }
  return mesh;
}

}  // namespace stiction
