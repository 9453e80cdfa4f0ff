#include "solvers/conjugate_residual/contact_set.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/deformable/contact_log.hpp"
#include "dynamics/projections.hpp"
#include "exec/reduce.hpp"

namespace stiction::conjugate_residual {
namespace {

// In targets: a pair this near is kept as an open contact, since it may well close next.
constexpr double near_gap = 1.1;
constexpr int most_blocked_rounds = 6;

/// The first corner of the second feature.
std::size_t second_side(const Touch& touch) {
  return touch.pair.kind() == PairKind::edge_edge ? 2 : 1;
}

/// Where the features' surfaces meet on one side, with 0 for the first.
Vec3 point_on(int side, const Touch& touch, const SurfaceView& surface, Reads<Vec3> positions) {
  const bool second = side == 1 && touch.pair.kind() != PairKind::vertex_plane;
  const std::size_t split = second_side(touch);
  Vec3 sum;
  for (std::size_t i = second ? split : 0; i < (second ? 4 : split); ++i) {
    sum += positions[touch.corners[i]] * touch.line.weights[i];
  }
  sum -= touch.line.normal * surface.vertices[touch.corners[second ? 3 : 0]].radius;
  return second ? -sum : sum;
}

/// m/s: by how much the chord of a turning point's step differs from its velocity at the end.
/// Friction holds points together over the whole step, or a part would creep in a turning grip.
/// Beyond a small turn the body is taken to roll instead.
Vec3 chord_excess(const Vec3& spin, const Vec3& arm, double time_step) {
  const double trust = std::clamp(2 - norm(spin) * time_step / 0.1, 0.0, 1.0);
  return cross(spin, cross(spin, arm)) * (-trust * time_step / 2);
}

}  // namespace

/// The normal row is made exact at the trial, so it allows for whatever curved the way there.
void ContactSet::linearise(std::size_t index, const StateData& trial) {
  const Touch& touch = touches_[index];
  const SurfaceView& surface = path_.surface();
  FrictionContact& contact = system_.contacts[index];
  contact.stencil = {};
  std::array<const BodyKind*, 2> kinds{};
  std::array<Vec3, 2> spins;
  std::array<Vec3, 2> chords;
  for (const int side : {0, 1}) {
    const std::size_t begin = side == 0 ? 0 : second_side(touch);
    const std::uint32_t body = surface.vertices[touch.corners[begin]].body;
    kinds[side] = &model_.kinds[trial.tags[body].kind];
    if (deforms(kinds[side]->type)) {
      for (std::size_t i = begin; i < (side == 0 ? second_side(touch) : 4); ++i) {
        contact.stencil.add_node(touch.corners[i], touch.line.weights[i]);
      }
    } else if (kinds[side]->type != BodyType::fixed || kinds[side]->surface_velocity != Vec3{}) {
      const Vec3 arm = point_on(side, touch, surface, path_.trial()) - trial.poses[body].position;
      contact.stencil.add_arm(system_.slot_of_body(body), side == 0 ? 1 : -1, arm);
      spins[side] = system_.velocities.view()[system_.slot_of_body(body) + 1];
      chords[side] = chord_excess(spins[side], arm, model_.time_step);
    }
  }
  contact.friction = model_.laws[model_.law_index(*kinds[0], *kinds[1])].friction;
  contact.normal = touch.line.normal;
  contact.leeway = 0.5 * touch.tolerance / model_.time_step;
  contact.shift = 0;
  const double parting = dot(contact.normal, contact.stencil.velocity(system_.velocities));
  contact.bias =
      contact.normal * ((touch.linear_gap(path_.trial()) - touch.aim) / model_.time_step - parting);
  // Between rigid bodies that turn differently, these terms would be no rigid motion.
  if (deforms(kinds[0]->type) || deforms(kinds[1]->type) ||
      norm(spins[0] - spins[1]) < norm(spins[0]) / 2) {
    contact.bias += tangential(chords[0] - chords[1], contact.normal);
  }
}

void ContactSet::recall(const StateData& now, const StateData& trial, double push) {
  touches_.clear();
  system_.contacts.clear();
  for (const FeatureContact& past : now.feature_contacts) {
    const std::optional<FeaturePair> pair = surface_.pair_of(past);
    if (!pair) continue;
    const auto mode = static_cast<Mode>(past.mode);
    touches_.emplace_back(path_.surface(), *pair, path_.start(), mode == Mode::open ? 0 : push);
    FrictionContact& contact = system_.contacts.emplace_back();
    if (!model_.solver.warm_start) continue;
    contact.mode = mode;
    contact.impulse = past.force * model_.time_step;
  }
  for_each_index(touches_.size(), [&](std::size_t index) { linearise(index, trial); });
}

void ContactSet::match_hits(Reads<FeatureHit> hits) {
  by_key_.clear();
  for (std::uint32_t index = 0; index < touches_.size(); ++index) {
    by_key_.emplace_back(touches_[index].pair.key, index);
    touches_[index].time = infinity;
  }
  std::sort(by_key_.begin(), by_key_.end());
  fresh_hits_.clear();
  const SurfaceView& surface = path_.surface();
  auto known = by_key_.begin();
  for (const FeatureHit& hit : std::span(hits.data(), hits.size())) {
    while (known != by_key_.end() && known->first < hit.pair.key) ++known;
    if (known != by_key_.end() && known->first == hit.pair.key) {
      touches_[known->second].time = hit.time;
      continue;
    }
    const std::array<std::uint32_t, 4> corners = surface.corners(hit.pair);
    const SurfaceVertex& a = surface.vertices[corners[0]];
    const SurfaceVertex& b = surface.vertices[corners[3]];
    if ((hit.time - 1) * clearance(a, b) < solid_radii(a, b) + near_gap * target_gap(a, b)) {
      fresh_hits_.push_back(hit);
    }
  }
  candidates_.resize(fresh_hits_.size());
  for_each_index(candidates_.size(), [&](std::size_t index) {
    Touch& touch = candidates_[index] = {surface, fresh_hits_[index].pair, path_.start(), 0};
    touch.time = fresh_hits_[index].time;
    touch.look(path_.safe(), path_.trial());
    touch.line = touch.seen;
  });
}

bool ContactSet::is_too_far(std::size_t index) const {
  const Touch& touch = touches_[index];
  return system_.contacts[index].mode != Mode::open && !touch.blocks() &&
         touch.gap() > touch.aim + touch.target;
}

/// Rows that still describe their pair are left alone, so that the solution stays nearly right.
void ContactSet::refresh(std::size_t index, bool path_is_free, const StateData& trial) {
  Touch& touch = touches_[index];
  FrictionContact& contact = system_.contacts[index];
  const double modelled =
      touch.aim + (dot(contact.normal, contact.velocity(system_.velocities)) - contact.shift) *
                      model_.time_step;
  if (!touch.blocks()) {
    if (std::abs(modelled - touch.gap()) < 0.2 * touch.tolerance) return;
    // Beyond the part of the path that was examined, the pair may be seen from its wrong side.
    if (!path_is_free && dot(touch.seen.normal, touch.line.normal) < 0) return;
  }
  const bool has_left = !touch.blocks() && touch.gap() > touch.aim + 2 * touch.target &&
                        support(touch.seen) < support(touch.line);
  if (has_left) {
    contact.mode = Mode::open;
    contact.impulse = {};
  }
  // Edges that slide across each other can be seen in two ways by turns, each of which undoes the
  // other's push. A row between the two, with more room, ends that.
  const bool stubborn = touch.blocks() && ++touch.blocked_rounds > most_blocked_rounds;
  if (stubborn) touch.aim += touch.target / 2;
  if (contact.mode != Mode::open && (!touch.blocks() || stubborn)) {
    touch.blend();
  } else {
    touch.line = touch.seen;
  }
  linearise(index, trial);
}

ContactSet::Findings ContactSet::review(const FeatureSweep& sweep, const StateData& trial,
                                        bool strict) {
  match_hits(sweep.hits);
  for_each_index(touches_.size(),
                 [&](std::size_t index) { touches_[index].look(path_.safe(), path_.trial()); });
  const std::span<const std::uint32_t> written =
      admission_.admit(candidates_, path_.trial().size(), touches_);
  system_.contacts.resize(touches_.size());
  for (const std::uint32_t index : written) {
    // An heir may have its sides the other way round.
    FrictionContact& contact = system_.contacts[index];
    if (dot(contact.normal, touches_[index].line.normal) < 0) contact.impulse = -contact.impulse;
    linearise(index, trial);
  }
  Findings findings;
  for (std::size_t index = 0; index < touches_.size(); ++index) {
    findings.too_near = findings.too_near || touches_[index].is_violated();
    findings.too_far = findings.too_far || is_too_far(index);
  }
  if (findings.too_near || (strict && findings.too_far)) {
    for_each_index(touches_.size(), [&](std::size_t index) {
      if (strict || !is_too_far(index)) refresh(index, sweep.free_fraction == 1, trial);
    });
  }
  return findings;
}

double ContactSet::least_tolerance() const {
  return 1 / largest_of(touches_.size(),
                        [&](std::size_t index) { return 1 / touches_[index].tolerance; });
}

double ContactSet::fastest_approach() const {
  return largest_of(touches_.size(), [&](std::size_t index) {
    const FrictionContact& contact = system_.contacts[index];
    return -dot(contact.normal, contact.velocity(system_.velocities));
  });
}

std::size_t ContactSet::remember(bool trusted, StateData& next) const {
  const SurfaceView& surface = path_.surface();
  std::size_t loaded = 0;
  for (std::size_t index = 0; index < touches_.size(); ++index) {
    const Touch& touch = touches_[index];
    const FrictionContact& contact = system_.contacts[index];
    const Vec3 force = contact.impulse / model_.time_step;
    if (force == Vec3{} && touch.gap() > near_gap * touch.target) continue;
    loaded += force != Vec3{} ? 1 : 0;
    FeatureContact& kept = next.feature_contacts.emplace_back(surface_.lasting(touch.pair));
    kept.mode = static_cast<std::uint32_t>(trusted ? contact.mode : Mode::open);
    kept.force = trusted ? force : Vec3{};
    log_contact({surface.vertices[touch.corners[0]].body, surface.vertices[touch.corners[3]].body,
                 point_on(0, touch, surface, path_.trial()), contact.normal, force},
                model_.time_step, next);
  }
  sort_contacts(next);
  return loaded;
}

}  // namespace stiction::conjugate_residual
