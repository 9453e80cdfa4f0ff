#include "solvers/conjugate_residual/soft_part.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/deformable/elastic_mesh.hpp"
#include "dynamics/deformable/soft_motion.hpp"
#include "exec/reduce.hpp"
#include "model/controls.hpp"

namespace stiction::conjugate_residual {
namespace {

// Of a node's spacing: how far the linear model of elasticity, or of a bond, may misplace it.
constexpr double bond_tolerance = 1e-5;
constexpr double elastic_tolerance = 2e-3;
// Of the kinetic energy: what that model may add in a step.
constexpr double energy_tolerance = 1e-8;

std::vector<ElasticPart> parts_of(const Model& model) {
  std::vector<ElasticPart> parts;
  for (const SoftBody& body : model.soft_bodies) {
    parts.push_back({elastic_mesh(body), &body.material, body.first_vertex});
  }
  return parts;
}

std::size_t count_nodes(const Model& model) {
  if (model.soft_bodies.empty()) return 0;
  return model.soft_bodies.back().first_vertex + model.soft_bodies.back().rest.size();
}

}  // namespace

SoftPart::SoftPart(Executor& executor, const Model& model, System& system)
    : model_(model),
      system_(system),
      elements_(executor, parts_of(model), count_nodes(model)),
      free_velocities_(count_nodes(model)),
      about_(executor),
      gradient_(executor),
      scratch_(executor),
      product_(executor) {
  for (const SoftBody& body : model.soft_bodies) {
    system.node_masses.insert(system.node_masses.end(), body.masses.begin(), body.masses.end());
    double length = 0;
    for (const auto& [a, b, c] : body.triangles) length += norm(body.rest[a] - body.rest[b]);
    spacings_.resize(system.node_count(), length / static_cast<double>(body.triangles.size()));
  }
  gradient_.resize(system.node_count());
}

/// A force and a torque are spread as they would accelerate a rigid body.
void SoftPart::apply_loads(const StateData& now, const SoftBody& body) {
  const std::span<const Vec3> positions = body.own(now.vertex_positions);
  const Twist load = applied_load(model_, now, body);
  Twist acceleration{gravity_of(model_, now), {}};
  Vec3 center;
  if (dot(load, load) > 0) {
    center = mean_by_mass(body, positions);
    acceleration += {load.linear / model_.kinds[body.kind].mass,
                     inverse_inertia(body, positions, center) * load.angular};
  }
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const std::size_t node = body.first_vertex + vertex;
    const Vec3 gain = acceleration.at(positions[vertex] - center) * model_.time_step;
    free_velocities_[node] = now.vertex_velocities[node] + gain;
    system_.velocities.view()[node] = now.vertex_velocities[node];
    system_.inverse_masses[node] = 1 / body.masses[vertex];
  }
}

void SoftPart::apply_pins(const StateData& now, const StateData& next) {
  bonds_.clear();
  bond_count_ = 0;
  for (const SoftBody& body : model_.soft_bodies) {
    for (const PinModel& pin : body.pins) {
      const std::optional<std::uint32_t> holder = pin.body ? now.index_of(*pin.body) : std::nullopt;
      if (pin.body && (!holder || model_.kinds[now.tags[*holder].kind].type == BodyType::rigid)) {
        for (const std::uint32_t vertex : pin.vertices) {
          const auto number = static_cast<std::uint32_t>(bond_count_++);
          if (!holder) continue;
          bonds_.push_back({body.first_vertex + vertex, *holder, number,
                            inverse(pin.body_start) * body.rest[vertex]});
        }
        continue;
      }
      const Pose motion = pin_motion(model_, next, pin);
      for (const std::uint32_t vertex : pin.vertices) {
        const std::size_t node = body.first_vertex + vertex;
        system_.inverse_masses[node] = 0;
        system_.velocities.view()[node] =
            (motion * body.rest[vertex] - now.vertex_positions[node]) / model_.time_step;
      }
    }
  }
}

double SoftPart::begin_step(const StateData& now, const StateData& next) {
  if (model_.soft_bodies.empty()) return 0;
  for (const SoftBody& body : model_.soft_bodies) apply_loads(now, body);
  apply_pins(now, next);
  about_.upload(now.vertex_positions);
  elements_.begin_step(about_, model_.time_step);
  start_energy_ = elements_.evaluate(about_, gradient_);
  linearise(now);
  return velocity_scale(now);
}

/// What loads do in a step, or else a hundredth of the body's own stirring.
double SoftPart::velocity_scale(const StateData& now) const {
  const double step = model_.time_step;
  double scale = 0;
  for (const SoftBody& body : model_.soft_bodies) {
    const Vec3 mean = now.velocities[*now.index_of(body.id)].linear;
    double gain = 0;
    double stirring = 0;
    for (std::size_t node = body.first_vertex; node < body.first_vertex + body.rest.size();
         ++node) {
      const Vec3& velocity = now.vertex_velocities[node];
      const Vec3 pull = gradient_.view()[node] * (step * system_.inverse_masses[node]);
      gain = std::max(gain, norm_squared(free_velocities_[node] - velocity));
      stirring += norm_squared(system_.velocities.view()[node] - mean) + norm_squared(pull);
    }
    stirring /= static_cast<double>(body.rest.size());
    scale = std::max({scale, std::sqrt(gain), 0.01 * std::sqrt(stirring),
                      1e-5 * spacings_[body.first_vertex] / step});
  }
  return scale;
}

/// Equation 4, about any positions: b = M v_free - h (gradient + K (start - about)).
void SoftPart::linearise(const StateData& now) {
  const double step = model_.time_step;
  linalg::BlockMatrix& stiffness = elements_.differentiate(about_);
  system_.stiffness = &stiffness;
  const std::size_t count = system_.node_count();
  scratch_.resize(count);
  product_.resize(count);
  for_each_index(count, [&](std::size_t node) {
    scratch_.view()[node] = now.vertex_positions[node] - about_.view()[node];
  });
  stiffness.multiply(scratch_, product_);
  for_each_index(count, [&](std::size_t node) {
    const double mass = system_.node_masses[node];
    system_.momenta[node] =
        free_velocities_[node] * mass - (gradient_.view()[node] + product_.view()[node]) * step;
    const Mat3 diagonal = stiffness.diagonal()[node] * (step * step) + Mat3::identity(mass);
    system_.inverse_diagonal[node] =
        system_.inverse_masses[node] > 0 ? to_sym3(inverse(diagonal)) : Sym3{};
  });
}

/// A stiff body that turns is stretched along its tangents, which the linear model does not see.
/// That can be too little to misplace a node, and yet store more than the step damps.
bool SoftPart::makes_energy(const StateData& now, double elastic_energy) const {
  double made = elastic_energy - start_energy_;
  double unseen = 0;
  double kinetic = 0;
  for (std::size_t node = 0; node < system_.node_count(); ++node) {
    const double mass = system_.node_masses[node];
    const Vec3& velocity = system_.velocities.view()[node];
    const Vec3 modelled =
        product_.view()[node] - system_.momenta[node] - (velocity - free_velocities_[node]) * mass;
    made -=
        dot(modelled, velocity) + mass * norm_squared(velocity - now.vertex_velocities[node]) / 2;
    unseen += dot(gradient_.view()[node] * model_.time_step - modelled, velocity);
    kinetic += mass * norm_squared(velocity) / 2;
  }
  return made > energy_tolerance * kinetic + 1e-14 * elements_.energy_scale() &&
         std::abs(unseen) > made / 2;
}

bool SoftPart::relinearise_elements(const StateData& now, const StateData& trial) {
  if (model_.soft_bodies.empty()) return false;
  const double step = model_.time_step;
  scratch_.upload(trial.vertex_positions);
  const double share = elements_.upright_fraction(about_, scratch_);
  const Writes<Vec3> about = about_;
  const Writes<Vec3> to = scratch_;
  for_each_index(about.size(), [&](std::size_t node) {
    to[node] = about[node] + (to[node] - about[node]) * share;
  });
  const double energy = elements_.evaluate(scratch_, gradient_);
  if (share == 1) {
    product_.resize(system_.slot_count());
    system_.multiply(system_.velocities, product_);
    const double miss = largest_of(about.size(), [&](std::size_t node) {
      const Vec3 gain = system_.velocities.view()[node] - free_velocities_[node];
      const Vec3 exact = gain * system_.node_masses[node] + gradient_.view()[node] * step;
      const Vec3 linear = product_.view()[node] - system_.momenta[node];
      return norm(system_.inverse_diagonal[node] * (exact - linear)) * step / spacings_[node];
    });
    if (miss <= elastic_tolerance && !makes_energy(now, energy)) return false;
  }
  about_.assign(scratch_);
  linearise(now);
  return true;
}

/// At the present velocities the node ends `miss` from its place on the body, which is at `pose`.
void SoftPart::linearise_bond(std::size_t index, const Pose& pose, const Vec3& miss) {
  const Bond& bond = bonds_[index];
  Stencil stencil;
  stencil.add_node(bond.node, 1);
  stencil.add_arm(system_.slot_of_body(bond.body), -1, pose.rotation * bond.local);
  const Vec3 bias = miss / model_.time_step - stencil.velocity(system_.velocities);
  for (int axis = 0; axis < 3; ++axis) {
    BoundedRow& row = system_.rows[first_bond_row_ + 3 * index + axis];
    row.bias = bias[axis];
    std::uint32_t at = row.first_entry;
    stencil.for_each_entry(Mat3::identity()[axis],
                           [&](const Entry& entry) { system_.entries[at++] = entry; });
  }
}

void SoftPart::add_bonds(const StateData& now) {
  first_bond_row_ = system_.rows.size();
  const bool warm = model_.solver.warm_start && now.bond_forces.size() == bond_count_;
  for (const Bond& bond : bonds_) {
    const Vec3 impulse = warm ? now.bond_forces[bond.number] * model_.time_step : Vec3{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto first = static_cast<std::uint32_t>(system_.entries.size());
      system_.rows.push_back({.first_entry = first, .entry_count = 3, .impulse = impulse[axis]});
      system_.entries.resize(first + 3);
    }
  }
}

bool SoftPart::relinearise_bonds(const StateData& now, const StateData& trial) {
  bool any = false;
  for (std::size_t index = 0; index < bonds_.size(); ++index) {
    const Bond& bond = bonds_[index];
    const Pose& pose = trial.poses[bond.body];
    const Vec3 miss = now.vertex_positions[bond.node] +
                      system_.velocities.view()[bond.node] * model_.time_step - pose * bond.local;
    any = any || norm(miss) > bond_tolerance * spacings_[bond.node];
    linearise_bond(index, pose, miss);
  }
  return any;
}

void SoftPart::place(const StateData& now, Reads<Vec3> slots, StateData& next) const {
  for_each_index(system_.node_count(), [&](std::size_t node) {
    next.vertex_positions[node] = now.vertex_positions[node] + slots[node] * model_.time_step;
  });
  for (const Bond& bond : bonds_) {
    next.vertex_positions[bond.node] = next.poses[bond.body] * bond.local;
  }
}

void SoftPart::finish_step(const StateData& now, StateData& next) {
  if (model_.soft_bodies.empty()) return;
  const double step = model_.time_step;
  system_.velocities.download(next.vertex_velocities, 0);
  // What contacts leave unbalanced at a node is its pin's doing.
  product_.resize(system_.slot_count());
  system_.multiply(system_.velocities, product_);
  scratch_.upload(system_.momenta);
  system_.add_impulses(scratch_);
  const Writes<Vec3> pulls = product_;
  for (std::size_t node = 0; node < system_.node_count(); ++node) {
    const bool held = system_.inverse_masses[node] == 0;
    pulls[node] = held ? (pulls[node] - scratch_.view()[node]) / step : Vec3{};
  }
  next.bond_forces.assign(bond_count_, {});
  for (std::size_t index = 0; index < bonds_.size(); ++index) {
    const BoundedRow* rows = &system_.rows[first_bond_row_ + 3 * index];
    next.bond_forces[bonds_[index].number] = pulls[bonds_[index].node] =
        Vec3{rows[0].impulse, rows[1].impulse, rows[2].impulse} / step;
  }
  next.pin_forces.clear();
  for (const SoftBody& body : model_.soft_bodies) {
    summarise_motion(body, next);
    Vec3& total = next.pin_forces.emplace_back();
    for (const PinModel& pin : body.pins) {
      Vec3 pull;
      for (const std::uint32_t vertex : pin.vertices) pull += pulls[body.first_vertex + vertex];
      total += pull;
      const std::optional<std::uint32_t> holder = pin.body ? now.index_of(*pin.body) : std::nullopt;
      if (holder) next.contact_forces[*holder] -= pull;
    }
  }
}

double SoftPart::energy(const StateData& state) {
  if (model_.soft_bodies.empty()) return 0;
  scratch_.upload(state.vertex_positions);
  double energy = elements_.stored_energy(scratch_);
  const Vec3 gravity = gravity_of(model_, state);
  for (std::size_t node = 0; node < system_.node_count(); ++node) {
    energy += system_.node_masses[node] * (norm_squared(state.vertex_velocities[node]) / 2 -
                                           dot(gravity, state.vertex_positions[node]));
  }
  return energy;
}

}  // namespace stiction::conjugate_residual
