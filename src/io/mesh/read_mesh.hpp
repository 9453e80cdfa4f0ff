// Meshes as their files give them: nothing is welded, turned or reordered here.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "stiction/scene.hpp"

namespace stiction {

/// Picks the reader by the extension of `name`, and refuses a file with no faces.
[[nodiscard]] Triangles read_mesh(std::string_view bytes, const std::string& name);

/// Reads `mesh.file`, of any format, into the mesh's `triangles` or `tetrahedra`, and its `notes`.
/// `read` gives a file's bytes: TetGen's meshes come in two.
void load_mesh(shapes::Mesh& mesh, const std::function<std::string(const std::string&)>& read);

/// A Gmsh file, which `load_mesh` gives back exactly.
[[nodiscard]] std::string write_gmsh(const Tetrahedra& mesh);

/// An OBJ file, which `read_mesh` gives back exactly, with its layout.
[[nodiscard]] std::string write_obj(const Triangles& mesh);

/// A binary PLY file in double precision, which `read_mesh` gives back exactly.
[[nodiscard]] std::string write_ply(const Triangles& mesh);

}  // namespace stiction
