#pragma once

#include <optional>
#include <vector>

#include "geometry/shape.hpp"

namespace stiction {

/// A file's rounding folds a flat face along its diagonals, and a block then rocks on one triangle.
/// This gives vertices with which every such face is flat again. Empty if all are flat already, or
/// if that cannot be done by moving each vertex by at most `most_move`.
[[nodiscard]] std::optional<std::vector<Vec3>> flatten_faces(const TriangleMesh& mesh,
                                                             double most_move);

}  // namespace stiction
