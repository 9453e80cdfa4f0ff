// The soft bodies' share of a System: their nodes, their elasticity and the pins that hold them.
#pragma once

#include <cstdint>
#include <vector>

#include "elasticity/element_set.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "solvers/conjugate_residual/system.hpp"

namespace stiction::conjugate_residual {

class SoftPart {
 public:
  /// Sets the system's node masses.
  SoftPart(Executor& executor, const Model& model, System& system);

  /// Fills the nodes' slots. `next` has the step's end time, and its kinematic bodies are there.
  /// Returns the change of velocity in m/s that errors are measured against.
  double begin_step(const StateData& now, const StateData& next);
  /// Appends three rows for each node that is pinned to a rigid body.
  void add_bonds(const StateData& now);

  /// Moves the nodes at the slots' velocities. The rigid bodies of `next` must be in place.
  void place(const StateData& now, Reads<Vec3> slots, StateData& next) const;
  /// Each tells whether the linear model was too far from `trial`, and so was made anew.
  bool relinearise_bonds(const StateData& now, const StateData& trial);
  bool relinearise_elements(const StateData& now, const StateData& trial);
  /// See ElementSet.
  [[nodiscard]] double upright_fraction(Reads<Vec3> from, Reads<Vec3> to) {
    return elements_.upright_fraction(from, to);
  }

  /// Writes the velocities, the pins' forces and each body's motion as a whole.
  void finish_step(const StateData& now, StateData& next);
  /// J: kinetic, gravitational and elastic.
  [[nodiscard]] double energy(const StateData& state);

 private:
  /// A node that is pinned to a rigid body.
  struct Bond {
    std::uint32_t node = 0;
    std::uint32_t body = 0;    ///< An index into the state.
    std::uint32_t number = 0;  ///< Into StateData::bond_forces.
    Vec3 local;                ///< In the body's frame.
  };

  void apply_loads(const StateData& now, const SoftBody& body);
  void apply_pins(const StateData& now, const StateData& next);
  /// About `about_`, where `gradient_` holds.
  void linearise(const StateData& now);
  [[nodiscard]] double velocity_scale(const StateData& now) const;
  /// At the trial, where `gradient_` and `product_` hold.
  [[nodiscard]] bool makes_energy(const StateData& now, double elastic_energy) const;
  void linearise_bond(std::size_t index, const Pose& pose, const Vec3& miss);

  const Model& model_;
  System& system_;
  ElementSet elements_;
  std::vector<double> spacings_;  ///< m: for each node, about the length of its edges.
  std::vector<Vec3> free_velocities_;
  double start_energy_ = 0;  ///< J: elastic, at the start of the step.
  std::vector<Bond> bonds_;
  std::size_t bond_count_ = 0;  ///< Including those whose body a sink has taken.
  std::size_t first_bond_row_ = 0;
  Buffer<Vec3> about_;
  Buffer<Vec3> gradient_;
  Buffer<Vec3> scratch_;
  Buffer<Vec3> product_;
};

}  // namespace stiction::conjugate_residual
