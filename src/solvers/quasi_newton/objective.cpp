#include "solvers/quasi_newton/objective.hpp"

#include <algorithm>
#include <utility>

namespace stiction::quasi_newton {
namespace {

ElasticMesh holding(ElasticMesh mesh, std::span<const std::uint8_t> held) {
  mesh.held = held;
  return mesh;
}

}  // namespace

Objective::Objective(ElasticMesh mesh, const Material& material,
                     std::span<const double> vertex_masses, std::vector<std::uint8_t> pinned,
                     double time_step)
    : held(std::move(pinned)),
      elastic(holding(mesh, held), material),
      masses(vertex_masses),
      span(time_step),
      target(masses.size()) {
  for (std::uint32_t vertex = 0; vertex < masses.size(); ++vertex) {
    if (held[vertex] != 0) held_vertices.push_back(vertex);
    inverse_masses.push_back(1 / masses[vertex]);
    total_mass += masses[vertex];
  }
}

void Objective::evaluate(Iterate& at) {
  const double rate = 1 / (span * span);
  double work = 0;
  for (std::size_t vertex = 0; vertex < masses.size(); ++vertex) {
    const Vec3 lag = at.x[vertex] - target[vertex];
    const Vec3 force = lag * (masses[vertex] * rate);
    at.gradient[vertex] = force;
    work += dot(force, lag);
  }
  at.inertia = work / 2;
  at.elastic = elastic.evaluate(at.x, at.gradient);
  at.contact = press(contacts, at.x, at.gradient);
  for (const std::uint32_t vertex : held_vertices) at.gradient[vertex] = {};
}

void Objective::update_multipliers(Iterate& at) {
  for (HalfSpace& contact : contacts) {
    at.gradient[contact.vertex] += contact.force;
    contact.multiplier = contact.force;
    contact.bound = contact.friction * std::max(0.0, contact.pressure());
  }
  at.contact = press(contacts, at.x, at.gradient);
}

void Objective::bound_friction(std::span<const Vec3> x) {
  for (HalfSpace& contact : contacts) {
    contact.bound = contact.friction *
                    std::max(0.0, dot(contact.trial_force(x[contact.vertex]), contact.normal));
  }
}

double Objective::imbalance(const Iterate& at) const {
  double squares = 0;
  for (std::size_t vertex = 0; vertex < masses.size(); ++vertex) {
    squares += norm_squared(at.gradient[vertex]) * inverse_masses[vertex];
  }
  return as_velocity(squares);
}

}  // namespace stiction::quasi_newton
