#include "solvers/augmented_lagrangian/nodes.hpp"

#include <algorithm>

#include "dynamics/coast.hpp"
#include "dynamics/deformable/soft_motion.hpp"
#include "exec/launch.hpp"
#include "geometry/polygon.hpp"
#include "model/controls.hpp"
#include "solvers/augmented_lagrangian/guides.hpp"

namespace stiction::lagrangian {
namespace {

constexpr std::uint32_t run_length = 128;

struct PlaceStart {
  std::uint32_t soft_count;
  Reads<Vec3> positions;
  Reads<std::uint32_t> owners;
  Reads<Vec3> local_points;
  Reads<NodeBody> bodies;
  Writes<Vec3> start;

  STICTION_INLINE void operator()(std::size_t at) const {
    start[at] =
        at < soft_count ? positions[at] : bodies[owners[at]].start * local_points[at - soft_count];
  }
};

struct AimVertices {
  double span;
  Reads<Vec3> positions;
  Reads<Vec3> velocities;
  Reads<Vec3> rest;
  Reads<std::uint8_t> held;
  Reads<std::uint32_t> pins;
  Reads<Pose> pin_motions;
  Reads<std::uint32_t> owners;
  Reads<NodeBody> bodies;
  Writes<Vec3> coasting;
  Writes<Vec3> free;
  Writes<Vec3> shifts;

  STICTION_INLINE void operator()(std::size_t at) const {
    const NodeBody& body = bodies[owners[at]];
    coasting[at] = velocities[at] * span;
    free[at] = coasting[at] + body.fall.at(positions[at] - body.start.position);
    if (held[at] != 0) shifts[at] = pin_motions[pins[at]] * rest[at] - positions[at];
  }
};

struct Guess {
  std::uint32_t soft_count;
  Reads<std::uint32_t> loose;
  Reads<std::uint32_t> owners;
  Reads<std::uint8_t> held;
  Reads<Vec3> coasting;
  Reads<Vec3> free;
  Writes<Vec3> shifts;

  STICTION_INLINE void operator()(std::size_t at) const {
    if (at < soft_count && held[at] != 0) return;
    const std::size_t body = at < soft_count ? owners[at] : (at - soft_count) / 2;
    shifts[at] = loose[body] != 0 && held[at] == 0 ? free[at] : coasting[at];
  }
};

struct Shorten {
  double share;
  Reads<std::uint8_t> held;
  Writes<Vec3> shifts;

  STICTION_INLINE void operator()(std::size_t at) const {
    if (held[at] == 0) shifts[at] *= share;
  }
};

struct PlaceBodies {
  static constexpr std::size_t grain = 256;
  double span;
  Reads<Vec3> shifts;  ///< From the first body's.
  Writes<NodeBody> bodies;

  STICTION_INLINE void operator()(std::size_t at) const {
    NodeBody& body = bodies[at];
    if (!body.moves) return;
    const Twist velocity{shifts[2 * at] / span, shifts[2 * at + 1] / (span * body.length)};
    const Flight flight = coast(body, body.start, velocity, span);
    body.end = flight.pose;
    body.spin = flight.velocity.angular;
  }
};

struct PlaceTrial {
  static constexpr std::size_t grain = 4096;
  std::uint32_t soft_count;
  Reads<Vec3> start;
  Reads<Vec3> shifts;
  Reads<std::uint32_t> owners;
  Reads<Vec3> local_points;
  Reads<NodeBody> bodies;
  Writes<Vec3> trial;

  STICTION_INLINE void operator()(std::size_t at) const {
    trial[at] = at < soft_count ? start[at] + shifts[at]
                                : bodies[owners[at]].end * local_points[at - soft_count];
  }
};

struct Blend {
  static constexpr std::size_t grain = 4096;
  double share;
  Reads<Vec3> to;
  Writes<Vec3> from;

  STICTION_INLINE void operator()(std::size_t at) const { from[at] += (to[at] - from[at]) * share; }
};

struct CommitVertices {
  double span;
  Reads<Vec3> safe;
  Reads<Vec3> trial;
  Reads<Vec3> shifts;
  Writes<Vec3> positions;
  Writes<Vec3> velocities;

  STICTION_INLINE void operator()(std::size_t at) const {
    positions[at] = safe[at];
    velocities[at] = (shifts[at] + (safe[at] - trial[at])) / span;
  }
};

struct MeasureReactions {
  static constexpr std::size_t grain = 8192;
  double rate;
  Reads<Sym3> masses;
  Reads<Vec3> shifts;
  Reads<Vec3> free;
  Reads<Vec3> elastic_gradient;
  Writes<Vec3> reactions;

  STICTION_INLINE void operator()(std::size_t at) const {
    reactions[at] = elastic_gradient[at] + (shifts[at] - free[at]) * (masses[at].xx * rate);
  }
};

struct VertexEnergy {
  Vec3 gravity;
  Reads<Sym3> masses;
  Reads<Vec3> positions;
  Reads<Vec3> velocities;
  Reads<std::uint8_t> driven;

  STICTION_INLINE double operator()(std::size_t at) const {
    if (driven[at] != 0) return 0;
    return masses[at].xx * (norm_squared(velocities[at]) / 2 - dot(gravity, positions[at]));
  }
};

/// Sums of mass times the arm from a body's first vertex, and times that arm twice.
struct Moments {
  Vec3 first;
  Mat3 second;

  STICTION_INLINE Moments operator+(const Moments& b) const {
    return {first + b.first, second + b.second};
  }
};

struct MeasureMoments {
  Reads<Sym3> masses;
  Reads<Vec3> positions;

  STICTION_INLINE Moments operator()(std::size_t at) const {
    const Vec3 arm = positions[at] - positions[0];
    return {arm * masses[at].xx, outer(arm, arm * masses[at].xx)};
  }
};

Backing backing_of(const Model& model, const StateData& initial, const SoftBody& body,
                   double mass) {
  const auto pin = std::find_if(body.pins.begin(), body.pins.end(), [&](const PinModel& one) {
    return one.body && 10 * one.vertices.size() >= body.rest.size();
  });
  if (body.tetrahedra.empty() || pin == body.pins.end()) return {};
  const BodyTag& tag = initial.tags[pin->body.value_or(0)];
  const BodyKind& kind = model.kinds[tag.kind];
  const double volume = mass / body.material.density;
  return {kind.type == BodyType::rigid ? kind.mass * tag.scale * tag.scale * tag.scale : infinity,
          body.material.young.value_or(0) * volume / norm_squared(bounds_of(body.rest).size())};
}

}  // namespace

Nodes::Nodes(Executor& executor, const Model& model, const StateData& initial)
    : positions(executor),
      velocities(executor),
      masses(executor),
      held(executor),
      thin(executor),
      firmness(executor),
      coasting(executor),
      free(executor),
      shifts(executor),
      start(executor),
      safe(executor),
      trial(executor),
      driven(executor),
      runs(executor),
      runs_of_body(executor),
      backings(executor),
      executor_(executor),
      rest_(executor),
      pins_(executor),
      pin_motions_(executor),
      owners_(executor),
      local_points_(executor),
      bodies_(executor) {
  std::vector<Vec3> rest;
  std::vector<std::uint32_t> pins;
  std::vector<std::uint8_t> cloth;
  std::vector<std::uint8_t> gives;
  const double guide_mass = guide_stiffness(model) * model.time_step * model.time_step;
  std::vector<NodeRun> all_runs;
  std::vector<NodeRun> body_runs;
  std::vector<Backing> backed;
  affine_bodies_ = std::any_of(model.kinds.begin(), model.kinds.end(), [](const BodyKind& kind) {
    return kind.type == BodyType::rigid || (kind.type == BodyType::kinematic && kind.collide);
  });
  for (const SoftBody& body : model.soft_bodies) {
    rest.insert(rest.end(), body.rest.begin(), body.rest.end());
    double& total = soft_masses_.emplace_back();
    const bool is_driven = body.animation && guide_mass > 0;
    gives.resize(rest.size(), is_driven ? 1 : 0);
    for (double mass : body.masses) {
      // One that is held has a trace of mass, which counts in no sum.
      if (body.animation) mass = is_driven ? guide_mass : 1e-60;
      host_masses_.push_back({mass, mass, mass});
      total += mass;
    }
    backed.push_back(backing_of(model, initial, body, total));
    pins.resize(rest.size());
    cloth.resize(rest.size(), body.is_cloth() ? 1 : 0);
    host_held_.resize(rest.size());
    for (const PinModel& pin : body.pins) {
      const bool bonded =
          pin.body && model.kinds[initial.tags[*pin.body].kind].type == BodyType::rigid;
      for (const std::uint32_t vertex : pin.vertices) {
        body.own(pins)[vertex] = static_cast<std::uint32_t>(bonded_.size());
        body.own(host_held_)[vertex] = bonded || is_driven ? 0 : 1;
      }
      bonded_.push_back(bonded ? 1 : 0);
    }
    soft_count = static_cast<std::uint32_t>(rest.size());
    body_runs.push_back({static_cast<std::uint32_t>(all_runs.size())});
    for (std::uint32_t first = body.first_vertex; first < soft_count; first += run_length) {
      all_runs.push_back({first, std::min(run_length, soft_count - first)});
      ++body_runs.back().count;
    }
  }
  rest_.upload(rest);
  pins_.upload(pins);
  thin.upload(cloth);
  driven.upload(gives);
  masses.upload(host_masses_);
  held.upload(host_held_);
  runs.upload(all_runs);
  runs_of_body.upload(body_runs);
  backings.upload(backed);
}

void Nodes::set_surface(const FeatureSurface& surface, std::span<const Vec3> local_points) {
  std::vector<std::uint32_t> owners;
  owners.reserve(surface.vertices.size());
  for (const SurfaceVertex& vertex : surface.vertices) owners.push_back(vertex.body);
  owners_.upload(owners);
  local_points_.upload(local_points);
  for (Buffer<Vec3>* points : {&start, &safe, &trial}) points->resize(owners.size());
}

void Nodes::begin_step(const Model& model, const StateData& now, const StateData& next,
                       const Problem& problem) {
  span = model.time_step;
  const std::size_t count = soft_count + 2 * problem.bodies.size();
  for (Buffer<Vec3>* motions : {&coasting, &free, &shifts}) motions->resize(count);
  masses.resize(count);
  held.resize(count);
  firmness.resize(count);
  describe_bodies(model, now, next, problem);

  host_poses_.clear();
  for (std::size_t index = 0; index < model.soft_bodies.size(); ++index) {
    const SoftBody& soft = model.soft_bodies[index];
    NodeBody& body = host_bodies_[*now.index_of(soft.id)];
    const Twist load = applied_load(model, now, soft) * (span * span);
    body.start = {};
    body.fall.linear = gravity_of(model, now) * (span * span) + load.linear / soft_masses_[index];
    if (load.angular != Vec3{}) add_torque(soft, soft_masses_[index], load.angular, body);
    for (const PinModel& pin : soft.pins) {
      host_poses_.push_back(is_bonded(host_poses_.size()) ? Pose{} : pin_motion(model, next, pin));
    }
  }
  pin_motions_.upload(host_poses_);
  bodies_.upload(host_bodies_);
  set_inertias(problem);
  launch(executor_, start.size(),
         PlaceStart{soft_count, positions, owners_, local_points_, bodies_, start});
  safe.assign(start);
  launch(executor_, soft_count,
         AimVertices{span, positions, velocities, rest_, held, pins_, pin_motions_, owners_,
                     bodies_, coasting, free, shifts});
}

void Nodes::describe_bodies(const Model& model, const StateData& now, const StateData& next,
                            const Problem& problem) {
  host_bodies_.assign(problem.bodies.size(), {});
  host_motions_.assign(2 * problem.bodies.size(), {});
  host_held_.assign(2 * problem.bodies.size(), 1);
  for (std::size_t index = 0; index < now.body_count(); ++index) {
    const BodyKind& kind = model.kinds[now.tags[index].kind];
    NodeBody& body = host_bodies_[index];
    body.material = kind.material;
    if (deforms(kind.type)) continue;
    body.start = now.poses[index];
    body.end = next.poses[index];
    body.belt = kind.surface_velocity * span;
    body.friction_axis = body.start.rotation * kind.friction_axis.value_or(Vec3{});
    body.moves = problem.bodies[index].moves();
    if (body.moves) {
      body.inertia = kind.inertia;
      body.inverse_inertia = kind.inverse_inertia;
      body.isotropic = kind.isotropic;
      body.ball = model.colliders[kind.shape].sphere_radius() > 0;
      body.length = std::sqrt(trace(kind.inertia) / kind.mass) * now.tags[index].scale;
      host_held_[2 * index] = host_held_[2 * index + 1] = 0;
    }
    host_motions_[2 * index] = now.velocities[index].linear * span;
    host_motions_[2 * index + 1] = now.velocities[index].angular * (span * body.length);
  }
  coasting.upload(host_motions_, soft_count);
  held.upload(host_held_, soft_count);
}

void Nodes::set_inertias(const Problem& problem) {
  host_masses_.assign(2 * problem.bodies.size(), {});
  for (std::size_t index = 0; index < problem.bodies.size(); ++index) {
    const ProblemBody& body = problem.bodies[index];
    const double length = host_bodies_[index].length;
    host_motions_[2 * index] = body.free.linear * span;
    host_motions_[2 * index + 1] = body.free.angular * (span * length);
    if (!body.moves()) continue;
    host_masses_[2 * index] = to_sym3(Mat3::identity(1 / body.inverse_mass));
    host_masses_[2 * index + 1] =
        to_sym3(inverse(to_mat3(body.inverse_inertia) * (length * length)));
  }
  masses.upload(host_masses_, soft_count);
  free.upload(host_motions_, soft_count);
}

/// Spreads a torque as it would accelerate a rigid body.
void Nodes::add_torque(const SoftBody& soft, double mass, const Vec3& torque, NodeBody& body) {
  const std::size_t count = soft.rest.size();
  const Moments sums = reduce(executor_, count, Moments{},
                              MeasureMoments{masses.view().part(soft.first_vertex, count),
                                             positions.view().part(soft.first_vertex, count)},
                              Sum{});
  body.start.position = positions.download(soft.first_vertex) + sums.first / mass;
  body.fall.angular =
      inverse_inertia_of_spread(sums.second - outer(sums.first, sums.first / mass)) * torque;
}

void Nodes::guess(Reads<std::uint32_t> loose) {
  launch(executor_, size(), Guess{soft_count, loose, owners_, held, coasting, free, shifts});
  place_trial();
}

void Nodes::shorten(double share) {
  launch(executor_, soft_count, Shorten{share, held, shifts});
  place_trial();
}

void Nodes::place_trial() {
  launch(executor_, bodies_.size(),
         PlaceBodies{span, shifts.view().part(soft_count, size() - soft_count), bodies_});
  launch(executor_, trial.size(),
         PlaceTrial{soft_count, start, shifts, owners_, local_points_, bodies_, trial});
}

void Nodes::advance_safe(double share) {
  if (share == 1) {
    safe.assign(trial);
  } else {
    launch(executor_, safe.size(), Blend{share, trial, safe});
  }
}

void Nodes::read_velocities(Problem& problem) {
  shifts.download(host_motions_, soft_count);
  for (std::size_t index = 0; index < problem.bodies.size(); ++index) {
    if (!problem.bodies[index].moves()) continue;
    problem.velocities[index] = {host_motions_[2 * index] / span,
                                 host_motions_[2 * index + 1] / (span * length_of(index))};
  }
}

void Nodes::commit(Problem& problem, StateData& next) {
  launch(executor_, soft_count, CommitVertices{span, safe, trial, shifts, positions, velocities});
  if (std::all_of(host_held_.begin(), host_held_.end(), [](std::uint8_t is) { return is != 0; }))
    return;
  read_velocities(problem);
  bodies_.download(host_bodies_);
  for (std::size_t index = 0; index < next.body_count(); ++index) {
    const NodeBody& body = host_bodies_[index];
    if (!body.moves) continue;
    next.poses[index] = body.end;
    next.velocities[index] = {problem.velocities[index].linear, body.spin};
  }
}

void Nodes::measure_reactions(Reads<Vec3> elastic_gradient, Buffer<Vec3>& reactions) {
  reactions.resize(bonded_.empty() ? 0 : soft_count);
  launch(executor_, reactions.size(),
         MeasureReactions{1 / (span * span), masses, shifts, free, elastic_gradient, reactions});
}

double Nodes::energy(const Vec3& gravity) {
  return reduce(executor_, soft_count, 0.0,
                VertexEnergy{gravity, masses, positions, velocities, driven}, Sum{});
}

NodeView Nodes::view() const {
  return {soft_count, bodies_, held, shifts, firmness, rest_, start, safe, trial, driven, parting};
}

}  // namespace stiction::lagrangian
