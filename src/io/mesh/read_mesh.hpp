// Surface meshes as their files give them: nothing is welded, turned or reordered here.
#pragma once

#include <string>
#include <string_view>

#include "stiction/scene.hpp"

namespace stiction {

/// Picks the reader by the extension of `name`, and refuses a file with no faces.
[[nodiscard]] Triangles read_mesh(std::string_view bytes, const std::string& name);

/// A binary PLY file in double precision, which `read_mesh` gives back exactly.
[[nodiscard]] std::string write_ply(const Triangles& mesh);

}  // namespace stiction
