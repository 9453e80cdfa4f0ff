// The local steps of mesh repair.
#pragma once

#include <cstddef>

#include "geometry/shape.hpp"

namespace stiction {

/// Joins equal vertices, and those on open edges that are within a millionth of the mesh's size.
/// Drops the triangles that this collapses.
void weld_vertices(TriangleMesh& mesh);

enum class Repeats {
  keep_one,
  cancel,  ///< Copies that face opposite ways go in pairs: the wall between two touching solids.
};

/// Returns how many triangles went.
std::size_t drop_repeated_triangles(TriangleMesh& mesh, Repeats repeats);

/// Removes triangles whose corners lie on a line. The neighbour across the longest side is split
/// at the middle corner, so a closed mesh stays closed.
void dissolve_slivers(TriangleMesh& mesh);

void drop_unused_vertices(TriangleMesh& mesh);

}  // namespace stiction
