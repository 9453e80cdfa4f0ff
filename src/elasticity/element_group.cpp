#include "elasticity/element_group.hpp"

#include <algorithm>

#include "elasticity/cloth_elements.hpp"
#include "elasticity/element_terms.hpp"
#include "elasticity/simplex.hpp"
#include "exec/launch.hpp"
#include "exec/parallel.hpp"

namespace stiction {
namespace {

struct SumLane {
  Reads<BatchPlace> batches;
  Reads<double> energies;
  Writes<double> lane_energies;

  STICTION_INLINE void operator()(std::size_t index) const {
    const BatchPlace batch = batches[index / element_lanes];
    double sum = 0;
    for (std::size_t block = batch.first_block; block < batch.first_block + batch.blocks; ++block) {
      sum += energies[block * element_lanes + index % element_lanes];
    }
    lane_energies[index] = sum;
  }
};

struct SumBatch {
  Reads<double> lane_energies;
  Writes<double> batch_energies;

  STICTION_INLINE void operator()(std::size_t batch) const {
    double sum = 0;
    for (std::size_t lane = 0; lane < element_lanes; ++lane) {
      sum += lane_energies[batch * element_lanes + lane];
    }
    batch_energies[batch] = sum;
  }
};

}  // namespace

ElementGroup::ElementGroup(Executor& executor, const GroupLayout& layout, SimdTarget target)
    : executor_(executor),
      kind_(layout.kind),
      kernels_(STICTION_FOR_TARGET(target, element_kernels)(layout.kind)),
      blocks_(layout.blocks) {
  batches_.upload(layout.batches);
  corners_.upload(layout.corners);
  values_.upload(layout.values);
  past_.assign_zeros(blocks_ * element_lanes * layout.strain_count);
  slots_.upload(layout.slots);
  if (executor.on_host()) return;

  std::vector<std::uint32_t> batch_of_block;
  for (std::uint32_t batch = 0; batch < layout.batches.size(); ++batch) {
    batch_of_block.insert(batch_of_block.end(), layout.batches[batch].blocks, batch);
  }
  batch_of_block_.upload(batch_of_block);
  std::vector<std::uint32_t> sums = layout.corners;
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const std::size_t block = at / (layout.corner_count * element_lanes);
    sums[at] += layout.batches[batch_of_block[block]].first_copy;
  }
  gradient_plan_.set(sums);
  sums = layout.slots;
  for (std::uint32_t& slot : sums) slot /= 2;
  hessian_plan_.set(sums);
  energies_.resize(blocks_ * element_lanes);
  lane_energies_.resize(batch_count() * element_lanes);
  gradient_terms_.resize(corners_.size());
  hessian_terms_.resize(slots_.size());
}

/// Calls work(task, batch, rows), where rows(array) is the batch's share of an array of blocks.
template <class Work>
void ElementGroup::for_each_batch(const ElementScene& scene, const Work& work) {
  const auto run = [&](std::size_t index) {
    const BatchPlace batch = batches_.view()[index];
    const auto rows = [&](auto array) {
      return array.data() + array.size() / blocks_ * batch.first_block;
    };
    const LawView& law = scene.laws[batch.law];
    work(ElementTask{&law, law.damping / scene.span, batch.blocks, rows(corners_.view()),
                     rows(values_.view()), rows(past_.view()), &scene.copies[batch.first_copy]},
         index, rows);
  };
  // A task has enough small batches to be worth a thread.
  constexpr std::size_t least_blocks = 32;
  for_each_chunk(batch_count(), chunk_count(least_blocks * batch_count(), blocks_),
                 [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                   for (std::size_t index = begin; index < end; ++index) run(index);
                 });
}

template <template <class> class Kernel, class... Arguments>
void ElementGroup::for_each_element(const ElementScene& scene, const Arguments&... arguments) {
  const GroupView group{scene, batches_, batch_of_block_, corners_, values_, past_};
  const std::size_t count = blocks_ * element_lanes;
  if (kind_ == ElementKind::solid) {
    launch(executor_, count, Kernel<SolidElement>{group, arguments...});
  } else if (kind_ == ElementKind::membrane) {
    launch(executor_, count, Kernel<MembraneElement>{group, arguments...});
  } else if (kind_ == ElementKind::bending) {
    launch(executor_, count, Kernel<BendingElement>{group, arguments...});
  } else {
    launch(executor_, count, Kernel<SpringElement>{group, arguments...});
  }
}

void ElementGroup::measure(const ElementScene& scene, bool near_past, Writes<double> strains) {
  if (!executor_.on_host()) {
    for_each_element<StrainTerms>(scene, near_past, strains);
    return;
  }
  for_each_batch(scene, [&](const ElementTask& task, std::size_t /*batch*/, const auto& rows) {
    kernels_.measure(task, near_past, rows(strains));
  });
}

void ElementGroup::evaluate(const ElementScene& scene, Writes<Vec3> copy_gradients,
                            Writes<double> batch_energies) {
  if (executor_.on_host()) {
    for_each_batch(scene, [&](const ElementTask& task, std::size_t batch, const auto& /*rows*/) {
      batch_energies[batch] =
          kernels_.evaluate(task, &copy_gradients[batches_.view()[batch].first_copy]);
    });
    return;
  }
  for_each_element<GradientTerms>(scene, energies_.view(), gradient_terms_.view());
  gradient_plan_.add(gradient_terms_, copy_gradients);
  launch(executor_, lane_energies_.size(), SumLane{batches_, energies_, lane_energies_});
  launch(executor_, batch_count(), SumBatch{lane_energies_, batch_energies});
}

void ElementGroup::assemble(const ElementScene& scene, Writes<Mat3> sums) {
  if (executor_.on_host()) {
    for_each_batch(scene, [&](const ElementTask& task, std::size_t /*batch*/, const auto& rows) {
      kernels_.assemble(task, rows(slots_.view()), sums.data());
    });
    return;
  }
  for_each_element<HessianTerms>(scene, slots_.view(), hessian_terms_.view());
  hessian_plan_.add(hessian_terms_, sums);
}

}  // namespace stiction
