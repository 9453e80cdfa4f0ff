#include "elasticity/element_batch.hpp"

#include <algorithm>
#include <numeric>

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

ElementBatch batch_of(const ElementList& list, std::span<const std::uint32_t> elements) {
  ElementBatch batch{chunk_count(elements.size(), element_lanes),
                     {elements.begin(), elements.end()}};
  const std::size_t slots = batch.blocks * element_lanes;
  batch.corners.resize(slots * list.corner_count);
  batch.values.resize(slots * list.value_count);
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
  return batch;
}

}  // namespace

std::vector<ElementBatch> batch_elements(const ElementList& list, std::span<const Vec3> rest) {
  std::vector<std::uint32_t> order(list.size());
  std::iota(order.begin(), order.end(), 0U);
  std::vector<Vec3> places(list.size());
  for (const std::uint32_t element : order) {
    places[element] = rest[list.corners[element * list.corner_count]];
  }
  group_nearby(order, places);
  std::vector<ElementBatch> batches;
  for (std::size_t first = 0; first < order.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, order.size() - first);
    batches.push_back(batch_of(list, std::span(order).subspan(first, count)));
  }
  return batches;
}

}  // namespace stiction
