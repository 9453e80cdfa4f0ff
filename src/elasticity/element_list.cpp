#include "elasticity/element_list.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "elasticity/cloth_elements.hpp"
#include "elasticity/simplex.hpp"

namespace stiction {
namespace {

constexpr std::uint32_t no_side = std::numeric_limits<std::uint32_t>::max();

void append(std::vector<double>& values, const Vec3& vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

template <std::size_t Corners>
ElementList list_simplices(const ElasticMesh& mesh, const ElasticLaw& law,
                           std::span<const std::array<std::uint32_t, Corners>> cells,
                           std::vector<Coupling>& couplings) {
  ElementList list = ElementList::of<SimplexElement<Corners>>(Corners == 4 ? ElementKind::solid
                                                                           : ElementKind::membrane);
  // A material that softens could fit a slope far below its stiffness at rest.
  const double stiffness = std::max(fitted_stiffness(law), law.mu + law.lambda / 2);
  for (const auto& cell : cells) {
    const auto [volume, g] = simplex_shape(mesh, cell);
    list.corners.insert(list.corners.end(), cell.begin(), cell.end());
    list.values.push_back(volume);
    for (std::size_t a = 0; a < Corners; ++a) {
      if (a > 0) append(list.values, g[a]);
      for (std::size_t b = 0; b <= a; ++b) {
        const double fibres = law.fibre_young * dot(g[a], law.fibre) * dot(g[b], law.fibre);
        couplings.push_back({cell[a], cell[b], volume * (stiffness * dot(g[a], g[b]) + fibres)});
      }
    }
  }
  return list;
}

/// Side 3 t + c of the cloth faces corner c of triangle t.
class ClothSides {
 public:
  explicit ClothSides(const ElasticMesh& mesh) : mesh_(mesh), across_(3 * mesh.triangles.size()) {
    std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> sorted;
    for (std::uint32_t side = 0; side < across_.size(); ++side) {
      sorted.emplace_back(std::min(vertex(side, 1), vertex(side, 2)),
                          std::max(vertex(side, 1), vertex(side, 2)), side);
    }
    std::sort(sorted.begin(), sorted.end());
    // Where more than two triangles meet, each takes the next as its neighbour.
    for (std::size_t first = 0, index = 0; index < sorted.size(); ++index) {
      const auto [low, high, side] = sorted[index];
      const bool last = index + 1 == sorted.size() || std::get<0>(sorted[index + 1]) != low ||
                        std::get<1>(sorted[index + 1]) != high;
      const std::uint32_t next = std::get<2>(sorted[last ? first : index + 1]);
      across_[side] = next == side ? no_side : next;
      if (last) first = index + 1;
    }
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(across_.size()); }
  [[nodiscard]] std::uint32_t across(std::uint32_t side) const { return across_[side]; }
  /// The corner that the side faces, or the first or second after it.
  [[nodiscard]] std::uint32_t vertex(std::uint32_t side, std::uint32_t after = 0) const {
    return mesh_.triangles[side / 3][(side + after) % 3];
  }
  [[nodiscard]] Vec3 point(std::uint32_t side, std::uint32_t after = 0) const {
    return mesh_.rest[vertex(side, after)];
  }
  [[nodiscard]] double area(std::uint32_t side) const {
    return norm(cross(point(side, 1) - point(side), point(side, 2) - point(side))) / 2;
  }
  [[nodiscard]] bool is_clamp(std::uint32_t side) const {
    return !mesh_.held.empty() && mesh_.held[vertex(side)] != 0 &&
           mesh_.held[vertex(side, 1)] != 0 && mesh_.held[vertex(side, 2)] != 0;
  }

 private:
  const ElasticMesh& mesh_;
  std::vector<std::uint32_t> across_;
};

/// The tensor whose product with a uniform curvature is the fold at a side. If `square`, the fold
/// is taken to measure the curvature across the side alone.
Mat3 fold_of_curvature(const ClothSides& sides, std::uint32_t side, bool square) {
  const Vec3 from = sides.point(side, 1);
  const double length = norm(sides.point(side, 2) - from);
  const Vec3 t = (sides.point(side, 2) - from) / length;
  const double s1 = dot(sides.point(side) - from, t);
  const double h1 = 2 * sides.area(side) / length;
  const Vec3 n = (from + t * s1 - sides.point(side)) / h1;
  const std::uint32_t other = sides.across(side);
  if (sides.is_clamp(other)) return outer(n, n) * (h1 / 2);
  const double s2 = dot(sides.point(other) - from, t);
  const double h2 = 2 * sides.area(other) / length;
  const Mat3 across = outer(n, n) * ((h1 + h2) / 2);
  if (square) return across;
  return across + (outer(t, n) + outer(n, t)) * ((s2 - s1) / 2) +
         outer(t, t) * ((s1 * (s1 - length) / h1 + s2 * (s2 - length) / h2) / 2);
}

/// Folds for unit moments. Its inverse gives the least energy of a plate whose uniform curvature
/// makes those folds, so that no moment acts across a free edge, which has no fold.
Mat3 fold_compliance(const ClothSides& sides, std::uint32_t first, double poisson, bool square) {
  Mat3 compliance = Mat3::identity();
  for (std::uint32_t e = 0; e < 3; ++e) {
    for (std::uint32_t f = 0; f < 3; ++f) {
      if (sides.across(first + e) == no_side || sides.across(first + f) == no_side) continue;
      const Mat3 a = fold_of_curvature(sides, first + e, square);
      const Mat3 b = fold_of_curvature(sides, first + f, square);
      compliance[static_cast<int>(e)][static_cast<int>(f)] =
          (1 + poisson) * trace(a * b) - poisson * trace(a) * trace(b);
    }
  }
  return compliance;
}

double independence(const Mat3& a) { return determinant(a) / (a.x.x * a.y.y * a.z.z); }

ElementList list_bending(const ElasticMesh& mesh, double young, double poisson) {
  ElementList list = ElementList::of<BendingElement>(ElementKind::bending);
  const ClothSides sides(mesh);
  const double rigidity = young * mesh.thickness * mesh.thickness * mesh.thickness / 12;
  for (std::uint32_t first = 0; first < sides.size(); first += 3) {
    if (sides.is_clamp(first)) continue;
    // Six points near one conic do not tell a curvature.
    const Mat3 fitted = fold_compliance(sides, first, poisson, false);
    const Mat3 square = fold_compliance(sides, first, poisson, true);
    const Mat3 form = inverse(independence(fitted) > 0.1 * independence(square) ? fitted : square);
    for (std::uint32_t edge = 0; edge < 3; ++edge)
      list.corners.push_back(sides.vertex(first + edge));
    Vec3 angles;
    for (int edge = 0; edge < 3; ++edge) {
      const std::uint32_t side = first + static_cast<std::uint32_t>(edge);
      const bool free = sides.across(side) == no_side;
      const std::uint32_t far = free ? side : sides.across(side);
      list.corners.push_back(sides.vertex(far));
      append(list.values, form[edge] * (free ? 0 : rigidity * sides.area(side)));
      angles[edge] = Fold<double>(sides.point(side, 1), sides.point(side, 2), sides.point(side),
                                  sides.point(far))
                         .angle;
    }
    append(list.values, angles);
  }
  return list;
}

/// A spring on each edge, as stiff as Van Gelder's, and a weak one across it against folding.
ElementList list_springs(const ElasticMesh& mesh, double young, std::vector<Coupling>& couplings) {
  ElementList list = ElementList::of<SpringElement>(ElementKind::spring);
  const ClothSides sides(mesh);
  for (std::uint32_t side = 0; side < sides.size(); ++side) {
    const std::uint32_t other = sides.across(side);
    const bool paired = other != no_side && sides.across(other) == side;
    if (paired && other < side) continue;
    const std::uint32_t a = sides.vertex(side, 1);
    const std::uint32_t b = sides.vertex(side, 2);
    const double length = norm(mesh.rest[a] - mesh.rest[b]);
    const double area = sides.area(side) + (paired ? sides.area(other) : 0);
    const double stiffness = young * mesh.thickness * area / (length * length);
    list.corners.insert(list.corners.end(), {a, b});
    list.values.insert(list.values.end(), {stiffness, length});
    couplings.insert(couplings.end(), {{a, a, stiffness}, {b, b, stiffness}, {a, b, -stiffness}});
    if (other == no_side) continue;
    const double share = std::min(0.1, mesh.thickness * mesh.thickness / area);
    list.corners.insert(list.corners.end(), {sides.vertex(side), sides.vertex(other)});
    list.values.insert(list.values.end(), {young * mesh.thickness * share,
                                           norm(sides.point(side) - sides.point(other))});
  }
  return list;
}

}  // namespace

SimplexShape simplex_shape(const ElasticMesh& mesh, std::span<const std::uint32_t> corners) {
  const auto edge = [&](std::size_t corner) {
    return mesh.rest[corners[corner]] - mesh.rest[corners[0]];
  };
  Mat3 edges;
  if (corners.size() == 4) {
    edges = {edge(1), edge(2), edge(3)};
  } else {
    const Vec3 along = normalized(edge(1));
    edges = {
        {norm(edge(1)), 0, 0}, {dot(edge(2), along), norm(cross(edge(2), along)), 0}, {0, 0, 1}};
  }
  const Mat3 g = transposed(inverse(edges));
  const Vec3 last = corners.size() == 4 ? g.z : Vec3{};
  return {determinant(edges) * (corners.size() == 4 ? 1.0 / 6 : mesh.thickness / 2),
          {-(g.x + g.y + last), g.x, g.y, last}};
}

std::vector<ElementList> list_elements(const ElasticMesh& mesh, const ElasticLaw& law,
                                       std::vector<Coupling>& couplings) {
  if (!mesh.tetrahedra.empty()) return {list_simplices(mesh, law, mesh.tetrahedra, couplings)};
  if (law.model == MaterialModel::mass_spring) return {list_springs(mesh, law.young, couplings)};
  return {list_simplices(mesh, law, mesh.triangles, couplings),
          list_bending(mesh, law.young, law.poisson)};
}

}  // namespace stiction
