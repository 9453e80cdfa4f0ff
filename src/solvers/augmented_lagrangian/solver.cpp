#include "solvers/augmented_lagrangian/solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/stopwatch.hpp"
#include "dynamics/deformable/elastic_mesh.hpp"
#include "dynamics/deformable/soft_motion.hpp"
#include "dynamics/free_motion.hpp"
#include "geometry/polygon.hpp"
#include "model/controls.hpp"
#include "solvers/augmented_lagrangian/progress.hpp"

namespace stiction::lagrangian {
namespace {

std::vector<ElasticPart> elastic_parts(const Model& model, std::span<const std::uint8_t> pinned) {
  std::vector<ElasticPart> parts;
  parts.reserve(model.soft_bodies.size());
  for (const SoftBody& body : model.soft_bodies) {
    if (body.animation) continue;
    parts.push_back({elastic_mesh(body, body.own(pinned)), &body.material, body.first_vertex});
  }
  return parts;
}

std::vector<std::uint8_t> pinned_vertices(const Model& model) {
  std::vector<std::uint8_t> all;
  for (const SoftBody& body : model.soft_bodies) {
    const std::vector<std::uint8_t> flags = pinned_flags(body);
    all.insert(all.end(), flags.begin(), flags.end());
  }
  return all;
}

/// kg, for each soft vertex: its body's mass, or infinity unless that is a solid with no pins.
std::vector<double> free_solid_masses(const Model& model) {
  std::vector<double> all;
  for (const SoftBody& body : model.soft_bodies) {
    const bool free = !body.is_cloth() && !body.animation && body.pins.empty();
    all.resize(all.size() + body.rest.size(),
               free ? std::accumulate(body.masses.begin(), body.masses.end(), 0.0) : infinity);
  }
  return all;
}

double largest_moving_size(const Model& model) {
  double size = 0;
  for (const SoftBody& body : model.soft_bodies) {
    if (body.animation && model.soft_bodies.size() > 1) continue;
    size = std::max(size, norm(bounds_of(body.rest).size()));
  }
  for (const BodyKind& kind : model.kinds) {
    if (kind.type == BodyType::rigid) size = std::max(size, model.colliders[kind.shape].reach());
  }
  return size > 0 ? size : 1;
}

double shortest_edge(const Model& model) {
  double squared = infinity;
  for (const SoftBody& body : model.soft_bodies) {
    const auto include = [&](const auto& cells) {
      for (const auto& cell : cells) {
        for (std::size_t a = 1; a < cell.size(); ++a) {
          for (std::size_t b = 0; b < a; ++b)
            squared = std::min(squared, norm_squared(body.rest[cell[a]] - body.rest[cell[b]]));
        }
      }
    };
    if (body.animation) continue;
    include(body.tetrahedra);
    include(body.triangles);
  }
  return std::sqrt(squared);
}

}  // namespace

Solver::Solver(Executor& executor, const Model& model, const StateData& initial, const Study& study)
    : model_(model),
      study_(study),
      surface_(model, initial),
      collider_(executor),
      elements_(executor, elastic_parts(model, pinned_vertices(model)),
                initial.vertex_positions.size()),
      nodes_(executor, model, initial),
      guides_(executor),
      terms_(executor),
      active_(executor, model, terms_, study_),
      links_(executor, terms_),
      subproblem_(executor, elements_, nodes_, terms_, study_,
                  model.solver.stop == StopRule::paper ? std::nullopt
                                                       : std::optional(shortest_edge(model))),
      remembered_(executor),
      free_masses_(executor),
      loose_(executor),
      reactions_(executor),
      size_(largest_moving_size(model)) {
  free_masses_.upload(free_solid_masses(model));
}

// `safe` never intersects. `trial` may, and `safe` follows it as far as it can (Algorithm 1).
Attempt Solver::step(const Model& model, const StateData& now, StateData& next, Hold hold) {
  const Stopwatch watch;
  set_bodies(model, now, problem_);
  JointRows joints(model);
  joints.build(now, problem_);
  begin_step(model, now, next, hold);
  // In a long step gravity alone would move a body by more than its size.
  const double fall = norm(gravity_of(model, now)) * nodes_.span * nodes_.span;
  const double least_motion = std::clamp(fall, 1e-7 * size_, 0.02 * size_);
  Progress progress(model.solver, study_, nodes_.has_affine_bodies());
  progress.set_scale(std::max(least_motion, subproblem_.motion_scale()));

  Attempt attempt;
  progress.advanced(advance(progress.slack(), attempt));
  for (;;) {
    rules_.stall_factor = progress.stall_factor();
    rules_.least_room = progress.least_room();
    rules_.settling = progress.iterations() >= 6;
    const Overlaps overlaps = linearise();
    progress.measured(subproblem_.term_errors(progress.slack()), overlaps.solid > 0);
    attempt.report.max_penetration = overlaps.any;
    if (progress.ended()) break;
    NewtonStep newton;
    do {
      if (progress.iterations() > 0) subproblem_.differentiate();
      newton = subproblem_.descend(progress.accuracy(), progress.foresight());
      if (study_.watcher != nullptr)
        study_.watcher->descended(newton, subproblem_.system, nodes_, terms_);
    } while (progress.descended(newton));
    if (!std::isfinite(newton.size)) return {Attempt::End::blew_up};
    progress.set_scale(std::max(least_motion, subproblem_.motion_scale()));
    subproblem_.update_multipliers(progress.calm() ? progress.slack() : infinity);
    const bool joints_changed = follow_joints(now, joints);
    Advance moved = advance(progress.slack(), attempt);
    moved.changed = moved.changed || joints_changed;
    progress.advanced(moved);
  }
  progress.report(nodes_.span, attempt.report);
  attempt.report.solve_seconds = watch.seconds() - attempt.report.collision_seconds;
  if (!progress.arrived()) {
    attempt.end = Attempt::End::blocked;
    attempt.blockers = active_.first_blockers(collider_.surface(), hits_);
    return attempt;
  }
  attempt.report.contacts = active_.count_pushing();
  nodes_.measure_reactions(subproblem_.elastic_gradient, reactions_);
  nodes_.commit(problem_, next);
  joints.remember(problem_, next);
  return attempt;
}

void Solver::begin_step(const Model& model, const StateData& now, const StateData& next,
                        Hold hold) {
  nodes_.begin_step(model, now, next, problem_);
  nodes_.parting = hold == Hold::nothing;
  guides_.aim(model, now.steps, hold == Hold::bodies_and_animations, nodes_);
  if (now.steps == 0) nodes_.safe.upload(surface_.parted_start());
  links_.begin_step(problem_, nodes_);

  // A body that something holds is more likely to keep its velocity than to fall.
  host_loose_.assign(problem_.bodies.size(), 1);
  for (const RowBlock& block : problem_.blocks) host_loose_[block.a] = host_loose_[block.b] = 0;
  for (const SoftBody& body : model.soft_bodies) {
    if (!body.pins.empty()) host_loose_[*now.index_of(body.id)] = 0;
  }
  for (const Bond& bond : links_.bonds()) {
    if (bond.body != no_body) host_loose_[bond.body] = 0;
  }
  loose_.upload(host_loose_);
  active_.begin_step(collider_.surface(), nodes_.view(), loose_);
  nodes_.guess(loose_);
  const double upright = elements_.upright_fraction(nodes_.start, nodes_.trial);
  if (upright < 1) nodes_.shorten(upright);

  elements_.begin_step(nodes_.start, nodes_.span);
  subproblem_.begin_step(problem_, model.solver.warm_start && hold == Hold::nothing);
  subproblem_.differentiate();
  // A stiff penalty needs few updates of its multiplier. But the diagonal of cloth is that of
  // stretching, while contact bends it, and a penalty far above that cuts every Newton step short.
  // The paper's rule asks only that the safe state gets on, which a stiffer one helps. A solid so
  // stiff that it moves as one answers with its inertia, and its diagonal would be far too much.
  const Firmness factors{.solid = model.solver.stop == StopRule::paper ? 30.0 : 8.0,
                         .cloth = 0.7,
                         .rigid = 10,
                         .most = 100};
  const double stiffest = subproblem_.system.measure_firmness(factors, free_masses_);
  rules_ = {model.solver.penalty.value_or(0) * stiffest, 1,
            model.solver.friction_smoothing.value_or(0) * nodes_.span};
  rules_.decay = study_.decay;
}

Overlaps Solver::linearise() {
  links_.linearise(nodes_);
  return active_.linearise(collider_.surface(), nodes_.view(), rules_);
}

bool Solver::follow_joints(const StateData& now, JointRows& joints) {
  if (problem_.blocks.empty()) return false;
  nodes_.read_velocities(problem_);
  links_.read_impulses(problem_, nodes_.span);
  changed_.assign(problem_.bodies.size(), 0);
  const bool changed = joints.relinearise(now, problem_, changed_);
  if (changed) nodes_.set_inertias(problem_);
  links_.set_rows(problem_, nodes_);
  return changed;
}

Advance Solver::advance(double slack, Attempt& attempt) {
  const Stopwatch watch;
  const FeatureSweep sweep = collider_.sweep(nodes_.safe, nodes_.trial);
  hits_ = sweep.hits;
  double share = sweep.free_fraction;
  // The paper's rule may end the step at a safe state that is short of the trial.
  if (share < 1 && model_.solver.stop == StopRule::paper) {
    share = std::min(share, elements_.upright_fraction(nodes_.safe, nodes_.trial));
  }
  nodes_.advance_safe(share);
  const std::size_t added =
      active_.admit_earliest(collider_.surface(), nodes_.view(), sweep.hits, slack);
  attempt.report.collision_seconds += watch.seconds();
  if (study_.watcher != nullptr) study_.watcher->swept({share, hits_.size(), active_.pairs.size()});
  return {share, added > 0};
}

double Solver::energy(const Vec3& gravity) {
  return nodes_.energy(gravity) + elements_.stored_energy(nodes_.positions);
}

}  // namespace stiction::lagrangian
