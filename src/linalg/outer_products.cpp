#include "linalg/outer_products.hpp"

#include <algorithm>
#include <vector>

#include "exec/launch.hpp"
#include "linalg/lists.hpp"

namespace stiction::linalg {
namespace {

struct MirrorEntries {
  Reads<std::uint32_t> node_starts;
  Reads<std::uint32_t> sources;
  Reads<Vec3> entries;
  Writes<Vec3> mirrored;
  Writes<Sym3> own_diagonal;
  Writes<Mat3> diagonal;

  STICTION_INLINE void operator()(std::size_t node) const {
    Mat3 sum;
    for (std::uint32_t at = node_starts[node]; at < node_starts[node + 1]; ++at) {
      const Vec3 entry = entries[sources[at]];
      mirrored[at] = entry;
      sum += outer(entry, entry);
    }
    own_diagonal[node] = to_sym3(sum);
    diagonal[node] += sum;
  }
};

struct Project {
  static constexpr std::size_t grain = 2048;
  Reads<std::uint32_t> starts;
  Reads<std::uint32_t> nodes;
  Reads<Vec3> entries;
  Reads<Vec3> x;
  Writes<double> projections;

  STICTION_INLINE void operator()(std::size_t vector) const {
    Vec3 sums;
    for (std::uint32_t at = starts[vector]; at < starts[vector + 1]; ++at) {
      sums += scaled(entries[at], x[nodes[at]]);
    }
    projections[vector] = sums.x + sums.y + sums.z;
  }
};

struct SpreadProjections {
  static constexpr std::size_t grain = 2048;
  Reads<std::uint32_t> node_starts;
  Reads<std::uint32_t> vectors;
  Reads<Vec3> entries;
  Reads<double> projections;
  Reads<Sym3> diagonal;
  Reads<Vec3> x;
  Writes<Vec3> y;

  STICTION_INLINE void operator()(std::size_t node) const {
    if (node_starts[node] == node_starts[node + 1]) return;
    Vec3 sum;
    for (std::uint32_t at = node_starts[node]; at < node_starts[node + 1]; ++at) {
      sum += entries[at] * projections[vectors[at]];
    }
    y[node] += sum - diagonal[node] * x[node];
  }
};

}  // namespace

OuterProducts::OuterProducts(Executor& executor, std::span<const std::uint32_t> starts,
                             std::span<const std::uint32_t> nodes)
    : executor_(executor) {
  const std::size_t node_count =
      nodes.empty() ? 0 : *std::max_element(nodes.begin(), nodes.end()) + 1;
  std::vector<std::uint32_t> vector_of_entry;
  for (std::uint32_t vector = 0; vector + 1 < starts.size(); ++vector) {
    vector_of_entry.resize(starts[vector + 1], vector);
  }
  Lists<std::uint32_t> mirrors(node_count, [&](const auto& add) {
    for (std::uint32_t entry = 0; entry < nodes.size(); ++entry) add(nodes[entry], entry);
  });
  starts_.upload(starts);
  nodes_.upload(nodes);
  node_starts_.upload(mirrors.starts);
  mirror_sources_.upload(mirrors.items);
  for (std::uint32_t& item : mirrors.items) item = vector_of_entry[item];
  mirror_vectors_.upload(mirrors.items);
  entries_.resize(nodes.size());
  mirror_entries_.resize(nodes.size());
  diagonal_.resize(node_count);
  projections_.resize(starts.size() - 1);
}

void OuterProducts::add_diagonal(Writes<Mat3> diagonal) {
  launch(
      executor_, diagonal_.size(),
      MirrorEntries{node_starts_, mirror_sources_, entries_, mirror_entries_, diagonal_, diagonal});
}

void OuterProducts::add_product(Reads<Vec3> x, Writes<Vec3> y) const {
  launch(executor_, projections_.size(), Project{starts_, nodes_, entries_, x, projections_});
  launch(executor_, diagonal_.size(),
         SpreadProjections{node_starts_, mirror_vectors_, mirror_entries_, projections_, diagonal_,
                           x, y});
}

}  // namespace stiction::linalg
