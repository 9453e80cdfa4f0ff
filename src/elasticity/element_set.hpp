// The elastic and viscous energy of all of a scene's bodies, on any back end and with the same
// bits on each. Arrays of nodes may be longer than `node_count`; the rest is not touched.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "elasticity/element_layout.hpp"
#include "linalg/block_matrix.hpp"

namespace stiction {

class ElementSet {
 public:
  /// There may be no parts, and nodes that belong to none.
  ElementSet(Executor& executor, std::span<const ElasticPart> parts, std::size_t node_count,
             SimdTarget target = chosen_simd_target());

  /// Comes before `evaluate` and `differentiate`. Damping resists the change of shape from
  /// `positions` over `span` seconds.
  void begin_step(Reads<Vec3> positions, double span);
  /// J, with no damping. Takes the place of `begin_step`.
  [[nodiscard]] double stored_energy(Reads<Vec3> positions);

  /// Returns the energy in J, and writes its gradient in N unless that is empty.
  double evaluate(Reads<Vec3> positions, Writes<Vec3> gradient);
  /// Overwrites its matrix with the projected Hessian, in N/m.
  linalg::BlockMatrix& differentiate(Reads<Vec3> positions);

  /// J: the size of the terms that cancel in the energy at rest, which sets its rounding error.
  [[nodiscard]] double energy_scale() const { return energy_scale_; }

  /// The share of the straight path over which no element of a model with ln J loses more than
  /// nine tenths of its volume; exactly 1 if none does. Those already inverted do not count.
  [[nodiscard]] double upright_fraction(Reads<Vec3> from, Reads<Vec3> to);

 private:
  void upload_laws(std::span<const ElasticLaw> laws);
  /// Fills the batches' copies of the nodes.
  ElementScene scene_at(Reads<Vec3> positions);
  /// Gives the tetrahedra the tensions that their patches last found.
  void pass_tensions();

  Executor& executor_;
  double energy_scale_ = 0;
  bool damped_ = false;
  double span_ = 0;
  Buffer<SplinePiece> splines_{executor_};
  Buffer<LawView> laws_{executor_};
  std::deque<ElementGroup> groups_;
  std::optional<ShellMoments> moments_;
  std::optional<VolumePatches> patches_;
  Buffer<std::uint32_t> patched_{executor_};
  Buffer<double> folds_{executor_};
  Buffer<std::uint32_t> node_of_copy_{executor_};
  Buffer<Vec3> copy_positions_{executor_};
  Buffer<Vec3> copy_gradients_{executor_};
  linalg::GatherPlan copies_to_nodes_{executor_};
  Buffer<double> energies_{executor_};  ///< Of bending, then of each batch.
  Buffer<std::array<std::uint32_t, 4>> guarded_{executor_};
  linalg::BlockMatrix hessian_;
  std::size_t first_spare_ = 0;
  linalg::GatherPlan spares_to_blocks_{executor_};
};

}  // namespace stiction
