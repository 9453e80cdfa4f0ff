// Isosurface stuffing: Labelle and Shewchuk, SIGGRAPH 2007.
#pragma once

#include "geometry/tet_mesh.hpp"
#include "model/meshing/surface_probe.hpp"

namespace stiction {

/// Fills a closed surface from a body-centred cubic lattice with cubes of side `cell`. Boundary
/// vertices lie on the surface. Edges are rounded off, and what is thinner than a cell may be lost.
[[nodiscard]] TetMesh stuff_surface(const SurfaceProbe& surface, double cell);

}  // namespace stiction
