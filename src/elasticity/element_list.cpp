#include "elasticity/element_list.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "elasticity/cloth_elements.hpp"
#include "elasticity/simplex.hpp"

namespace stiction {
namespace {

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
  const double stiffness =
      std::max(fitted_stiffness(law), law.mu + (law.lambda + law.patch_lambda) / 2);
  for (std::size_t element = 0; element < cells.size(); ++element) {
    const auto& cell = cells[element];
    const auto [volume, g] = simplex_shape(mesh, cell);
    const double weight = volume * mesh.relative_modulus(element);
    list.corners.insert(list.corners.end(), cell.begin(), cell.end());
    list.values.push_back(weight);
    for (std::size_t a = 0; a < Corners; ++a) {
      if (a > 0) append(list.values, g[a]);
      for (std::size_t b = 0; b <= a; ++b) {
        const double fibres = law.fibre_young * dot(g[a], law.fibre) * dot(g[b], law.fibre);
        couplings.push_back({cell[a], cell[b], weight * (stiffness * dot(g[a], g[b]) + fibres)});
      }
    }
    if (Corners == 4) list.values.push_back(0);
  }
  return list;
}

/// Side 3 t + c of the cloth faces corner c of triangle t.
class ClothSides {
 public:
  explicit ClothSides(const ElasticMesh& mesh) : mesh_(mesh), first_(3 * mesh.triangles.size()) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> edges;
    for (std::uint32_t side = 0; side < size(); ++side) {
      first_[side] =
          edges.emplace(std::minmax({vertex(side, 1), vertex(side, 2)}), side).first->second;
    }
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(first_.size()); }
  /// The first side on the same edge. Each later one makes a hinge with it.
  [[nodiscard]] std::uint32_t first_on_edge(std::uint32_t side) const { return first_[side]; }
  /// The corner that the side faces, or the first or second after it.
  [[nodiscard]] std::uint32_t vertex(std::uint32_t side, std::uint32_t after = 0) const {
    return mesh_.triangles[side / 3][(side + after) % 3];
  }
  [[nodiscard]] Vec3 point(std::uint32_t side, std::uint32_t after = 0) const {
    return mesh_.rest[vertex(side, after)];
  }
  [[nodiscard]] Vec3 edge(std::uint32_t side) const { return point(side, 2) - point(side, 1); }
  [[nodiscard]] double area(std::uint32_t side) const {
    return norm(cross(edge(side), point(side) - point(side, 1))) / 2;
  }
  [[nodiscard]] bool is_clamp(std::uint32_t side) const {
    return !mesh_.held.empty() && mesh_.held[vertex(side)] != 0 &&
           mesh_.held[vertex(side, 1)] != 0 && mesh_.held[vertex(side, 2)] != 0;
  }

 private:
  const ElasticMesh& mesh_;
  std::vector<std::uint32_t> first_;
};

/// How far a triangle of uniform curvature tilts at each side, for a unit moment at each.
Mat3 tilt_compliance(const ClothSides& sides, std::uint32_t first, double rigidity,
                     double poisson) {
  const Mat3 edges{sides.edge(first), sides.edge(first + 1), sides.edge(first + 2)};
  Mat3 stiffness;
  for (int e = 0; e < 3; ++e) {
    for (int f = 0; f < 3; ++f) {
      const double lengths = norm(edges[e]) * norm(edges[f]);
      const double cosine = dot(edges[e], edges[f]) / lengths;
      stiffness[e][f] = lengths * ((1 - poisson) * cosine * cosine + poisson);
    }
  }
  return inverse(stiffness) * (sides.area(first) / rigidity);
}

/// Morley's plate triangle in its mixed form (Hellan, Herrmann and Johnson). A fold is the sum of
/// the tilts on its two sides, and the moments at the edges are those that make all the folds.
ElementList list_bending(const ElasticMesh& mesh, double young, double poisson) {
  ElementList list = ElementList::of<BendingElement>(ElementKind::bending);
  const ClothSides sides(mesh);
  struct Share {
    std::uint32_t hinge;
    int corner;
    double sign;
  };
  std::vector<std::vector<Share>> shares(mesh.triangles.size());
  for (std::uint32_t side = 0; side < sides.size(); ++side) {
    const std::uint32_t first = sides.first_on_edge(side);
    if (first == side || (sides.is_clamp(first) && sides.is_clamp(side))) continue;
    const auto hinge = static_cast<std::uint32_t>(list.size());
    const bool wound_alike = sides.vertex(side, 1) == sides.vertex(first, 2);
    shares[first / 3].push_back({hinge, static_cast<int>(first % 3), 1});
    shares[side / 3].push_back({hinge, static_cast<int>(side % 3), wound_alike ? 1.0 : -1.0});
    list.corners.insert(list.corners.end(), {sides.vertex(first, 1), sides.vertex(first, 2),
                                             sides.vertex(first), sides.vertex(side)});
    const Fold<double> fold(sides.point(first, 1), sides.point(first, 2), sides.point(first),
                            sides.point(side));
    append(list.values, {0, 0, fold.angle});
  }
  const double rigidity =
      young * mesh.thickness * mesh.thickness * mesh.thickness / (12 * (1 - poisson * poisson));
  std::vector<double> diagonal(list.size());
  for (std::uint32_t first = 0; first < sides.size(); first += 3) {
    // A clamp has a trace of compliance, lest two of them at one edge make the matrix singular.
    const Mat3 tilts =
        tilt_compliance(sides, first, rigidity * mesh.relative_modulus(first / 3), poisson) *
        (sides.is_clamp(first) ? 1e-6 : 1);
    for (const Share& a : shares[first / 3]) {
      for (const Share& b : shares[first / 3]) {
        const double value = a.sign * b.sign * tilts[a.corner][b.corner];
        if (b.hinge <= a.hinge) list.compliance.push_back({a.hinge, b.hinge, value});
        if (b.hinge == a.hinge) diagonal[a.hinge] += value;
      }
    }
  }
  for (std::size_t hinge = 0; hinge < diagonal.size(); ++hinge) {
    list.values[hinge * list.value_count] = 2 / diagonal[hinge];
  }
  return list;
}

/// A spring on each edge, as stiff as Van Gelder's, and a weak one across it against folding.
ElementList list_springs(const ElasticMesh& mesh, double young, std::vector<Coupling>& couplings) {
  ElementList list = ElementList::of<SpringElement>(ElementKind::spring);
  const ClothSides sides(mesh);
  std::vector<double> areas(sides.size());
  for (std::uint32_t side = 0; side < sides.size(); ++side) {
    const std::uint32_t first = sides.first_on_edge(side);
    areas[first] += sides.area(side) * mesh.relative_modulus(side / 3);
    if (first == side) continue;
    const double share =
        std::min(0.1, mesh.thickness * mesh.thickness / (sides.area(first) + sides.area(side)));
    const double weaker =
        std::min(mesh.relative_modulus(first / 3), mesh.relative_modulus(side / 3));
    list.corners.insert(list.corners.end(), {sides.vertex(first), sides.vertex(side)});
    list.values.insert(list.values.end(), {young * weaker * mesh.thickness * share,
                                           norm(sides.point(first) - sides.point(side))});
  }
  for (std::uint32_t side = 0; side < sides.size(); ++side) {
    if (sides.first_on_edge(side) != side) continue;
    const std::uint32_t a = sides.vertex(side, 1);
    const std::uint32_t b = sides.vertex(side, 2);
    const double stiffness = young * mesh.thickness * areas[side] / norm_squared(sides.edge(side));
    list.corners.insert(list.corners.end(), {a, b});
    list.values.insert(list.values.end(), {stiffness, norm(sides.edge(side))});
    couplings.insert(couplings.end(), {{a, a, stiffness}, {b, b, stiffness}, {a, b, -stiffness}});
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

void add_energy_scale(const ElementList& list, const LawView& law, double& scale) {
  for (std::size_t element = 0; element < list.size(); ++element) {
    const double* values = &list.values[element * list.value_count];
    if (list.kind == ElementKind::spring) {
      scale += values[0] * values[1] * values[1];
    } else if (list.kind != ElementKind::bending) {
      scale += values[0] * (3 * law.mu + std::abs(law.lambda) + law.patch_lambda + law.fibre_young +
                            law.added_bulk);
    }
  }
}

linalg::Cholesky<double> factor_compliance(const ElementList& hinges) {
  std::vector<linalg::Edge> edges;
  for (const auto& [a, b, value] : hinges.compliance) {
    if (a != b) edges.push_back({a, b});
  }
  linalg::Cholesky<double> factors({static_cast<std::uint32_t>(hinges.size()), std::move(edges)});
  for (const auto& [a, b, value] : hinges.compliance) factors.add(factors.slot(a, b), value);
  if (!factors.factorise()) {
    refuse("a cloth has triangles too narrow to bend. Remesh it, or use `model: mass_spring`.");
  }
  return factors;
}

}  // namespace stiction
