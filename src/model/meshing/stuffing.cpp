#include "model/meshing/stuffing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace stiction {
namespace {

// The share of an edge within which a lattice point moves onto a cut. The paper finds that these
// give the largest smallest dihedral angle.
constexpr double long_edge_snap = 0.28511;
constexpr double short_edge_snap = 0.39882;

constexpr double least_surface_quality = 0.3;  // Of a tetrahedron with all corners on the surface.

enum class Place : std::uint8_t { inside, on, outside };

/// Where a lattice edge leaves the solid.
struct Cut {
  Vec3 point;
  double at = 0;  ///< The share of the edge that is inside.
  std::uint32_t vertex = 0;
};

class Stuffer {
 public:
  Stuffer(const SurfaceProbe& surface, double cell) : surface_(surface) {
    const Aabb& box = surface.bounds();
    Vec3 origin;
    // The small shift keeps lattice lines off the edges and faces of symmetric shapes.
    const Vec3 shift{1.2345e-4, 2.7183e-4, 3.1416e-4};
    for (int axis = 0; axis < 3; ++axis) {
      counts_[axis] = static_cast<std::uint32_t>(std::ceil(box.size()[axis] / cell - 0.01)) + 3;
      origin[axis] = box.center()[axis] + cell * (shift[axis] - 0.5 * (counts_[axis] - 1));
    }
    // Even points are the corners of cubes, and odd ones their centres.
    for (std::uint32_t n = 0; n < 2 * counts_[0] * counts_[1] * counts_[2]; ++n) {
      const std::array<std::uint32_t, 3> at = cube_of(n / 2);
      const double half = 0.5 * (n % 2);
      points_.push_back(origin + Vec3{at[0] + half, at[1] + half, at[2] + half} * cell);
      places_.push_back(surface.encloses(points_.back()) ? Place::inside : Place::outside);
    }
  }

  TetMesh run() {
    const std::vector<IndexTetrahedron> lattice = lattice_tetrahedra();
    for (const IndexTetrahedron& tet : lattice) {
      for (const std::uint32_t in : tet) {
        for (const std::uint32_t out : tet) {
          if (places_[in] == Place::inside && places_[out] == Place::outside) cut(in, out);
        }
      }
    }
    snap();
    // A quadrilateral is split from its lowest vertex, and the paper wants a long edge's cut there.
    for (const bool want_long : {true, false}) {
      for (auto& [edge, made] : cuts_) {
        if (is_long(edge) != want_long) continue;
        made.vertex = static_cast<std::uint32_t>(mesh_.vertices.size());
        mesh_.vertices.push_back(made.point);
      }
    }
    first_point_ = static_cast<std::uint32_t>(mesh_.vertices.size());
    mesh_.vertices.insert(mesh_.vertices.end(), points_.begin(), points_.end());
    for (const IndexTetrahedron& tet : lattice) fill(tet);
    orient_tetrahedra(mesh_);
    drop_unused_vertices(mesh_);
    return std::move(mesh_);
  }

 private:
  using Edge = std::pair<std::uint32_t, std::uint32_t>;  ///< From inside to outside.

  static bool is_long(const Edge& edge) { return edge.first % 2 == edge.second % 2; }

  [[nodiscard]] std::array<std::uint32_t, 3> cube_of(std::uint32_t n) const {
    return {n % counts_[0], n / counts_[0] % counts_[1], n / counts_[0] / counts_[1]};
  }

  /// Four round each line between the centres of two cubes. Those wholly outside are left out.
  [[nodiscard]] std::vector<IndexTetrahedron> lattice_tetrahedra() const {
    const std::array<std::uint32_t, 3> stride{2, 2 * counts_[0], 2 * counts_[0] * counts_[1]};
    const auto inside = [&](std::uint32_t point) { return places_[point] == Place::inside; };
    std::vector<IndexTetrahedron> tetrahedra;
    for (std::uint32_t n = 0; n < points_.size(); n += 2) {
      const std::array<std::uint32_t, 3> at = cube_of(n / 2);
      if (at[0] + 1 == counts_[0] || at[1] + 1 == counts_[1] || at[2] + 1 == counts_[2]) continue;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint32_t next = n + stride[axis];
        const std::uint32_t u = stride[(axis + 1) % 3];
        const std::uint32_t v = stride[(axis + 2) % 3];
        const std::array ring{next, next + u, next + u + v, next + v, next};
        for (std::size_t i = 0; i < 4; ++i) {
          const IndexTetrahedron tet{n + 1, next + 1, ring[i], ring[i + 1]};
          if (std::any_of(tet.begin(), tet.end(), inside)) tetrahedra.push_back(tet);
        }
      }
    }
    return tetrahedra;
  }

  void cut(std::uint32_t in, std::uint32_t out) {
    const auto [entry, fresh] = cuts_.try_emplace({in, out});
    if (!fresh) return;
    // The last crossing is on the outside, even where pieces overlap. With none, rounding has put
    // an end on the wrong side of a surface that it touches.
    const std::vector<SurfaceCrossing> found = surface_.crossings(points_[in], points_[out]);
    const double at = found.empty() ? 0.5 : found.back().at;
    entry->second = {points_[in] + (points_[out] - points_[in]) * at, at};
  }

  /// Moves lattice points onto cuts that are too near them, nearest first.
  void snap() {
    std::vector<std::pair<double, Edge>> near;
    for (const auto& [edge, made] : cuts_) {
      const double share = std::min(made.at, 1 - made.at);
      if (share < (is_long(edge) ? long_edge_snap : short_edge_snap))
        near.emplace_back(share, edge);
    }
    std::sort(near.begin(), near.end());
    const auto gone = [&](const Edge& edge) {
      return places_[edge.first] == Place::on || places_[edge.second] == Place::on;
    };
    for (const auto& [share, edge] : near) {
      if (gone(edge)) continue;
      const Cut& made = cuts_.at(edge);
      const std::uint32_t moved = made.at < 0.5 ? edge.first : edge.second;
      points_[moved] = made.point;
      places_[moved] = Place::on;
    }
    std::erase_if(cuts_, [&](const auto& entry) { return gone(entry.first); });
  }

  /// Adds the part of a lattice tetrahedron that is inside.
  void fill(IndexTetrahedron tet) {
    std::stable_sort(tet.begin(), tet.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return places_[a] < places_[b]; });
    const auto count = [&](Place place) {
      return std::count_if(tet.begin(), tet.end(), [&](auto p) { return places_[p] == place; });
    };
    const auto own = [&](std::size_t i) { return first_point_ + tet[i]; };
    const auto toward = [&](std::size_t from, std::size_t to) {
      return places_[tet[to]] == Place::outside ? cuts_.at({tet[from], tet[to]}).vertex : own(to);
    };
    const auto add = [&](std::initializer_list<std::uint32_t> corners) {
      split_cell(corners, mesh_.tetrahedra);
    };
    const auto inside = count(Place::inside);
    const auto outside = count(Place::outside);
    if (inside == 0) {
      if (outside == 0 && std::abs(tet_quality(points_, tet)) > least_surface_quality &&
          surface_.encloses(centroid_of(points_, tet))) {
        add({own(0), own(1), own(2), own(3)});
      }
    } else if (inside == 1 || outside == 0) {
      add({own(0), toward(0, 1), toward(0, 2), toward(0, 3)});
    } else if (inside == 3) {
      add({own(0), own(1), own(2), toward(0, 3), toward(1, 3), toward(2, 3)});
    } else if (outside == 2) {
      add({own(0), toward(0, 2), toward(0, 3), own(1), toward(1, 2), toward(1, 3)});
    } else {
      add({own(0), own(1), toward(1, 3), toward(0, 3), own(2)});
    }
  }

  const SurfaceProbe& surface_;
  std::array<std::uint32_t, 3> counts_{};
  std::vector<Vec3> points_;
  std::vector<Place> places_;
  std::map<Edge, Cut> cuts_;
  std::uint32_t first_point_ = 0;  ///< Of the lattice, in the mesh's vertices.
  TetMesh mesh_;
};

}  // namespace

TetMesh stuff_surface(const SurfaceProbe& surface, double cell) {
  return Stuffer(surface, cell).run();
}

}  // namespace stiction
