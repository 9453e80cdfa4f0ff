// Contacts with a triangle mesh.
//
// A face takes the points that come down on it, with its own normal. An edge or a vertex takes a
// contact only along a normal from which no face beside it stands higher. Seams and valleys have
// no such normal, so nothing can catch on them.
#pragma once

#include "collision/convex.hpp"
#include "collision/pair_frame.hpp"
#include "collision/polygon_mesh.hpp"

namespace stiction {

/// The sine by which a face may rise beside an edge that still counts as a ridge.
constexpr double exact_fit = 1e-4;

/// The same for the raised parts of a patch, which take over if the body rocks.
[[nodiscard]] inline double loose_fit(const PairFrame& frame) {
  return std::min(0.5, 0.15 + norm(frame.relative.angular));
}

/// The piece belongs to a and is placed; the mesh belongs to b.
void collide_with_mesh(const PairFrame& frame, const Convex& piece, const PolygonMesh& mesh);

/// Adds the contacts of that piece with the sharp edge that `side` runs along, and its two ends.
void collide_with_edge(const PairFrame& frame, const Convex& piece, const PolygonMesh& mesh,
                       const PolygonMesh::Polygon& polygon, std::uint32_t side);

/// `mirror` is the same pair as `frame`, seen from a. Two sheets do not collide: neither has a
/// mass.
void collide_meshes(const PairFrame& frame, const PairFrame& mirror, const PolygonMesh& a,
                    const PolygonMesh& b);

}  // namespace stiction
