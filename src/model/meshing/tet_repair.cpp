#include "model/meshing/tet_repair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "geometry/mesh_edges.hpp"
#include "model/given_mesh.hpp"
#include "model/meshing/surface_probe.hpp"

namespace stiction {
namespace {

constexpr double flat_quality = 1e-6;  // A plate a thousand times as wide as thick scores 1e-3.

template <class Corners>
Corners in_order(Corners corners) {
  std::sort(corners.begin(), corners.end());
  return corners;
}

class TetRepair {
 public:
  TetRepair(const Item& body, const shapes::Mesh& given)
      : body_(body), file_(file_of(given)), numbers_(given.tetrahedra->numbers) {
    const Tetrahedra& cells = *given.tetrahedra;
    mesh_ = {scaled_vertices(body, given, cells.vertices, cells.cells), cells.cells};
    if (numbers_.size() != cells.cells.size()) {
      numbers_.resize(cells.cells.size());
      std::iota(numbers_.begin(), numbers_.end(), 0);
    }
  }

  SolidMesh run(std::vector<std::string>& warnings) {
    if (const std::size_t unused = drop_unused_vertices(mesh_)) {
      notes_.push_back(fmt::format("dropped {} unused {}", unused, vertex_noun(unused)));
    }
    weld();
    orient_tetrahedra(mesh_);
    drop("flat", [&](const auto& tet) { return tet_quality(mesh_.vertices, tet) < flat_quality; });
    std::set<IndexTetrahedron> seen;
    drop("repeated", [&](const auto& tet) { return !seen.insert(in_order(tet)).second; });
    if (mesh_.tetrahedra.empty()) body_.refuse("no element of {} has a volume.", file_);
    drop_unused_vertices(mesh_);

    FaceSurvey faces = survey_faces(mesh_.tetrahedra);
    if (!faces.folded.empty()) {
      refuse_pair(faces.folded[0], "overlap: they lie on the same side of a face that they share");
    }
    close_seams(faces.boundary);
    check_for_hanging_faces(faces.boundary);
    if (!notes_.empty()) {
      warnings.push_back(fmt::format("repaired {}: {}.", file_, fmt::join(notes_, "; ")));
    }
    return {std::move(mesh_), corners_of(faces.boundary)};
  }

 private:
  static std::string_view vertex_noun(std::size_t count) {
    return count == 1 ? "vertex" : "vertices";
  }

  static std::string listed(std::span<const std::int64_t> numbers) {
    const std::span first = numbers.first(std::min<std::size_t>(numbers.size(), 5));
    return fmt::format("{} {}{}", numbers.size() == 1 ? "number" : "numbers",
                       fmt::join(first, ", "), first.size() < numbers.size() ? " and more" : "");
  }

  [[noreturn]] void refuse_pair(const std::array<std::uint32_t, 2>& pair,
                                std::string_view fault) const {
    body_.refuse("elements {} and {} of {} {}. Mesh it again, or give its surface to be meshed.",
                 numbers_[pair[0]], numbers_[pair[1]], file_, fault);
  }

  void weld() {
    std::map<Vector3, std::uint32_t> first_at;
    std::vector<std::uint32_t> kept;
    for (const Vec3& vertex : mesh_.vertices) {
      kept.push_back(first_at.try_emplace(to_array(vertex), kept.size()).first->second);
    }
    const std::size_t joined = kept.size() - first_at.size();
    if (joined == 0) return;
    notes_.push_back(fmt::format("joined {} repeated {}", joined, vertex_noun(joined)));
    for (IndexTetrahedron& tet : mesh_.tetrahedra) {
      for (std::uint32_t& corner : tet) corner = kept[corner];
    }
  }

  template <class Faulty>
  void drop(std::string_view fault, const Faulty& faulty) {
    std::vector<std::int64_t> dropped;
    std::size_t kept = 0;
    for (std::size_t t = 0; t < mesh_.tetrahedra.size(); ++t) {
      if (faulty(mesh_.tetrahedra[t])) {
        dropped.push_back(numbers_[t]);
        continue;
      }
      mesh_.tetrahedra[kept] = mesh_.tetrahedra[t];
      numbers_[kept++] = numbers_[t];
    }
    mesh_.tetrahedra.resize(kept);
    numbers_.resize(kept);
    if (dropped.empty()) return;
    notes_.push_back(fmt::format("dropped {} {} element{} ({})", dropped.size(), fault,
                                 dropped.size() == 1 ? "" : "s", listed(dropped)));
  }

  /// Where a quadrilateral is split one way on one side and the other way on the other, four faces
  /// close round nothing. Their elements share all four vertices, so only the faces need go.
  void close_seams(std::vector<TetFace>& boundary) {
    const std::vector<IndexTriangle> triangles = corners_of(boundary);
    std::map<IndexTriangle, std::uint32_t> places;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) places[in_order(triangles[i])] = i;
    const auto apex = [&](const HalfEdge& side) {
      const IndexTriangle& corners = triangles[side.triangle];
      return corners[0] ^ corners[1] ^ corners[2] ^ side.from ^ side.to;
    };
    std::set<IndexTriangle> inner;
    std::vector<std::int64_t> beside;
    const auto try_pair = [&](const HalfEdge& a, const HalfEdge& b) {
      const auto third = places.find(in_order(IndexTriangle{a.from, apex(a), apex(b)}));
      const auto fourth = places.find(in_order(IndexTriangle{a.to, apex(a), apex(b)}));
      if (third == places.end() || fourth == places.end() || inner.contains(third->first)) return;
      const std::uint32_t owner = boundary[a.triangle].tetrahedron;
      // Positive for a thin pocket, and negative where the two sides overlap.
      const double pocket = tet_quality(mesh_.vertices, {a.from, a.to, apex(a), apex(b)});
      if (owner == boundary[b.triangle].tetrahedron || std::abs(pocket) > 0.2) return;
      inner.insert({in_order(triangles[a.triangle]), in_order(triangles[b.triangle]), third->first,
                    fourth->first});
      beside.push_back(numbers_[owner]);
    };
    for_each_edge(triangles, [&](std::span<const HalfEdge> sides) {
      // Two sides have no choice. More meet only where seams do, and then they are few.
      for (std::size_t i = 1; i < std::min<std::size_t>(sides.size(), 32); ++i) {
        for (std::size_t j = 0; j < i; ++j) try_pair(sides[i], sides[j]);
      }
    });
    if (beside.empty()) return;
    std::erase_if(boundary, [&](const TetFace& f) { return inner.contains(in_order(f.corners)); });
    notes_.push_back(fmt::format("closed {} mismatched inner face{} (at element {})", beside.size(),
                                 beside.size() == 1 ? "" : "s", listed(beside)));
  }

  void check_for_hanging_faces(std::span<const TetFace> boundary) const {
    const std::vector<IndexTriangle> triangles = corners_of(boundary);
    const SurfaceProbe probe(mesh_.vertices, triangles);
    for (const TetFace& face : boundary) {
      const Vec3 area = vector_area(mesh_.vertices, face.corners);
      const double height =
          3 * tet_volume(mesh_.vertices, mesh_.tetrahedra[face.tetrahedron]) / norm(area);
      const Vec3 reach = normalized(area) * (1e-5 * height);
      const Vec3 middle = centroid_of(mesh_.vertices, face.corners);
      for (const SurfaceCrossing& crossing : probe.crossings(middle - reach, middle + reach)) {
        const Vec3 other = normalized(vector_area(mesh_.vertices, triangles[crossing.triangle]));
        if (dot(other, normalized(area)) > -1 + 1e-8) continue;
        refuse_pair({face.tetrahedron, boundary[crossing.triangle].tetrahedron},
                    "touch along faces that do not match, so the body would come apart there");
      }
    }
  }

  const Item& body_;
  std::string file_;
  std::vector<std::int64_t> numbers_;
  TetMesh mesh_;
  std::vector<std::string> notes_;
};

}  // namespace

SolidMesh repair_tetrahedra(const Item& body, const shapes::Mesh& mesh,
                            std::vector<std::string>& warnings) {
  return TetRepair(body, mesh).run(warnings);
}

}  // namespace stiction
