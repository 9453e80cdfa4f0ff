// From a pair of features to its terms (Zheng, Luo and Li, equation 10).
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/proximity.hpp"
#include "solvers/augmented_lagrangian/active_set.hpp"

namespace stiction::lagrangian {

/// A rigid body takes two and a triangle three. Turning friction takes one for each body.
constexpr std::uint32_t contact_slots = 5;
STICTION_INLINE constexpr std::uint32_t slots_per_pair(std::uint32_t terms_per_pair) {
  return contact_slots + 2 * (terms_per_pair - 1);
}

struct PairSides {
  STICTION_INLINE PairSides(const SurfaceView& surface, FeaturePair pair)
      : kind(pair.kind()),
        corners(surface.corners(pair)),
        a(surface.vertices[corners[0]]),
        b(surface.vertices[corners[3]]) {}

  [[nodiscard]] STICTION_INLINE Proximity measure(Reads<Vec3> positions) const {
    return proximity(kind, corner_positions(positions, corners));
  }
  [[nodiscard]] STICTION_INLINE double clearance() const { return stiction::clearance(a, b); }
  /// m: the distance at which the solids touch.
  [[nodiscard]] STICTION_INLINE double solid() const {
    return (a.rigid ? a.radius : 0) + (b.rigid ? b.radius : 0);
  }
  [[nodiscard]] STICTION_INLINE double margin() const { return clearance() - solid(); }
  /// m: the distance within which a pair counts as near.
  [[nodiscard]] STICTION_INLINE double reach() const { return clearance() + 2 * margin(); }

  /// Features that begin a step too near part over many steps. Pushed apart in one, they would fly.
  [[nodiscard]] STICTION_INLINE double offset_from(double distance, const NodeView& nodes) const {
    const double eased = distance + larger(margin() / 16, (solid() - distance) / 16);
    double offset = smaller(clearance(), nodes.parting ? eased : distance);
    // Cloth may be thicker than its triangles are wide.
    if (a.body == b.body) {
      offset = smaller(offset, larger(a.offset, 0.5 * measure(nodes.rest).distance));
    }
    return offset;
  }

  PairKind kind;
  std::array<std::uint32_t, 4> corners;
  const SurfaceVertex& a;
  const SurfaceVertex& b;
};

struct LinearisePairs {
  static constexpr std::size_t grain = 256;
  SurfaceView surface;
  NodeView nodes;
  ContactRules rules;
  std::uint32_t material_count;
  std::uint32_t terms_per_pair;
  std::uint32_t first_slot;
  Reads<ContactLaw> laws;
  Reads<Dual> duals;
  Writes<ActivePair> pairs;
  Writes<Term> terms;
  Writes<Slot> slots;

  /// The closest point of one feature, in the trial state.
  struct Side {
    Vec3 point;
    Vec3 travel;
    double held = 0;
  };

  /// When a face or an edge tilts, the contact moves along it and turns it back. These give the
  /// part of the distance's Hessian that does so, raised to cover its coupling with sliding.
  /// Without it, light cloth rocks from one iteration to the next.
  [[nodiscard]] STICTION_INLINE std::array<Vec3, 4> tilts_of(const PairSides& sides,
                                                             double distance) const {
    if (sides.kind == PairKind::vertex_plane) return {};
    const std::array<Vec3, 4> x = corner_positions(nodes.safe, sides.corners);
    const bool face = sides.kind == PairKind::vertex_face;
    const Vec3 u = face ? x[2] - x[1] : x[1] - x[0];
    const Vec3 v = face ? x[3] - x[1] : x[3] - x[2];
    const double u_length = norm(u);
    const double v_length = norm(v);
    if (!(u_length * v_length > 0)) return {};
    const double cosine = dot(u, v) / (u_length * v_length);
    const double sine = larger(std::sqrt(larger(0.0, 1 - cosine * cosine)), 0.3);
    const double root = std::sqrt(distance + smaller(u_length, v_length));
    const Vec3 of_u = Vec3{0, 1, -cosine / sine} * (root / u_length);
    const Vec3 of_v = Vec3{0, 0, 1 / sine} * (root / v_length);
    if (face) return {Vec3{}, -(of_u + of_v), of_u, of_v};
    return {-of_u, of_u, of_v, -of_v};
  }

  /// Of the corners from `first` to before `last`. Adds the slots of soft ones.
  STICTION_INLINE Side follow(const PairSides& sides, const Proximity& near,
                              const std::array<Vec3, 4>& tilts, int first, int last,
                              SlotRange& range) const {
    Side side;
    const double sign = first == 0 ? 1 : -1;
    for (int at = first; at < last; ++at) {
      const std::uint32_t vertex = sides.corners[at];
      const double weight = near.weights[at];
      if (weight == 0 && norm_squared(tilts[at]) == 0) continue;
      side.point += nodes.trial[vertex] * (sign * weight);
      side.travel += (nodes.trial[vertex] - nodes.start[vertex]) * (sign * weight);
      if (vertex >= nodes.soft_count) continue;
      if (nodes.held[vertex] != 0) {
        side.held += sign * weight;
      } else {
        slots[range.first + range.count++] = {
            vertex, Slot::Form::weight, {weight, tilts[at].y, tilts[at].z}};
      }
    }
    return side;
  }

  /// Moves a rigid side out to its skin, along `outward`, and adds its slots.
  STICTION_INLINE void wrap(const SurfaceVertex& vertex, const Vec3& outward, double sign,
                            Side& side, SlotRange& range) const {
    if (!vertex.rigid) return;
    const Vec3 skin = outward * vertex.radius;
    side.point += skin;
    side.travel += cross(nodes.turn_of(vertex.body), skin) + nodes.bodies[vertex.body].belt;
    nodes.add_body(vertex.body, side.point, sign, range, slots);
  }

  [[nodiscard]] STICTION_INLINE double penalty_of(const Term& term, const Dual& dual) const {
    if (rules.uniform_penalty > 0) {
      double weight = rules.stall_factor;
      for (std::uint32_t update = 0; update < dual.idle; ++update) weight *= rules.decay;
      return rules.uniform_penalty * weight;
    }
    return doubled(series_stiffness(term.slots, slots, nodes.firmness), dual) * rules.stall_factor;
  }

  STICTION_INLINE void set_friction(const PairSides& sides, const ContactLaw& law, double load,
                                    Term& term) const {
    term.bound = law.friction * load;
    term.smoothing = rules.smoothing;
    if (law.friction == law.friction_across) return;
    Vec3 axis = nodes.bodies[sides.a.body].friction_axis;
    if (dot(axis, axis) == 0) axis = nodes.bodies[sides.b.body].friction_axis;
    if (dot(axis, axis) == 0) return;
    const Vec3 sideways = cross(term.normal, axis);
    term.bound = law.friction_across * load;
    if (dot(sideways, sideways) < 1e-12) return;
    const double most = larger(law.friction, law.friction_across);
    const double ratio = larger(1e-6, smaller(law.friction, law.friction_across) / most);
    term.bound = most * load;
    term.narrowing = normalized(law.friction == most ? sideways : cross(sideways, term.normal)) *
                     std::sqrt(1 - ratio);
  }

  /// Its gap is the bodies' relative turn times a length, and its force a torque over that.
  [[nodiscard]] STICTION_INLINE Term turning(const PairSides& sides, const ContactLaw& law,
                                             const Term& contact, double load) const {
    Term term{{contact.slots.first + contact_slots, 0}, {}, contact.normal, contact.penalty, 0, 0};
    const NodeBody& a = nodes.bodies[sides.a.body];
    const NodeBody& b = nodes.bodies[sides.b.body];
    if (!sides.a.rigid || !sides.b.rigid || !(law.rolling > 0 || law.spinning > 0)) return term;
    const double length = a.moves && b.moves ? smaller(a.length, b.length)
                          : a.moves          ? a.length
                                             : b.length;
    if (a.moves) {
      slots[term.slots.first + term.slots.count++] = {
          nodes.node_of(sides.a.body) + 1, Slot::Form::weight, {length / a.length, 0, 0}};
    }
    if (b.moves) {
      slots[term.slots.first + term.slots.count++] = {
          nodes.node_of(sides.b.body) + 1, Slot::Form::weight, {-length / b.length, 0, 0}};
    }
    term.gap = (nodes.turn_of(sides.a.body) - nodes.turn_of(sides.b.body)) * length;
    term.bound = law.rolling * load / length;
    term.high = law.spinning * load / length;
    term.low = -term.high;
    return term;
  }

  STICTION_INLINE Overlaps operator()(std::size_t at) const {
    ActivePair& pair = pairs[at];
    const Dual& dual = duals[at * terms_per_pair];
    const PairSides sides(surface, pair.pair);
    const Proximity near = sides.measure(nodes.safe);
    const Vec3& normal = near.normal;
    Term term{{first_slot + static_cast<std::uint32_t>(at) * slots_per_pair(terms_per_pair), 0}};

    const int split = sides.kind == PairKind::edge_edge ? 2 : 1;
    const std::array<Vec3, 4> tilts = tilts_of(sides, near.distance);
    Side a = follow(sides, near, tilts, 0, split, term.slots);
    Side b = follow(sides, near, tilts, split, 4, term.slots);
    const double distance = dot(normal, a.point - b.point);
    if (sides.kind == PairKind::vertex_plane) {
      const NodeBody& body = nodes.bodies[sides.b.body];
      b.point = a.point - normal * distance;
      b.travel =
          body.end.position - body.start.position +
          ((b.point - body.end.position) -
           (body.start.rotation * inverse(body.end.rotation)) * (b.point - body.end.position));
    }
    wrap(sides.a, -normal, 1, a, term.slots);
    wrap(sides.b, normal, -1, b, term.slots);

    double above = pair.offset - sides.solid();
    if (above > 0)
      above = larger(above, rules.least_room *
                                smaller(sides.margin(), smaller(sides.a.offset, sides.b.offset)));
    const double offset = above > 0 ? sides.solid() + above / rules.stall_factor : pair.offset;
    term.normal = normal;
    const Vec3 travel = a.travel - b.travel;
    if (!rules.settling || dual.idle > 0 || norm_squared(dual.multiplier) == 0)
      pair.approach = normal * dot(normal, travel);
    term.gap = across(travel - pair.approach, normal) + normal * (distance - offset);
    term.penalty = penalty_of(term, dual);
    const bool movable = (sides.a.rigid ? nodes.bodies[sides.a.body].moves : a.held < 1 - 1e-9) ||
                         (sides.b.rigid ? nodes.bodies[sides.b.body].moves : b.held < 1 - 1e-9);
    if (!movable) term.high = term.slots.count = 0;
    const ContactLaw& law = laws[nodes.bodies[sides.a.body].material * material_count +
                                 nodes.bodies[sides.b.body].material];
    const double load = rules.smoothing > 0 ? pair.load : larger(0.0, dot(dual.multiplier, normal));
    if (term.slots.count > 0) set_friction(sides, law, load, term);
    terms[at * terms_per_pair] = term;
    if (terms_per_pair > 1) terms[at * terms_per_pair + 1] = turning(sides, law, term, load);

    pair.normal = normal;
    pair.point = (a.point + b.point) * 0.5;
    pair.held_a = a.held;
    pair.held_b = b.held;
    const double thick = sides.a.radius + sides.b.radius;
    return {(sides.a.body == sides.b.body ? smaller(thick, pair.offset) : thick) - near.distance,
            above > 0 && term.slots.count > 0 ? sides.solid() - near.distance : 0};
  }
};

}  // namespace stiction::lagrangian
