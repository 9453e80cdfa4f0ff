// Keeps nearly incompressible solids from locking. A mesh has more tetrahedra than its vertices
// have coordinates, so it can hardly move if each must keep its own volume. Most of lambda
// therefore acts on the mean swelling of the patch of tetrahedra round each vertex, and each
// tetrahedron bears the mean tension of its patches. A uniform strain stores the same energy either
// way.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "elasticity/element_list.hpp"
#include "linalg/outer_products.hpp"

namespace stiction {

struct PatchedTetrahedron {
  std::array<std::uint32_t, 4> nodes{};
  std::array<std::uint32_t, 4> patches{};
  std::uint32_t patch_count = 0;
  MaterialModel model{};
  double share = 0;               ///< m^3: the part of its volume in each of its patches.
  std::array<Vec3, 3> gradients;  ///< Of the shape function of each corner but the first.
};

struct VolumePatch {
  MaterialModel model{};
  double volume = 0;   ///< m^3
  double lambda = 0;   ///< Pa
  double damping = 0;  ///< s
};

/// The patches of some bodies, on the host.
struct PatchLayout {
  /// Appends all of a solid's tetrahedra, in their order.
  void add(const ElasticMesh& mesh, const LawView& law, std::uint32_t first_node);

  std::vector<PatchedTetrahedron> tetrahedra;
  std::vector<VolumePatch> patches;
};

class VolumePatches {
 public:
  VolumePatches(Executor& executor, const PatchLayout& layout);

  /// As ElasticBody's.
  void begin_step(Reads<Vec3> now, Reads<Vec3> before, double span);
  /// Finds the tensions, and returns the energy. Its gradient is left to the elements.
  double press(Reads<Vec3> positions);
  /// Pa, for each tetrahedron: the slope of the energy density against its swelling.
  [[nodiscard]] Reads<double> tensions() const { return tensions_; }
  /// Finds the tensions, and returns the part of the Hessian that comes from their change.
  linalg::OuterProducts& differentiate(Reads<Vec3> positions);
  [[nodiscard]] const linalg::OuterProducts& stiffness() const { return stiffness_; }

 private:
  struct Links;
  VolumePatches(Executor& executor, const PatchLayout& layout, const Links& links);
  /// Writes each patch's swelling, and each corner's slope unless that is empty.
  void measure(Reads<Vec3> positions, Writes<double> swellings, Writes<Vec3> slopes);
  double find_tensions();

  Executor& executor_;
  double span_ = 0;
  bool damped_ = false;
  Buffer<PatchedTetrahedron> tetrahedra_{executor_};
  Buffer<VolumePatch> patches_{executor_};
  Buffer<std::uint32_t> member_starts_{executor_};
  Buffer<std::uint32_t> members_{executor_};  ///< Each patch's tetrahedra.
  Buffer<std::uint32_t> corner_starts_{executor_};
  Buffer<std::uint32_t> corners_{executor_};  ///< Those that make each entry of the stiffness.
  Buffer<double> gains_{executor_};           ///< m^3: each tetrahedron's swelling times its share.
  Buffer<Vec3> slopes_{executor_};            ///< Of that, against each corner.
  Buffer<double> swellings_{executor_};
  Buffer<double> past_{executor_};  ///< The swellings that have no viscous stress.
  Buffer<double> patch_tensions_{executor_};
  Buffer<double> weights_{executor_};  ///< The root of the energy's curvature in the summed gains.
  Buffer<double> tensions_{executor_};
  linalg::OuterProducts stiffness_;
};

/// One body's patches, for code that keeps its vertices on the host.
struct HostPatches {
  HostPatches(const ElasticMesh& mesh, const LawView& law);

  Executor executor;
  VolumePatches patches;
  Buffer<Vec3> positions{executor};
  Buffer<Vec3> before{executor};
};

}  // namespace stiction
