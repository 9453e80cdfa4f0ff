#include "io/mesh/read_mesh.hpp"

#include "base/errors.hpp"
#include "exec/large_buffers.hpp"
#include "geometry/polygon.hpp"
#include "io/limits.hpp"
#include "io/mesh/cell_list.hpp"
#include "io/mesh/formats.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

std::string extension_of(const std::string& name) {
  return lower_case(std::filesystem::path(name).extension().string());
}

void check_has_content(std::string_view bytes, const std::string& name) {
  if (bytes.empty()) refuse("{}: the file is empty.", name);
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("{}: this is a Git LFS pointer, not the mesh. Run `git lfs pull`.", name);
  }
}

Polygons read_polygons(std::string_view bytes, const std::string& name) {
  const std::string extension = extension_of(name);
  check_has_content(bytes, name);
  if (extension == ".obj") return read_obj(bytes, name);
  if (extension == ".stl") return read_stl(bytes, name);
  if (extension == ".ply") return read_ply(bytes, name);
  refuse(
      "{}: this kind of mesh file is not supported by this version. Save a surface as .obj, .stl "
      "or .ply, and tetrahedra as .msh, .mesh, .vtk, .vtu, or .node with .ele.",
      name);
}

/// Decodes a file that is all text, and leaves one with binary parts, which hold zeros, alone.
std::string text_or_binary(std::string bytes, const std::string& name) {
  check_has_content(bytes, name);
  if (!is_wide_text(bytes) && bytes.find('\0') != std::string::npos) return bytes;
  return try_decode_text(bytes).value_or(std::move(bytes));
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
  return triangulated(read_polygons(bytes, name), name);
}

void load_mesh(shapes::Mesh& mesh, const std::function<std::string(const std::string&)>& read) {
  const std::string extension = extension_of(mesh.file);
  const auto content = [&](const std::string& file) { return text_or_binary(read(file), file); };
  if (extension == ".msh") return read_gmsh(content(mesh.file), mesh.file).finish(mesh);
  if (extension == ".mesh") return read_medit(content(mesh.file), mesh.file).finish(mesh);
  if (extension == ".vtk") return read_legacy_vtk(content(mesh.file), mesh.file).finish(mesh);
  if (extension == ".vtu") return read_xml_vtk(content(mesh.file), mesh.file).finish(mesh);
  if (extension == ".node" || extension == ".ele") {
    const std::string stem = mesh.file.substr(0, mesh.file.size() - extension.size());
    const bool capitals = mesh.file.ends_with('E');
    const std::string nodes =
        extension == ".node" ? mesh.file : stem + (capitals ? ".NODE" : ".node");
    const std::string elements =
        extension == ".ele" ? mesh.file : stem + (capitals ? ".ELE" : ".ele");
    return read_tetgen({content(nodes), nodes, '#'}, {content(elements), elements, '#'})
        .finish(mesh);
  }
  mesh.triangles = std::make_shared<Triangles>(read_mesh(read(mesh.file), mesh.file));
}

Triangles triangulated(const Polygons& polygons, const std::string& name) {
  if (polygons.ends.empty()) {
    refuse("{}: the file has {} vertices and no faces. Export it as a surface.", name,
           polygons.vertices.size());
  }
  Triangles mesh;
  reserve_large(mesh.vertices, polygons.vertices.size());
  for (const Vec3& vertex : polygons.vertices) mesh.vertices.push_back(to_array(vertex));
  mesh.layout = polygons.layout;
  mesh.layout.corners = polygons.corners;
  mesh.layout.sizes.reserve(polygons.ends.size());
  reserve_large(mesh.faces, polygons.corners.size() - 2 * polygons.ends.size());
  std::size_t begin = 0;
  for (const std::size_t end : polygons.ends) {
    if (end - begin > limits::face_corners) {
      refuse("{}: a face has {} corners, and the most is {}. Export it as triangles.", name,
             end - begin, limits::face_corners);
    }
    triangulate_polygon(polygons.vertices, std::span(polygons.corners).subspan(begin, end - begin),
                        mesh.faces);
    mesh.layout.sizes.push_back(static_cast<std::uint32_t>(end - begin));
    begin = end;
  }
  return mesh;
}

}  // namespace stiction
