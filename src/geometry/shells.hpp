// The connected pieces of a mesh, and which way each faces.
#pragma once

#include <vector>

#include "geometry/polygon.hpp"
#include "geometry/shape.hpp"

namespace stiction {

using Shell = std::vector<IndexTriangle>;

/// Splits a welded mesh into shells, each wound as most of its area was. Solids that share only
/// an edge or a corner are separate shells.
[[nodiscard]] std::vector<Shell> split_into_shells(const TriangleMesh& mesh);

/// Turns closed shells outward, or inward where they lie inside an odd number of others and so
/// bound a cavity. Drops those that enclose nothing.
void orient_shells(std::span<const Vec3> vertices, std::vector<Shell>& shells);

}  // namespace stiction
