// What an implicit step of one body minimises: inertia, elasticity and contact.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "elasticity/elastic_body.hpp"
#include "solvers/quasi_newton/half_spaces.hpp"

namespace stiction::quasi_newton {

struct Iterate {
  std::vector<Vec3> x;
  std::vector<Vec3> gradient;  ///< Zero at the vertices that are held.
  double inertia = 0;          ///< J
  double elastic = 0;
  double contact = 0;

  [[nodiscard]] double energy() const { return inertia + elastic + contact; }
};

struct Objective {
  /// `pinned` has a flag for each vertex.
  Objective(ElasticMesh mesh, const Material& material, std::span<const double> vertex_masses,
            std::vector<std::uint8_t> pinned, double time_step);

  void evaluate(Iterate& at);
  /// Takes the forces at `at`, where the objective was last evaluated, as the multipliers.
  void update_multipliers(Iterate& at);
  /// Makes each friction bound that of the pressure at `x`.
  void bound_friction(std::span<const Vec3> x);
  /// m/s: the root mean square, by mass, of the velocity that a sum of squared forces over masses
  /// would give the vertices in the step.
  [[nodiscard]] double as_velocity(double squares) const {
    return span * std::sqrt(squares / total_mass);
  }
  /// Of the forces that are left over. It bounds the error if the energy is convex.
  [[nodiscard]] double imbalance(const Iterate& at) const;

  std::vector<std::uint8_t> held;
  std::vector<std::uint32_t> held_vertices;
  ElasticBody elastic;
  std::span<const double> masses;
  std::vector<double> inverse_masses;
  double total_mass = 0;
  double span = 0;           ///< s: the time step, or two thirds of it for BDF2.
  std::vector<Vec3> target;  ///< Where inertia and loads alone would take each vertex.
  std::vector<HalfSpace> contacts;
};

}  // namespace stiction::quasi_newton
