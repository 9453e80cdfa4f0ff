// The elastic and viscous energy of one solid or cloth, as a function of its vertices.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "elasticity/element_batch.hpp"
#include "elasticity/volume_patches.hpp"
#include "linalg/cholesky.hpp"

namespace stiction {

class ElasticBody {
 public:
  ElasticBody(const ElasticMesh& mesh, const Material& material,
              SimdTarget target = chosen_simd_target());

  /// Comes before the calls below. Damping resists the change of shape from `now` over `span`
  /// seconds; if `before` is not empty, from the shape that BDF2 extrapolates from both.
  void begin_step(std::span<const Vec3> now, std::span<const Vec3> before, double span);
  /// J, with no damping. Takes the place of `begin_step`.
  [[nodiscard]] double stored_energy(std::span<const Vec3> positions);

  /// Returns the energy, and adds its gradient.
  double evaluate(std::span<const Vec3> positions, std::span<Vec3> gradient);

  /// Calls visit(a, b) for the vertices of each pair of each element's corners, and of each volume
  /// patch's nodes.
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (const Batch& batch : batches_) {
      for (std::size_t block = 0; block < batch.blocks; ++block) {
        visit_pairs(batch, block, [&](const Pair& pair) { visit(pair.a, pair.b); });
      }
    }
    visit_patch_pairs([&](std::uint32_t a, std::uint32_t b, std::size_t /*first*/,
                          std::size_t /*second*/) { visit(a, b); });
  }

  /// Calls visit(a, b, block) in the same order. The Hessian has the sum of those blocks at (a, b)
  /// and their transposes at (b, a). With `project`, no element's has a negative eigenvalue.
  /// The blocks of a shell's bending are approximate, since its true Hessian is dense.
  template <class Visit>
  void for_each_hessian_block(std::span<const Vec3> positions, bool project, const Visit& visit) {
    std::array<double, 9 * corner_pair(4, 0) * element_lanes> rows{};
    const Reads<Vec3> bulk = differentiate_patches(positions);
    for (Batch& batch : batches_) {
      const ElementTask task = task_at(batch, positions);
      for (std::size_t block = 0; block < batch.blocks; ++block) {
        batch.kernels.differentiate(task, block, project, rows.data());
        visit_pairs(batch, block, [&](const Pair& pair) {
          const LaneRows<double> entries{&rows[9 * pair.index * element_lanes + pair.lane]};
          const Mat3 columns{entries.vector(0), entries.vector(3), entries.vector(6)};
          visit(pair.a, pair.b,
                pair.repeated ? transposed(columns) + columns : transposed(columns));
        });
      }
    }
    visit_patch_pairs([&](std::uint32_t a, std::uint32_t b, std::size_t first, std::size_t second) {
      visit(a, b, outer(bulk[first], bulk[second]));
    });
  }

  [[nodiscard]] const ElasticLaw& law() const { return law_; }
  [[nodiscard]] const std::vector<Coupling>& couplings() const { return couplings_; }
  /// J: the size of the terms that cancel in the energy at rest, which sets its rounding error.
  [[nodiscard]] double energy_scale() const { return energy_scale_; }
  [[nodiscard]] std::size_t corner_count() const { return corner_count_; }

 private:
  /// With a copy of the vertices that its elements use.
  struct Batch : ElementBatch {
    ElementKernels kernels{};
    std::size_t corner_count = 0;
    bool bends = false;
    std::vector<double> past;
    std::vector<Vec3> positions;
    std::vector<Vec3> gradient;
    double energy = 0;
    std::vector<double> strains;
  };
  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
    std::size_t index;
    std::size_t lane;
    bool repeated;  ///< Two corners are one vertex.
  };

  template <class Visit>
  static void visit_pairs(const Batch& batch, std::size_t block, const Visit& visit) {
    const std::uint32_t* corners = &batch.corners[block * batch.corner_count * element_lanes];
    for (std::size_t lane = 0; lane < element_lanes; ++lane) {
      for (std::size_t a = 0; a < batch.corner_count; ++a) {
        const std::uint32_t first = batch.vertices[corners[a * element_lanes + lane]];
        for (std::size_t b = 0; b <= a; ++b) {
          const std::uint32_t second = batch.vertices[corners[b * element_lanes + lane]];
          visit(Pair{first, second, corner_pair(a, b), lane, a != b && first == second});
        }
      }
    }
  }

  /// Calls visit(a, b, first, second) with two nodes of a patch, and their entries of its
  /// stiffness.
  template <class Visit>
  void visit_patch_pairs(const Visit& visit) const {
    if (!bulk_) return;
    const Reads<std::uint32_t> starts = bulk_->patches.stiffness().starts();
    const Reads<std::uint32_t> nodes = bulk_->patches.stiffness().nodes();
    for (std::size_t patch = 0; patch + 1 < starts.size(); ++patch) {
      for (std::size_t a = starts[patch]; a < starts[patch + 1]; ++a) {
        for (std::size_t b = starts[patch]; b <= a; ++b) visit(nodes[a], nodes[b], a, b);
      }
    }
  }

  /// Each gives the tetrahedra their tensions. This returns the patches' energy.
  double press_patches(std::span<const Vec3> positions);
  /// This returns the entries of their stiffness.
  Reads<Vec3> differentiate_patches(std::span<const Vec3> positions);
  void pass_tensions();

  ElementTask task_at(Batch& batch, std::span<const Vec3> positions) const;

  /// Gives each hinge its moment, and returns the energy of bending.
  double bend(std::span<const Vec3> positions);

  ElasticLaw law_;
  std::unique_ptr<HostPatches> bulk_;
  linalg::Cholesky<double> compliance_;
  std::vector<Vec3> folds_;  ///< Each hinge's, from rest as x and from the start of the step as y.
  std::vector<Vec3> moments_;
  std::vector<Batch> batches_;
  std::vector<Coupling> couplings_;
  double viscosity_ = 0;
  double energy_scale_ = 0;
  std::size_t corner_count_ = 0;
};

}  // namespace stiction
