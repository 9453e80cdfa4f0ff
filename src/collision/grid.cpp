#include "collision/grid.hpp"

#include <algorithm>
#include <bit>

#include "exec/buckets.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"
#include "exec/reduce.hpp"

namespace stiction {
namespace {

/// Wraps like the cell numbers do, however far a sphere has flown.
std::uint32_t cell_coordinate(double cells) {
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(std::min(cells, 0x1p52)));
}

}  // namespace

void Grid::build(std::span<const Proxy> proxies, std::span<const std::uint32_t> members,
                 double cell_size) {
  resize_with_room(entries_, members.size());
  resize_with_room(cells_, members.size());
  if (members.empty()) return;
  const Aabb bounds = reduce_chunks(
      members.size(), Aabb{},
      [&](std::size_t begin, std::size_t end) {
        Aabb box;
        for (std::size_t index = begin; index < end; ++index)
          box.include(proxies[members[index]].box);
        return box;
      },
      [](Aabb box, const Aabb& other) {
        box.include(other);
        return box;
      });

  // Odd strides spread rows over the whole table when the numbers wrap.
  const double per_length = 1 / cell_size;
  const std::uint32_t row = (cell_coordinate(bounds.size().x * per_length) + 2) | 1U;
  const std::uint32_t layer = row * ((cell_coordinate(bounds.size().y * per_length) + 2) | 1U);
  row_offsets_ = {row, layer - row, layer, layer + row};
  mask_ = static_cast<std::uint32_t>(std::bit_ceil(2 * members.size() + 4)) - 1;

  for_each_index(members.size(), [&](std::size_t index) {
    const Vec3 cells = (proxies[members[index]].box.center() - bounds.low) * per_length;
    const std::uint32_t cell = cell_coordinate(cells.x) + row * cell_coordinate(cells.y) +
                               layer * cell_coordinate(cells.z);
    cells_[index] = cell & mask_;
  });
  sort_into_buckets(
      members.size(), std::size_t{mask_} + 1, cell_starts_,
      [&](std::size_t index) { return cells_[index]; },
      [&](std::size_t index, std::uint32_t position) {
        entries_[position] = {{}, 0, members[index], cells_[index]};
      });
  for_each_index(entries_.size(), [&](std::size_t position) {
    Entry& entry = entries_[position];
    entry.middle = proxies[entry.body].box.center();
    entry.swept_radius = swept_diameter(proxies[entry.body]) / 2;
  });
}

void Grid::find_pairs(std::span<const Proxy> proxies, std::size_t position, bool all,
                      std::vector<BodyPair>& pairs) const {
  const Entry& entry = entries_[position];
  const auto search_through = [&](std::size_t begin, std::uint32_t first_cell,
                                  std::uint32_t last_cell) {
    if (last_cell < first_cell) {
      search(proxies, entry, begin, entries_.size(), pairs);
      begin = 0;
    }
    search(proxies, entry, begin, cell_starts_[last_cell + 1], pairs);
  };
  const auto search_row = [&](std::uint32_t middle_cell) {
    const std::uint32_t first_cell = (middle_cell - 1) & mask_;
    search_through(cell_starts_[first_cell], first_cell, (first_cell + 2) & mask_);
  };
  for (const std::uint32_t offset : row_offsets_) {
    search_row(entry.cell + offset);
    if (all) search_row(entry.cell - offset);
  }
  if (all) {
    search_row(entry.cell);
  } else {
    search_through(position + 1, entry.cell, (entry.cell + 1) & mask_);
  }
}

void Grid::search(std::span<const Proxy> proxies, const Entry& entry, std::size_t begin,
                  std::size_t end, std::vector<BodyPair>& pairs) const {
  // About one entry in four is near, which no branch predictor can guess, so they are listed first.
  constexpr std::size_t batch = 32;
  for (; begin < end; begin += batch) {
    std::array<const Entry*, batch> near;
    std::size_t count = 0;
    for (const Entry& other : std::span(entries_).subspan(begin, std::min(batch, end - begin))) {
      const double reach = entry.swept_radius + other.swept_radius;
      near[count] = &other;
      count += norm_squared(entry.middle - other.middle) <= reach * reach ? 1 : 0;
    }
    for (const Entry* other : std::span(near).first(count)) {
      // Spheres that travel together cannot meet, however fast they go.
      const Proxy& a = proxies[entry.body];
      const Proxy& b = proxies[other->body];
      const double reach = a.radius + b.radius + norm(a.travel - b.travel) / 2;
      if (norm_squared(entry.middle - other->middle) <= reach * reach && (a.moves || b.moves) &&
          &a != &b) {
        pairs.push_back(BodyPair::ordered(entry.body, other->body));
      }
    }
  }
}

}  // namespace stiction
