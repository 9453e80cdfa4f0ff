#include "model/meshing/mesher.hpp"

#include <algorithm>
#include <cmath>

#include "base/disjoint_sets.hpp"
#include "geometry/mass.hpp"
#include "geometry/regular_grids.hpp"
#include "geometry/shells.hpp"
#include "geometry/tessellate.hpp"
#include "model/meshing/stuffing.hpp"

namespace stiction {
namespace {

constexpr double usual_elements = 3000;
constexpr double most_usual_elements = 70'000;  // Past this, the default refines no more.
constexpr double most_cubes = 4e6;              // In the bounding box.
constexpr double fair_quality = 0.3;            // Fitting takes no element below this.

MeshedSolid mesh_box(const Item& body, const Vec3& size, std::optional<int> resolution) {
  const double cell =
      resolution
          ? largest(size) / *resolution
          : std::max(std::cbrt(6 * size.x * size.y * size.z / usual_elements), largest(size) / 100);
  std::array<std::uint32_t, 3> cells{};
  double count = 6;
  for (int axis = 0; axis < 3; ++axis) {
    cells[axis] = static_cast<std::uint32_t>(std::max(std::round(size[axis] / cell), 1.0));
    count *= cells[axis];
  }
  if (count > most_elements) {
    body.refuse("`resolution` makes {:.3g} tetrahedra, and the most is {:g}. Lower it.", count,
                most_elements);
  }
  TetMesh mesh = box_grid(size, cells);
  std::vector<IndexTriangle> boundary = corners_of(survey_faces(mesh.tetrahedra).boundary);
  return {{std::move(mesh), std::move(boundary)}, {}};
}

/// The volume of the union of a surface's pieces, over the sum of their volumes.
double share_without_overlaps(const SurfaceProbe& surface) {
  constexpr int columns = 128;
  const Aabb& box = surface.bounds();
  double once = 0;
  double all = 0;
  for (int row = 0; row < columns; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec3 from =
          box.low + scaled(box.size(), {(column + 0.4987) / columns, (row + 0.5031) / columns, -1});
      int winding = 0;
      double before = 0;
      for (const SurfaceCrossing& c :
           surface.crossings(from, from + Vec3{0, 0, 3 * box.size().z})) {
        once += winding > 0 ? c.at - before : 0;
        all += winding * (c.at - before);
        winding += c.inward;
        before = c.at;
      }
    }
  }
  return all > 0 ? once / all : 1;
}

/// Drops the crumbs that thin parts leave. Returns how many pieces, joined by faces, remain.
std::size_t drop_crumbs(TetMesh& mesh) {
  const std::size_t count = mesh.tetrahedra.size();
  DisjointSets pieces(count);
  for (const auto& [a, b] : survey_faces(mesh.tetrahedra).neighbours) pieces.merge(a, b);
  std::vector<std::size_t> sizes(count);
  for (std::uint32_t t = 0; t < count; ++t) ++sizes[pieces.root(t)];
  const auto stays = [&](std::size_t size) { return size > std::min<std::size_t>(48, count / 50); };
  std::vector<IndexTetrahedron> kept;
  for (std::uint32_t t = 0; t < count; ++t) {
    if (stays(sizes[pieces.root(t)])) kept.push_back(mesh.tetrahedra[t]);
  }
  mesh.tetrahedra = std::move(kept);
  drop_unused_vertices(mesh);
  return static_cast<std::size_t>(std::count_if(sizes.begin(), sizes.end(), stays));
}

/// Moves single vertices, as far as the tetrahedra round them allow.
class VertexMover {
 public:
  explicit VertexMover(TetMesh& mesh) : mesh_(mesh), around_(mesh.vertices.size()) {
    for (std::uint32_t t = 0; t < mesh.tetrahedra.size(); ++t) {
      for (const std::uint32_t corner : mesh.tetrahedra[t]) around_[corner].push_back(t);
    }
  }

  void move(std::uint32_t vertex, Vec3 by) {
    const Vec3 start = mesh_.vertices[vertex];
    const double floor = std::min(worst(vertex), fair_quality);
    for (int attempt = 0; attempt < 3; ++attempt, by *= 0.5) {
      mesh_.vertices[vertex] = start + by;
      if (worst(vertex) >= floor) return;
    }
    mesh_.vertices[vertex] = start;
  }

 private:
  [[nodiscard]] double worst(std::uint32_t vertex) const {
    double quality = 1;
    for (const std::uint32_t t : around_[vertex]) {
      quality = std::min(quality, tet_quality(mesh_.vertices, mesh_.tetrahedra[t]));
    }
    return quality;
  }

  TetMesh& mesh_;
  std::vector<std::vector<std::uint32_t>> around_;
};

/// Flat faces cut across a curved surface, and so lose volume. This moves the boundary where they
/// stray from it until the volume is right, but never out of the surface's bounds: a body that is
/// set on the ground must not start in it.
void restore_volume(SolidMesh& solid, const SurfaceProbe& surface, double volume, double cell) {
  std::vector<Vec3>& points = solid.mesh.vertices;
  std::vector<Vec3> areas(points.size());  // The gradient of the volume.
  std::vector<double> strays(points.size());
  for (const IndexTriangle& face : solid.boundary) {
    const Vec3 area = vector_area(points, face);
    const Vec3 middle = centroid_of(points, face);
    const Vec3 reach = normalized(area) * (cell / 2);
    double stray = 0.5;
    for (const SurfaceCrossing& crossing : surface.crossings(middle - reach, middle + reach)) {
      stray = std::min(stray, std::abs(crossing.at - 0.5));
    }
    for (const std::uint32_t corner : face) {
      areas[corner] += area / 3;
      strays[corner] = std::max(strays[corner], std::min(stray, 0.1));
    }
  }
  double rate = 0;
  for (std::size_t i = 0; i < points.size(); ++i) rate += norm(areas[i]) * strays[i];
  VertexMover mover(solid.mesh);
  for (int round = 0; round < 8 && rate > 0; ++round) {
    const double missing = volume - total_volume(points, solid.mesh.tetrahedra);
    const double step = std::clamp(missing / rate, -cell / 2, cell / 2);
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      if (strays[i] == 0) continue;
      const Vec3 goal = points[i] + normalized(areas[i], {}) * (strays[i] * step);
      mover.move(i, min(max(goal, surface.bounds().low), surface.bounds().high) - points[i]);
    }
  }
}

}  // namespace

MeshedSolid mesh_solid(const Item& body, const Shape& shape, std::optional<int> resolution,
                       std::vector<std::string>& warnings) {
  const Part& first = shape.parts.front();
  if (const auto* box = std::get_if<Box>(&first.geometry);
      box != nullptr && shape.parts.size() == 1) {
    MeshedSolid meshed = mesh_box(body, box->half_size * 2, resolution);
    for (Vec3& vertex : meshed.solid.mesh.vertices) vertex = first.pose * vertex;
    return meshed;
  }
  const TriangleMesh outside = tessellate(shape, 64);
  const SurfaceProbe surface(outside.vertices, outside.triangles);
  const double volume =
      mass_properties(shape).value_or(MassProperties{}).volume * share_without_overlaps(surface);
  const std::size_t shells = split_into_shells(outside).size();
  const Vec3 size = surface.bounds().size();
  const auto fits = [&](double cell, double elements = most_elements) {
    return (size.x / cell + 4) * (size.y / cell + 4) * (size.z / cell + 4) <= most_cubes &&
           12 * volume / (cell * cell * cell) <= elements;
  };
  double cell = resolution ? largest(size) / *resolution : std::cbrt(12 * volume / usual_elements);
  if (resolution && !fits(cell)) body.refuse("`resolution` is too high to mesh. Lower it.");
  while (!fits(cell)) cell *= 1.25;

  SolidMesh solid;
  std::size_t pieces = 0;
  for (;; cell /= 1.25) {
    solid.mesh = stuff_surface(surface, cell);
    pieces = drop_crumbs(solid.mesh);
    const double share = total_volume(solid.mesh.vertices, solid.mesh.tetrahedra) / volume;
    if (resolution || (std::abs(share - 1) < 0.06 && pieces <= shells) ||
        !fits(cell / 1.25, most_usual_elements)) {
      break;
    }
  }
  const double used = std::round(largest(size) / cell);
  if (pieces == 0) {
    body.refuse("`shape` is too thin for a `resolution` of {}. Raise it, or use `type: cloth`.",
                used);
  }
  solid.boundary = corners_of(survey_faces(solid.mesh.tetrahedra).boundary);
  restore_volume(solid, surface, volume, cell);
  const double share = total_volume(solid.mesh.vertices, solid.mesh.tetrahedra) / volume;
  if (std::abs(share - 1) > 0.02 || pieces > shells) {
    warnings.push_back(body.say(
        "at a `resolution` of {}, the tetrahedra have {:.0f}% of the shape's volume{}. Raise it.",
        used, 100 * share, pieces > shells ? fmt::format(", in {} pieces", pieces) : ""));
  }
  Skin skin = embed_skin(solid.mesh, outside);
  return {std::move(solid), std::move(skin)};
}

}  // namespace stiction
