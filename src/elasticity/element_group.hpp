// All of a scene's elements of one kind. The host runs each batch through the SIMD loops, which add
// as they go. Any other back end writes each element's terms, then gathers them in the same order.
#pragma once

#include <cstdint>
#include <vector>

#include "elasticity/kernels.hpp"
#include "exec/buffer.hpp"
#include "linalg/gather_plan.hpp"

namespace stiction {

/// An ElementBatch's place in its group.
struct BatchPlace {
  std::uint32_t law = 0;
  std::uint32_t first_block = 0;
  std::uint32_t blocks = 0;
  std::uint32_t first_copy = 0;  ///< Each batch has its own copy of the vertices that it uses.
};

/// Batches end to end, on the host.
struct GroupLayout {
  ElementKind kind = ElementKind::solid;
  std::size_t corner_count = 0;
  std::size_t strain_count = 0;
  std::size_t blocks = 0;
  std::vector<BatchPlace> batches;
  std::vector<std::uint32_t> corners;  ///< Into the batch's copies.
  std::vector<double> values;
  std::vector<std::uint32_t> slots;  ///< As `ElementKernels::assemble` reads them.
};

/// What the elements of every group read.
struct ElementScene {
  Reads<LawView> laws;
  double span = 0;     ///< s
  Reads<Vec3> copies;  ///< Positions.
};

class ElementGroup {
 public:
  ElementGroup(Executor& executor, const GroupLayout& layout, SimdTarget target);

  [[nodiscard]] ElementKind kind() const { return kind_; }
  [[nodiscard]] std::size_t batch_count() const { return batches_.size(); }
  /// These two hold, block after block, rows of `element_lanes` entries.
  [[nodiscard]] Writes<double> values() { return values_; }
  [[nodiscard]] Writes<double> past() { return past_; }

  /// As ElementKernels' functions. No two batches add to the same sum, and the sums start at zero.
  void measure(const ElementScene& scene, bool near_past, Writes<double> strains);
  void evaluate(const ElementScene& scene, Writes<Vec3> copy_gradients,
                Writes<double> batch_energies);
  void assemble(const ElementScene& scene, Writes<Mat3> sums);

 private:
  template <class Work>
  void for_each_batch(const ElementScene& scene, const Work& work);
  template <template <class> class Kernel, class... Arguments>
  void for_each_element(const ElementScene& scene, const Arguments&... arguments);

  Executor& executor_;
  ElementKind kind_;
  ElementKernels kernels_;
  std::size_t blocks_;
  Buffer<BatchPlace> batches_{executor_};
  Buffer<std::uint32_t> corners_{executor_};
  Buffer<double> values_{executor_};
  Buffer<double> past_{executor_};
  Buffer<std::uint32_t> slots_{executor_};
  // The rest is empty on the host.
  Buffer<std::uint32_t> batch_of_block_{executor_};
  Buffer<double> energies_{executor_};
  Buffer<double> lane_energies_{executor_};
  Buffer<Vec3> gradient_terms_{executor_};
  Buffer<Mat3> hessian_terms_{executor_};
  linalg::GatherPlan gradient_plan_{executor_};
  linalg::GatherPlan hessian_plan_{executor_};
};

}  // namespace stiction
