#include "elasticity/elastic_body.hpp"

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "elasticity/cloth_elements.hpp"
#include "exec/parallel.hpp"
#include "math/aabb.hpp"

namespace stiction {
namespace {

constexpr std::size_t batch_size = 2048;

/// Cuts the elements in two across their longest extent until each part fits a batch, so that a
/// batch uses few vertices.
void group_nearby(std::span<std::uint32_t> elements, std::span<const Vec3> places) {
  if (elements.size() <= batch_size) {
    std::sort(elements.begin(), elements.end());
    return;
  }
  Aabb box;
  for (const std::uint32_t element : elements) box.include(places[element]);
  const int axis = largest_axis(box.size());
  const std::size_t half = chunk_count(elements.size(), batch_size) / 2 * batch_size;
  std::nth_element(elements.begin(), elements.begin() + static_cast<std::ptrdiff_t>(half),
                   elements.end(), [&](std::uint32_t a, std::uint32_t b) {
                     return std::pair(places[a][axis], a) < std::pair(places[b][axis], b);
                   });
  group_nearby(elements.first(half), places);
  group_nearby(elements.subspan(half), places);
}

}  // namespace

ElasticBody::ElasticBody(const ElasticMesh& mesh, const Material& material, SimdTarget target)
    : law_(elastic_law(material)) {
  for (const ElementList& list : list_elements(mesh, law_, couplings_)) {
    std::vector<std::uint32_t> order(list.size());
    std::iota(order.begin(), order.end(), 0U);
    std::vector<Vec3> places(list.size());
    for (const std::uint32_t element : order) {
      places[element] = mesh.rest[list.corners[element * list.corner_count]];
      const double* values = &list.values[element * list.value_count];
      if (list.kind == ElementKind::spring) {
        energy_scale_ += values[0] * values[1] * values[1];
      } else if (list.kind != ElementKind::bending) {
        energy_scale_ += values[0] * (3 * law_.mu + std::abs(law_.lambda) + law_.fibre_young);
      }
    }
    group_nearby(order, places);
    for (std::size_t first = 0; first < order.size(); first += batch_size) {
      const std::size_t count = std::min(batch_size, order.size() - first);
      batches_.push_back(batch_of(list, std::span(order).subspan(first, count), target));
    }
    corner_count_ += list.corners.size();
    if (!list.compliance.empty()) factor_compliance(list);
  }
}

void ElasticBody::factor_compliance(const ElementList& hinges) {
  std::vector<linalg::Edge> edges;
  for (const auto& [a, b, value] : hinges.compliance) {
    if (a != b) edges.push_back({a, b});
  }
  compliance_ =
      linalg::Cholesky<double>({static_cast<std::uint32_t>(hinges.size()), std::move(edges)});
  for (const auto& [a, b, value] : hinges.compliance)
    compliance_.add(compliance_.slot(a, b), value);
  if (!compliance_.factorise()) {
    refuse("a cloth has triangles too narrow to bend. Remesh it, or use `model: mass_spring`.");
  }
  folds_.resize(hinges.size());
}

double ElasticBody::bend(std::span<const Vec3> positions) {
  const auto for_each_hinge = [](Batch& batch, const auto& visit) {
    for (std::size_t lane = 0, slot = 0; lane < element_lanes; ++lane) {
      for (std::size_t block = 0; block < batch.blocks && slot < batch.hinges.size(); ++block) {
        visit(batch.hinges[slot++], block * element_lanes + lane,
              &batch.values[block * BendingElement::values * element_lanes + lane]);
      }
    }
  };
  for_each_task(batches_.size(), [&](std::size_t index) {
    Batch& batch = batches_[index];
    if (batch.hinges.empty()) return;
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

ElasticBody::Batch ElasticBody::batch_of(const ElementList& list,
                                         std::span<const std::uint32_t> elements,
                                         SimdTarget target) {
  Batch batch{STICTION_FOR_TARGET(target, element_kernels)(list.kind), list.corner_count,
              chunk_count(elements.size(), element_lanes)};
  if (list.kind == ElementKind::bending) batch.hinges.assign(elements.begin(), elements.end());
  const std::size_t slots = batch.blocks * element_lanes;
  batch.corners.resize(slots * list.corner_count);
  batch.values.resize(slots * list.value_count);
  batch.past.resize(slots * list.strain_count);
  batch.strains = batch.past;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    // Neighbours share vertices, and in one block would wait on each other's sums. Spare slots
    // repeat an element, with no weight.
    const std::size_t block = slot % batch.blocks;
    const std::size_t lane = slot / batch.blocks;
    const std::size_t element = elements[std::min(slot, elements.size() - 1)];
    for (std::size_t row = 0; row < list.corner_count; ++row) {
      batch.corners[(block * list.corner_count + row) * element_lanes + lane] =
          list.corners[element * list.corner_count + row];
    }
    for (std::size_t row = slot < elements.size() ? 0 : list.weight_count; row < list.value_count;
         ++row) {
      batch.values[(block * list.value_count + row) * element_lanes + lane] =
          list.values[element * list.value_count + row];
    }
  }
  std::vector<std::uint32_t> used = batch.corners;
  std::sort(used.begin(), used.end());
  batch.vertices.assign(used.begin(), std::unique(used.begin(), used.end()));
  for (std::uint32_t& corner : batch.corners) {
    corner = static_cast<std::uint32_t>(
        std::lower_bound(batch.vertices.begin(), batch.vertices.end(), corner) -
        batch.vertices.begin());
  }
  batch.positions.resize(batch.vertices.size());
  batch.gradient.resize(batch.vertices.size());
  return batch;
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
  for_each_task(batches_.size(), [&](std::size_t index) {
    Batch& batch = batches_[index];
    if (viscosity_ == 0 && batch.hinges.empty()) return;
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
  double energy = folds_.empty() ? 0 : bend(positions);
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
