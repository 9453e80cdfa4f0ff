#include "dynamics/islands.hpp"

#include <algorithm>
#include <limits>

#include "exec/buckets.hpp"
#include "exec/memory.hpp"

namespace stiction {
namespace {

constexpr std::uint32_t alone = std::numeric_limits<std::uint32_t>::max();

}  // namespace

template <class IslandOf>
void IslandFinder::Members::sort(std::size_t count, std::size_t island_count,
                                 const IslandOf& island_of) {
  resize_with_room(indices, count);
  if (count == 0) return;
  sort_into_buckets(
      count, island_count + 1, starts,
      [&](std::size_t index) { return std::min<std::size_t>(island_of(index), island_count); },
      [&](std::size_t index, std::uint32_t position) {
        indices[position] = static_cast<std::uint32_t>(index);
      });
}

std::span<const std::uint32_t> IslandFinder::Members::of(std::size_t island) const {
  if (indices.empty()) return {};
  return {indices.data() + starts[island], indices.data() + starts[island + 1]};
}

std::uint32_t IslandFinder::root(std::uint32_t body) {
  if (parents_[body] == alone) parents_[body] = body;
  while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
  return body;
}

void IslandFinder::join(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t root_a = root(moving_[a] != 0 ? a : b);
  const std::uint32_t root_b = root(moving_[b] != 0 ? b : a);
  parents_[std::max(root_a, root_b)] = std::min(root_a, root_b);
}

std::span<const Island> IslandFinder::find(const Problem& problem) {
  const std::size_t body_count = problem.bodies.size();
  parents_.assign(body_count, alone);
  resize_with_room(moving_, body_count);
  for (std::size_t body = 0; body < body_count; ++body)
    moving_[body] = problem.bodies[body].moves() ? 1 : 0;
  for (const ContactPair& pair : problem.pairs) join(pair.a, pair.b);
  for (const RowBlock& block : problem.blocks) join(block.a, block.b);
  const auto mover = [&](std::uint32_t block) {
    const RowBlock& ends = problem.blocks[block];
    return problem.bodies[ends.a].moves() ? ends.a : ends.b;
  };
  for (const RowCoupling& coupling : problem.couplings) {
    for (std::uint32_t term = 1; term < coupling.count; ++term)
      join(mover(coupling.first), mover(coupling.first + term));
  }

  // A parent comes before its children, so it has its label by the time they ask for it.
  std::uint32_t count = 0;
  resize_with_room(labels_, body_count);
  for (std::uint32_t body = 0; body < body_count; ++body) {
    const std::uint32_t parent = parents_[body];
    labels_[body] = parent == alone ? alone : parent == body ? count++ : labels_[parent];
  }
  const auto label = [&](const auto& link) { return std::min(labels_[link.a], labels_[link.b]); };
  bodies_.sort(body_count, count, [&](std::size_t body) { return labels_[body]; });
  pairs_.sort(problem.pairs.size(), count,
              [&](std::size_t pair) { return label(problem.pairs[pair]); });
  blocks_.sort(problem.blocks.size(), count,
               [&](std::size_t block) { return label(problem.blocks[block]); });

  couplings_.sort(problem.couplings.size(), count, [&](std::size_t coupling) {
    return label(problem.blocks[problem.couplings[coupling].first]);
  });

  resize_with_room(islands_, count);
  for (std::size_t island = 0; island < count; ++island) {
    islands_[island] = {bodies_.of(island), pairs_.of(island), blocks_.of(island),
                        couplings_.of(island)};
  }
  return islands_;
}

}  // namespace stiction
