#include "solvers/augmented_lagrangian/cloth_terms.hpp"

#include <algorithm>
#include <cmath>

#include "exec/launch.hpp"
#include "geometry/mesh_edges.hpp"
#include "solvers/augmented_lagrangian/guides.hpp"

namespace stiction::lagrangian {
namespace {

constexpr double air_density = 1.2;       ///< kg/m^3
constexpr double drag_coefficient = 1.2;  ///< Of a flat plate that faces the flow.
constexpr double edge_firmness = 3;
constexpr double drive_firmness = 10;

struct LineariseCloth {
  NodeView nodes;
  double span;
  Vec3 wind;
  std::uint32_t first;
  Reads<ClothTerm> list;
  Reads<Vec3> coasting;
  Reads<Vec3> free;
  Reads<Dual> duals;
  Writes<Term> terms;
  Writes<Slot> slots;

  STICTION_INLINE void limit_edge(const ClothTerm& edge, const Dual& dual, Term& term) const {
    const Vec3 back = nodes.trial[edge.vertices[0]] - nodes.trial[edge.vertices[1]];
    term.normal = normalized(back);
    term.gap = term.normal * (edge.length - norm(back));
    term.high = edge.force;
    term.penalty *= edge_firmness;
    // A taut edge resists a move across it by its tension over its length, and so does this.
    term.bound = larger(0.0, dot(dual.multiplier, term.normal));
    term.smoothing = 2 * edge.length;
  }

  /// A damper along the normal. It is implicit, so no wind is too strong for the step.
  STICTION_INLINE void blow(const ClothTerm& face, Term& term) const {
    const std::array<std::uint32_t, 3>& at = face.vertices;
    const Vec3 area =
        cross(nodes.start[at[1]] - nodes.start[at[0]], nodes.start[at[2]] - nodes.start[at[0]]) *
        0.5;
    const Vec3 velocity = (coasting[at[0]] + coasting[at[1]] + coasting[at[2]]) / (3 * span);
    const double stiffness =
        air_density / 2 * drag_coefficient * norm(area) * norm(wind - velocity) / span;
    term.high = 0;
    if (!(stiffness > 1e-12 * term.penalty)) return;
    term.normal = normalized(area);
    term.gap = (nodes.shifts[at[0]] + nodes.shifts[at[1]] + nodes.shifts[at[2]]) / 3 - wind * span;
    term.low = -infinity;
    term.high = infinity;
    term.compliance = 1 / stiffness;
    term.penalty = 1e6 * stiffness;
  }

  STICTION_INLINE void drive(const ClothTerm& point, Term& term) const {
    term.gap = nodes.shifts[point.vertices[0]] - free[point.vertices[0]];
    term.low = -point.force;
    term.high = term.bound = point.force;
    term.penalty *= drive_firmness;
  }

  STICTION_INLINE void operator()(std::size_t at) const {
    const ClothTerm& own = list[at];
    const auto index = static_cast<std::uint32_t>(first + at);
    Term term{{index * ClothTerm::most_slots, 0}};
    for (int corner = 0; corner < 3; ++corner) {
      if (own.weights[corner] == 0 || nodes.held[own.vertices[corner]] != 0) continue;
      slots[term.slots.first + term.slots.count++] = {
          own.vertices[corner], Slot::Form::weight, {own.weights[corner], 0, 0}};
    }
    term.penalty = doubled(series_stiffness(term.slots, slots, nodes.firmness), duals[index]);
    if (own.kind == ClothTerm::Kind::wind) {
      blow(own, term);
    } else if (own.kind == ClothTerm::Kind::drive) {
      drive(own, term);
    } else if (term.slots.count > 0) {
      limit_edge(own, duals[index], term);
    } else {
      term.high = 0;
    }
    terms[index] = term;
  }
};

}  // namespace

void ClothTerms::set(const Model& model) {
  host_list_.clear();
  wind_ = model.wind.value_or(Vec3{});
  for (const SoftBody& body : model.soft_bodies) {
    if (body.animation && guide_stiffness(model) > 0) add_drives(model, body);
    if (body.animation || !body.is_cloth()) continue;
    if (body.material.strain_limit) add_edges(body);
    if (!model.wind) continue;
    const std::uint32_t first = body.first_vertex;
    for (const auto& [a, b, c] : body.triangles) {
      host_list_.push_back(
          {ClothTerm::Kind::wind, {first + a, first + b, first + c}, Vec3{1, 1, 1} / 3});
    }
  }
  list_.upload(host_list_);
}

void ClothTerms::add_edges(const SoftBody& cloth) {
  // Pins may pull harder than the limit allows. It then yields, at a hundred times the modulus.
  const double strength = 100 * cloth.material.young.value_or(0) * cloth.thickness;
  const double stretch = 1 + cloth.material.strain_limit.value_or(0);
  for_each_edge(cloth.triangles, [&](std::span<const HalfEdge> sides) {
    const double length = norm(cloth.rest[sides[0].from] - cloth.rest[sides[0].to]);
    host_list_.push_back({ClothTerm::Kind::edge,
                          {cloth.first_vertex + sides[0].from, cloth.first_vertex + sides[0].to},
                          {-1, 1, 0},
                          stretch * length,
                          strength * length});
  });
}

/// A vertex bears several times the weight of all the cloth, and cloth that is drawn tight over it.
void ClothTerms::add_drives(const Model& model, const SoftBody& body) {
  double weight = 0;
  double tension = 0;
  for (const SoftBody& cloth : model.soft_bodies) {
    const BodyKind& kind = model.kinds[cloth.kind];
    weight += kind.mass * norm(model.gravity) + norm(kind.load.linear);
    tension = std::max(tension, cloth.material.young.value_or(0) * cloth.thickness / 4);
  }
  std::vector<double> areas(body.rest.size());
  for (const IndexTriangle& face : body.triangles) {
    for (const std::uint32_t corner : face) areas[corner] += norm(vector_area(body.rest, face)) / 3;
  }
  for (std::uint32_t vertex = 0; vertex < areas.size(); ++vertex) {
    host_list_.push_back({ClothTerm::Kind::drive,
                          {body.first_vertex + vertex},
                          {1, 0, 0},
                          0,
                          5 * weight + tension * std::sqrt(areas[vertex])});
  }
}

void ClothTerms::linearise(const Nodes& nodes, std::size_t first, Terms& terms) {
  if (list_.empty()) return;
  launch(executor_, list_.size(),
         LineariseCloth{nodes.view(), nodes.span, wind_, static_cast<std::uint32_t>(first), list_,
                        nodes.coasting, nodes.free, terms.duals, terms.terms, terms.slots});
}

void ClothTerms::relieve(std::span<const Dual> duals, std::span<Vec3> reactions) const {
  for (std::size_t at = 0; at < host_list_.size() && !reactions.empty(); ++at) {
    const ClothTerm& own = host_list_[at];
    for (int corner = 0; corner < 3; ++corner) {
      reactions[own.vertices[corner]] -= duals[at].multiplier * own.weights[corner];
    }
  }
}

}  // namespace stiction::lagrangian
