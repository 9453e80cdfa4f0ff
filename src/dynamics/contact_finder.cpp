#include "dynamics/contact_finder.hpp"

#include <algorithm>

#include "collision/images.hpp"
#include "collision/sphere_pair.hpp"
#include "dynamics/contact_rules.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"
#include "exec/reduce.hpp"
#include "model/periodic.hpp"

namespace stiction {
namespace {

constexpr std::size_t chunk_size = 256;
// Of the size, in bulk material: the depths from which a missed contact is parted after the step,
// and from which the step is solved again. Only `auto` is so thrifty, and the published methods
// solve again from the first.
constexpr double shallow_miss = 0.006;
constexpr double deep_miss = 0.04;

BodyPair bodies_of(const ContactPair& pair) { return {pair.a, pair.b}; }

double braking_of(double size, const Twist& travel) {
  return contact_rules::braking_share * std::min(size, norm(travel.linear));
}

/// Relaxed friction acts across a gap of the friction times the step's slip. If that were out of
/// range, a sliding body would fall back between kicks, and hop for ever.
bool lifts(const Model& model) { return model.solver.friction == FrictionCone::relaxed; }

/// m: bounds how far a body's surface moves in a step.
struct SurfaceTravel {
  Vec3 linear;
  double turning = 0;
};

SurfaceTravel surface_travel(const Model& model, const BodyTag& tag, const Twist& travel) {
  const BodyKind& kind = model.kinds[tag.kind];
  const double reach = model.colliders[kind.shape].reach() * tag.scale;
  return {travel.linear + kind.surface_velocity * model.time_step,
          reach < infinity ? norm(travel.angular) * reach : 0};
}

/// m: the widest such gap of a pair, up to its size.
double pair_lift(const Model& model, const StateData& state, std::span<const Twist> travel,
                 const BodyPair& pair) {
  const BodyTag& tag_a = state.tags[pair.a];
  const BodyTag& tag_b = state.tags[pair.b];
  const SurfaceTravel a = surface_travel(model, tag_a, travel[pair.a]);
  const SurfaceTravel b = surface_travel(model, tag_b, travel[pair.b]);
  const ContactLaw& law =
      model.laws[model.law_index(model.kinds[tag_a.kind], model.kinds[tag_b.kind])];
  return std::min({law.friction * (norm(a.linear - b.linear) + a.turning + b.turning),
                   feature_size(model, tag_a), feature_size(model, tag_b)});
}

/// m: those of two bodies add up to at least their `pair_lift`.
double body_lift(const Model& model, const BodyTag& tag, const Twist& travel, double friction) {
  const SurfaceTravel surface = surface_travel(model, tag, travel);
  return std::min(friction * (norm(surface.linear) + surface.turning), feature_size(model, tag));
}

bool is_known(const ContactPoint& point, std::span<const Contact> known, double margin) {
  return std::any_of(known.begin(), known.end(), [&](const Contact& contact) {
    return dot(contact.normal, point.normal) > 0.98 &&
           norm_squared(contact.arm_a - point.arm_a) < 4 * margin * margin;
  });
}

}  // namespace

ContactFinder::ContactFinder(const Model& model)
    : model_(model),
      has_exceptions_(!model.apart.empty() ||
                      std::any_of(model.kinds.begin(), model.kinds.end(),
                                  [](const BodyKind& kind) { return !kind.collide; })),
      periodic_(is_periodic(model)) {}

std::span<const BodyPair> ContactFinder::candidates(const StateData& state,
                                                    std::span<const Twist> travel) {
  narrow_phases_.prepare(thread_count());
  resize_with_room(proxies_, state.body_count());
  resize_with_room(sizes_, state.body_count());
  double most_friction = 0;
  if (lifts(model_)) {
    for (const ContactLaw& law : model_.laws) most_friction = std::max(most_friction, law.friction);
  }
  for_each_index(state.body_count(), [&](std::size_t index) {
    const BodyTag& tag = state.tags[index];
    const BodyKind& kind = model_.kinds[tag.kind];
    const Collider& collider = model_.colliders[kind.shape];
    const double feature = feature_size(model_, tag);
    const BodySize size{contact_rules::margin_share * feature, braking_of(feature, travel[index]),
                        collider.sphere_radius() * tag.scale};
    const Vec3& position = state.poses[index].position;
    const double turn = size.radius > 0 ? 0 : norm(travel[index].angular);
    // Built in place, since a copy would wait for the stores of its members.
    Proxy& proxy = proxies_[index];
    Aabb& box = proxy.box;
    if (size.radius > 0) {
      box = Aabb{position, position}.grown(size.radius);
    } else {
      box = collider.bounds(state.poses[index]);
    }
    if (turn > 0) {
      const Aabb turned = box.grown(turn * collider.reach());
      const Aabb ball = Aabb{position, position}.grown(collider.reach());
      box = {max(turned.low, ball.low), min(turned.high, ball.high)};
    }
    box.include({box.low + travel[index].linear, box.high + travel[index].linear});
    const double lift = lifts(model_) ? body_lift(model_, tag, travel[index], most_friction) : 0;
    box = box.grown(lift + (size.margin < infinity ? size.margin + size.braking : 0));
    proxy.travel = travel[index].linear;
    proxy.radius =
        size.radius > 0 ? size.radius + size.margin / 2 + std::max(size.braking / 2, lift) : 0;
    proxy.moves = kind.type == BodyType::rigid;
    sizes_[index] = size;
  });
  if (periodic_) add_images(state);
  return broad_phase_.find(proxies_, strayed_, originals_);
}

void ContactFinder::add_images(const StateData& state) {
  const Aabb cell{model_.period_low, model_.period_low + model_.period};
  originals_.clear();
  for (std::uint32_t body = 0; body < state.body_count(); ++body) {
    const Proxy proxy = proxies_[body];
    for_each_image(proxy.box, cell, period_of(model_, state.tags[body]), [&](const Vec3& shift) {
      if (shift == Vec3{}) return;
      proxies_.push_back(proxy);
      proxies_.back().box = {proxy.box.low + shift, proxy.box.high + shift};
      originals_.push_back(body);
      if (!strayed_.empty()) strayed_.push_back(strayed_[body]);
    });
  }
}

double ContactFinder::margin(const BodyPair& pair) const {
  return std::min(sizes_[pair.a].margin, sizes_[pair.b].margin);
}

void ContactFinder::collide(const StateData& state, std::span<const Twist> travel,
                            const BodyPair& pair, std::vector<ContactPoint>& points) {
  const auto [a, b] = pair;
  if (has_exceptions_ && !model_.may_collide(model_.kinds[state.tags[a].kind], state.tags[a].id,
                                             model_.kinds[state.tags[b].kind], state.tags[b].id)) {
    return;
  }
  if (!periodic_) return collide_image(state, travel, pair, {}, points);
  const Vec3 period = min(period_of(model_, state.tags[a]), period_of(model_, state.tags[b]));
  for_each_image(proxies_[b].box, proxies_[a].box, period,
                 [&](const Vec3& shift) { collide_image(state, travel, pair, shift, points); });
}

void ContactFinder::collide_image(const StateData& state, std::span<const Twist> travel,
                                  const BodyPair& pair, const Vec3& shift,
                                  std::vector<ContactPoint>& points) {
  const auto [a, b] = pair;
  const double lift = lifts(model_) ? pair_lift(model_, state, travel, pair) : 0;
  if (sizes_[a].radius > 0 && sizes_[b].radius > 0) {
    const double room = std::max((sizes_[a].braking + sizes_[b].braking) / 2, lift);
    if (ContactPoint point;
        collide_spheres(state.poses[a].position - state.poses[b].position - shift,
                        travel[a].linear - travel[b].linear, sizes_[a].radius, sizes_[b].radius,
                        margin(pair) + room, point)) {
      points.push_back(point);
    }
    return;
  }
  const auto shape = [&](std::uint32_t body) {
    const BodyTag& tag = state.tags[body];
    return MovingShape{&model_.colliders[model_.kinds[tag.kind].shape], state.poses[body],
                       travel[body], tag.scale};
  };
  MovingShape image = shape(b);
  image.pose.position += shift;
  narrow_phases_[thread_index()].collide(shape(a), image, margin(pair) + lift, points);
}

void ContactFinder::close_pair(const StateData& state, const BodyPair& pair, std::size_t first,
                               Found& found) const {
  if (found.points.size() == first) return;
  found.pairs.push_back({pair.a, pair.b, static_cast<std::uint32_t>(first),
                         static_cast<std::uint32_t>(found.points.size() - first),
                         model_.law_index(model_.kinds[state.tags[pair.a].kind],
                                          model_.kinds[state.tags[pair.b].kind])});
}

void ContactFinder::find(const StateData& state, std::span<const Twist> travel, Problem& problem) {
  predicted_.assign(travel.begin(), travel.end());
  strayed_.clear();
  const std::span<const BodyPair> pairs = candidates(state, travel);
  reserve_with_room(problem.pairs, pairs.size());
  reserve_with_room(problem.contacts, pairs.size());
  // In waves, so that the points are copied while they are still in the cache.
  const std::size_t wave_size = 16 * chunk_size * thread_count();
  Filled filled;
  for (std::size_t begin = 0; begin < pairs.size(); begin += wave_size) {
    append(state, travel, pairs.subspan(begin, std::min(wave_size, pairs.size() - begin)), filled,
           problem);
  }
  problem.pairs.resize(filled.pairs);
  problem.contacts.resize(filled.points);
  release_if_large();
}

void ContactFinder::release_if_large() {
  if (proxies_.size() <= frugal_body_count) return;
  broad_phase_ = {};
  proxies_ = std::vector<Proxy>();
}

void ContactFinder::append(const StateData& state, std::span<const Twist> travel,
                           std::span<const BodyPair> pairs, Filled& filled, Problem& problem) {
  found_.prepare(chunk_count(pairs.size(), chunk_size));
  for_each_chunk(pairs.size(), chunk_size,
                 [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                   Found& found = found_[chunk];
                   found.pairs.clear();
                   found.points.clear();
                   for (std::size_t index = begin; index < end; ++index) {
                     if (index + prefetch_lead < pairs.size())
                       prefetch_entries(pairs[index + prefetch_lead].b, state.tags, state.poses,
                                        travel, sizes_);
                     const BodyPair& pair = pairs[index];
                     const std::size_t first = found.points.size();
                     collide(state, travel, pair, found.points);
                     close_pair(state, pair, first, found);
                   }
                 });

  for (std::size_t chunk = 0; chunk < found_.size(); ++chunk) {
    found_[chunk].before = filled;
    filled.pairs += found_[chunk].pairs.size();
    filled.points += found_[chunk].points.size();
  }
  // Growing clears the new entries on one thread, so the last step's entries are kept until the
  // end.
  resize_with_room(problem.pairs, std::max(problem.pairs.size(), filled.pairs));
  resize_with_room(problem.contacts, std::max(problem.contacts.size(), filled.points));
  for_each_chunk(found_.size(), 4, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
    for (std::size_t chunk = begin; chunk < end; ++chunk) {
      const Found& found = found_[chunk];
      std::transform(found.pairs.begin(), found.pairs.end(),
                     problem.pairs.data() + found.before.pairs, [&](ContactPair pair) {
                       pair.first += static_cast<std::uint32_t>(found.before.points);
                       return pair;
                     });
      std::transform(found.points.begin(), found.points.end(),
                     problem.contacts.data() + found.before.points,
                     [](const ContactPoint& point) { return Contact{point}; });
    }
  });
}

bool ContactFinder::find_strays(const StateData& state, std::span<const Twist> travel) {
  const double least_margin = 1 / largest_of(state.body_count(), [&](std::size_t index) {
                                return 1 / sizes_[index].margin;
                              });
  resize_with_room(strayed_, state.body_count());
  return largest_of(state.body_count(), [&](std::size_t index) {
           const Twist stray = travel[index] - predicted_[index];
           const BodyTag& tag = state.tags[index];
           const double turn = sizes_[index].radius > 0 ? 0 : norm(stray.angular);
           const double reach = model_.colliders[model_.kinds[tag.kind].shape].reach();
           const double way = norm(stray.linear) + (turn > 0 ? turn * reach : 0);
           // Pairs of spheres were listed with room to brake.
           const double room = sizes_[index].radius > 0
                                   ? braking_of(feature_size(model_, tag), predicted_[index])
                                   : 0;
           strayed_[index] = 2 * way > least_margin + room ? 1
                             : 2 * way > least_margin      ? BroadPhase::wanted_with_other_shapes
                                                           : 0;
           if (strayed_[index] == 1) predicted_[index] = travel[index];
           return strayed_[index];
         }) > 0;
}

Missed ContactFinder::add_missed(const StateData& state, std::span<const Twist> travel,
                                 std::span<const std::uint8_t> bulk, Problem& problem,
                                 std::span<std::uint8_t> changed) {
  if (!find_strays(state, travel)) return Missed::nothing;
  const std::span<const BodyPair> pairs = candidates(state, travel);
  found_.prepare(chunk_count(pairs.size(), chunk_size));
  for_each_chunk(
      pairs.size(), chunk_size, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
        find_missed(state, travel, bulk, problem, pairs.subspan(begin, end - begin), found_[chunk]);
      });
  release_if_large();
  Missed missed = Missed::nothing;
  for (std::size_t chunk = 0; chunk < found_.size(); ++chunk)
    missed = std::max(missed, found_[chunk].missed);
  if (missed != Missed::nothing) merge_missed(problem, changed);
  return missed;
}

void ContactFinder::find_missed(const StateData& state, std::span<const Twist> travel,
                                std::span<const std::uint8_t> bulk, const Problem& problem,
                                std::span<const BodyPair> pairs, Found& found) {
  found.pairs.clear();
  found.points.clear();
  found.missed = Missed::nothing;
  auto known =
      std::partition_point(problem.pairs.begin(), problem.pairs.end(),
                           [&](const ContactPair& pair) { return bodies_of(pair) < pairs[0]; });
  for (const BodyPair& pair : pairs) {
    while (known != problem.pairs.end() && bodies_of(*known) < pair) ++known;
    const bool touching = known != problem.pairs.end() && bodies_of(*known) == pair;
    // One plane parts two spheres, wherever they go.
    if (touching && sizes_[pair.a].radius > 0 && sizes_[pair.b].radius > 0) continue;
    const double pair_margin = margin(pair);
    const bool in_bulk = (bulk[pair.a] | bulk[pair.b]) != 0;
    const double size = pair_margin / contact_rules::margin_share;
    const double urgent = contact_rules::urgent_depth(pair_margin, false, 1);
    const bool thrifty = in_bulk && model_.solver.method == Method::automatic;
    const double shallow = thrifty ? shallow_miss * size : urgent;
    const double deep = in_bulk ? (thrifty ? deep_miss : shallow_miss) * size : urgent;

    const std::size_t first = found.points.size();
    collide(state, travel, pair, found.points);
    const auto needless = [&](const ContactPoint& point) {
      const double gap = gap_after(point, travel[pair.a], travel[pair.b]);
      if (touching && (gap > 0 || is_known(point, problem.contacts_of(*known), pair_margin))) {
        return true;
      }
      const double depth = std::min(0.0, point.gap) - gap;
      if (depth > shallow)
        found.missed = std::max(found.missed, depth > deep ? Missed::deep : Missed::shallow);
      return false;
    };
    found.points.erase(std::remove_if(found.points.begin() + static_cast<std::ptrdiff_t>(first),
                                      found.points.end(), needless),
                       found.points.end());
    close_pair(state, pair, first, found);
  }
}

/// In place, from the back.
void ContactFinder::merge_missed(Problem& problem, std::span<std::uint8_t> changed) {
  missed_pairs_.clear();
  missed_points_.clear();
  std::size_t point_end = problem.contacts.size();
  for (std::size_t chunk = 0; chunk < found_.size(); ++chunk) {
    for (const ContactPair& pair : found_[chunk].pairs) {
      missed_pairs_.push_back(pair);
      missed_points_.push_back(found_[chunk].points.data() + pair.first);
      point_end += pair.count;
      changed[pair.a] = changed[pair.b] = 1;
    }
  }
  std::size_t known = problem.pairs.size();
  std::size_t pair_end = known + missed_pairs_.size();
  const bool torques = has_turning_friction(problem.laws);
  resize_with_room(problem.pairs, pair_end);
  resize_with_room(problem.contacts, point_end);
  resize_with_room(problem.torques, torques ? point_end : 0);

  for (std::size_t missed = missed_pairs_.size(); missed > 0;) {
    const bool is_new =
        known == 0 || !(bodies_of(missed_pairs_[missed - 1]) < bodies_of(problem.pairs[known - 1]));
    ContactPair pair = is_new ? missed_pairs_[--missed] : problem.pairs[--known];
    for (std::size_t offset = pair.count; offset-- > 0;) {
      --point_end;
      problem.contacts[point_end] =
          is_new ? Contact{missed_points_[missed][offset]} : problem.contacts[pair.first + offset];
      if (torques)
        problem.torques[point_end] = is_new ? Vec3{} : problem.torques[pair.first + offset];
    }
    pair.first = static_cast<std::uint32_t>(point_end);
    problem.pairs[--pair_end] = pair;
  }

  // New points of a known pair follow its old ones, so the two entries become one.
  std::size_t kept = 0;
  for (const ContactPair& pair : problem.pairs) {
    if (kept > 0 && bodies_of(problem.pairs[kept - 1]) == bodies_of(pair)) {
      problem.pairs[kept - 1].count += pair.count;
    } else {
      problem.pairs[kept++] = pair;
    }
  }
  problem.pairs.resize(kept);
}

}  // namespace stiction
