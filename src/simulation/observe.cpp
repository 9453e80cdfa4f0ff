#include "simulation/observe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/errors.hpp"
#include "dynamics/contact_finder.hpp"
#include "dynamics/free_motion.hpp"
#include "exec/reduce.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"

namespace stiction {
namespace {

void observe_vertices(const SoftBody& soft, const StateData& state, BodyState& body) {
  const std::span<const Vec3> points = soft.own(state.vertex_positions);
  Aabb box;
  for (const Vec3& point : points) box.include(point);
  body.bounds = Bounds{to_array(box.low), to_array(box.high)};
  body.inverted = static_cast<std::size_t>(
      std::count_if(soft.tetrahedra.begin(), soft.tetrahedra.end(),
                    [&](const IndexTetrahedron& tet) { return tet_volume(points, tet) <= 0; }));
  double volume = total_volume(points, soft.tetrahedra);
  for (const auto& [a, b, c] : soft.triangles) {
    volume += soft.thickness * norm(cross(points[b] - points[a], points[c] - points[a])) / 2;
  }
  body.volume = volume;
}

}  // namespace

BodyState observe_body(const Model& model, const StateData& state, std::size_t index) {
  const BodyTag& tag = state.tags[index];
  const BodyKind& kind = model.kinds[tag.kind];
  const Pose& pose = state.poses[index];
  BodyState body{body_name(model, tag),
                 kind.type,
                 body_mass(model, tag),
                 to_array(pose.position),
                 to_array(pose.rotation),
                 to_array(state.velocities[index].linear),
                 to_array(state.velocities[index].angular),
                 to_array(state.contact_forces[index])};
  if (deforms(kind.type)) {
    const SoftBody* soft = find_soft_body(model, tag.id);
    observe_vertices(*soft, state, body);
    if (kind.animated) {
      body.type = BodyType::kinematic;
      body.volume.reset();
      body.inverted.reset();
    } else if (!soft->pins.empty()) {
      const auto number = static_cast<std::size_t>(soft - model.soft_bodies.data());
      body.pin_force = to_array(state.pin_forces.empty() ? Vec3{} : state.pin_forces[number]);
    }
    return body;
  }
  const double radius = model.colliders[kind.shape].sphere_radius() * tag.scale;
  const Aabb box = radius > 0 ? Aabb{pose.position, pose.position}.grown(radius)
                              : exact_bounds(model.shapes[kind.shape], pose);
  if (is_finite(box.size())) body.bounds = Bounds{to_array(box.low), to_array(box.high)};
  return body;
}

std::vector<JointState> observe_joints(const Model& model, const StateData& state) {
  std::vector<JointState> joints;
  for (std::size_t index = 0; index < model.joints.size(); ++index) {
    const JointMemory& memory = state.joints[index];
    joints.push_back({model.joints[index].name, memory.position, memory.velocity,
                      to_array(memory.impulse.linear / model.time_step),
                      to_array(memory.impulse.angular / model.time_step),
                      memory.motor_impulse / model.time_step});
  }
  return joints;
}

std::vector<SinkState> observe_sinks(const Model& model, const StateData& state) {
  std::vector<SinkState> sinks;
  for (std::size_t index = 0; index < model.sinks.size(); ++index) {
    sinks.push_back({model.sinks[index].name, state.sinks[index].count, state.sinks[index].mass});
  }
  return sinks;
}

double total_energy(const Model& model, const StateData& state) {
  double energy = reduce_chunks(
      state.body_count(), 0.0,
      [&](std::size_t begin, std::size_t end) {
        double sum = 0;
        for (std::size_t index = begin; index < end; ++index) {
          const BodyTag& tag = state.tags[index];
          const BodyKind& kind = model.kinds[tag.kind];
          if (kind.type != BodyType::rigid) continue;
          const auto& [linear, angular] = state.velocities[index];
          const Pose& pose = state.poses[index];
          sum += body_mass(model, tag) *
                     (norm_squared(linear) / 2 - dot(gravity_of(model, state), pose.position)) +
                 dot(angular, world_inertia(kind, tag, pose.rotation) * angular) / 2;
        }
        return sum;
      },
      std::plus<>());
  for (std::size_t index = 0; index < model.joints.size(); ++index) {
    const JointModel& joint = model.joints[index];
    const JointMemory& memory = state.joints[index];
    energy += joint.armature * memory.velocity * memory.velocity / 2;
    const double strain = memory.position - joint.rest;
    energy += joint.stiffness * strain * strain / 2;
    if (const std::optional<Motor> motor = motor_of(model, state, index);
        motor && motor->position) {
      const double stretch = memory.position - *motor->position;
      energy += motor->stiffness * stretch * stretch / 2;
    }
  }
  return energy;
}

void fail_as_blown_up(const Model& model, const StateData& state, std::size_t body) {
  fail(
      R"(body "{}" blew up in step {}, at {:g} s. Check its mass, loads and velocity, or shorten time_step.)",
      body_name(model, state.tags[body]), state.steps,
      static_cast<double>(state.steps) * model.time_step);
}

std::string overlap_warning(const Model& model, const StateData& state, std::size_t a,
                            std::size_t b, double depth) {
  return fmt::format(
      R"("{}" and "{}" start overlapped by {:.3g} mm. They will be parted gently; to avoid that, move one.)",
      body_name(model, state.tags[a]), body_name(model, state.tags[b]), 1000 * depth);
}

void warn_of_overlaps(const Model& model, const StateData& state, const Problem& problem,
                      std::vector<std::string>& warnings) {
  std::vector<std::pair<double, std::size_t>> gaps;
  for (std::size_t index = 0; index < problem.pairs.size(); ++index) {
    const ContactPair& pair = problem.pairs[index];
    double gap = 0;
    for (const Contact& contact : problem.contacts_of(pair)) gap = std::min(gap, contact.gap);
    // A bed that an earlier run settled has the overlaps that the solver leaves in bulk material.
    const bool grains =
        model.kinds[state.tags[pair.a].kind].copied || model.kinds[state.tags[pair.b].kind].copied;
    if (gap < -(grains ? 0.02 : 1e-3) * pair_size(model, state, pair))
      gaps.emplace_back(gap, index);
  }
  const std::size_t named = std::min<std::size_t>(gaps.size(), 5);
  std::partial_sort(gaps.begin(), gaps.begin() + static_cast<std::ptrdiff_t>(named), gaps.end());
  for (const auto& [gap, index] : std::span(gaps).first(named)) {
    const ContactPair& pair = problem.pairs[index];
    warnings.push_back(overlap_warning(model, state, pair.a, pair.b, -gap));
  }
  if (gaps.size() > named) {
    warnings.push_back(
        fmt::format("{} more pairs of bodies start overlapped, by less.", gaps.size() - named));
  }
}

}  // namespace stiction
