#include "elasticity/elastic_body.hpp"

#include <algorithm>
#include <utility>

#include "elasticity/cloth_elements.hpp"
#include "elasticity/simplex.hpp"
#include "exec/parallel.hpp"
#include "math/aabb.hpp"

namespace stiction {

ElasticBody::ElasticBody(const ElasticMesh& mesh, const Material& material, SimdTarget target)
    : law_(element_law(material)) {
  if (law_.patch_lambda > 0) bulk_ = std::make_unique<HostPatches>(mesh, law_);
  for (const ElementList& list : list_elements(mesh, law_, couplings_)) {
    add_energy_scale(list, law_, energy_scale_);
    for (ElementBatch& layout : batch_elements(list, mesh.rest)) {
      Batch batch{std::move(layout), STICTION_FOR_TARGET(target, element_kernels)(list.kind),
                  list.corner_count, list.kind == ElementKind::bending};
      batch.past.resize(batch.blocks * element_lanes * list.strain_count);
      batch.strains = batch.past;
      batch.positions.resize(batch.vertices.size() + 1);
      batch.gradient.resize(batch.vertices.size());
      batches_.push_back(std::move(batch));
    }
    corner_count_ += list.corners.size();
    if (list.compliance.empty()) continue;
    compliance_ = factor_compliance(list);
    folds_.resize(list.size());
  }
}

double ElasticBody::bend(std::span<const Vec3> positions) {
  const auto for_each_hinge = [](Batch& batch, const auto& visit) {
    for (std::size_t lane = 0, slot = 0; batch.bends && lane < element_lanes; ++lane) {
      for (std::size_t block = 0; block < batch.blocks && slot < batch.elements.size(); ++block) {
        visit(batch.elements[slot++], block * element_lanes + lane,
              &batch.values[block * BendingElement::values * element_lanes + lane]);
      }
    }
  };
  for_each_task(batches_.size(), [&](std::size_t index) {
    Batch& batch = batches_[index];
    if (!batch.bends) return;
    batch.kernels.measure(task_at(batch, positions), true, batch.strains.data());
    for_each_hinge(batch, [&](std::uint32_t hinge, std::size_t at, const double* values) {
      folds_[hinge] = {batch.strains[at] - values[BendingElement::at_rest * element_lanes],
                       batch.strains[at] - batch.past[at], 0};
    });
  });
  moments_ = folds_;
  compliance_.solve(moments_);
  double work = 0;
  for (Batch& batch : batches_) {
    for_each_hinge(batch, [&](std::uint32_t hinge, std::size_t /*at*/, double* values) {
      const Vec3 moment = scaled(moments_[hinge], {1, viscosity_, 0});
      values[BendingElement::moment * element_lanes] = moment.x + moment.y;
      work += dot(moment, folds_[hinge]);
    });
  }
  return work / 2;
}

void ElasticBody::pass_tensions() {
  const Reads<double> tensions = bulk_->patches.tensions();
  for_each_task(batches_.size(), [&](std::size_t index) {
    Batch& batch = batches_[index];
    for (std::size_t slot = 0; slot < batch.elements.size(); ++slot) {
      batch.values[lane_entry(batch.place_of(slot), SolidElement::values, SolidElement::tension)] =
          tensions[batch.elements[slot]];
    }
  });
}

double ElasticBody::press_patches(std::span<const Vec3> positions) {
  if (!bulk_) return 0;
  bulk_->positions.upload(positions);
  const double energy = bulk_->patches.press(bulk_->positions);
  pass_tensions();
  return energy;
}

Reads<Vec3> ElasticBody::differentiate_patches(std::span<const Vec3> positions) {
  if (!bulk_) return {};
  bulk_->positions.upload(positions);
  const Reads<Vec3> entries = bulk_->patches.differentiate(bulk_->positions).entries();
  pass_tensions();
  return entries;
}

ElementTask ElasticBody::task_at(Batch& batch, std::span<const Vec3> positions) const {
  for (std::size_t index = 0; index < batch.vertices.size(); ++index) {
    batch.positions[index] = positions[batch.vertices[index]];
  }
  return {&law_,
          viscosity_,
          batch.blocks,
          batch.corners.data(),
          batch.values.data(),
          batch.past.data(),
          batch.positions.data()};
}

void ElasticBody::begin_step(std::span<const Vec3> now, std::span<const Vec3> before, double span) {
  viscosity_ = law_.damping / span;
  if (bulk_) {
    bulk_->positions.upload(now);
    bulk_->before.upload(before);
    bulk_->patches.begin_step(bulk_->positions, bulk_->before, span);
  }
  for_each_task(batches_.size(), [&](std::size_t index) {
    Batch& batch = batches_[index];
    if (viscosity_ == 0 && !batch.bends) return;
    batch.kernels.measure(task_at(batch, now), false, batch.past.data());
    if (before.empty()) return;
    batch.kernels.measure(task_at(batch, before), true, batch.strains.data());
    for (std::size_t at = 0; at < batch.past.size(); ++at) {
      batch.past[at] += (batch.past[at] - batch.strains[at]) / 3;
    }
  });
}

double ElasticBody::stored_energy(std::span<const Vec3> positions) {
  begin_step(positions, {}, infinity);
  return evaluate(positions, {});
}

double ElasticBody::evaluate(std::span<const Vec3> positions, std::span<Vec3> gradient) {
  double energy = folds_.empty() ? press_patches(positions) : bend(positions);
  for_each_task(batches_.size(), [&](std::size_t index) {
    Batch& batch = batches_[index];
    std::fill(batch.gradient.begin(), batch.gradient.end(), Vec3{});
    batch.energy = batch.kernels.evaluate(task_at(batch, positions), batch.gradient.data());
  });
  for (const Batch& batch : batches_) {
    energy += batch.energy;
    if (gradient.empty()) continue;
    for (std::size_t index = 0; index < batch.vertices.size(); ++index) {
      gradient[batch.vertices[index]] += batch.gradient[index];
    }
  }
  return energy;
}

}  // namespace stiction
