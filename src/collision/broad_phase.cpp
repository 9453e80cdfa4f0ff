#include "collision/broad_phase.hpp"

#include <algorithm>
#include <functional>

#include "exec/buckets.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"
#include "exec/reduce.hpp"

namespace stiction {

std::span<const BodyPair> BroadPhase::find(std::span<const Proxy> proxies,
                                           std::span<const std::uint8_t> wanted,
                                           std::span<const std::uint32_t> originals) {
  const double cell_size = assign_homes(proxies);
  grid_.build(proxies, in_grid_, cell_size);
  tree_.update(proxies, in_tree_);

  constexpr std::size_t chunk_size = BoxIndex::chunk_size;
  found_.prepare(chunk_count(proxies.size(), chunk_size));
  for_each_chunk(
      proxies.size(), chunk_size, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
        std::vector<BodyPair>& pairs = found_[chunk];
        pairs.clear();
        tree_.find_pairs(chunk, pairs);
        for (std::size_t index = begin; index < end; ++index) {
          if (index < grid_.size() && (wanted.empty() || wanted[grid_.body(index)] == 1)) {
            grid_.find_pairs(proxies, index, !wanted.empty(), pairs);
          }
          find_outside_grid(proxies, static_cast<std::uint32_t>(index), pairs);
        }
        if (wanted.empty()) return;
        std::erase_if(pairs,
                      [&](const BodyPair& pair) { return (wanted[pair.a] | wanted[pair.b]) == 0; });
      });
  if (!originals.empty()) name_originals(proxies.size() - originals.size(), originals);
  sort_pairs(proxies.size());
  return pairs_;
}

double BroadPhase::assign_homes(std::span<const Proxy> proxies) {
  // Cells fit the largest sphere that is not far above the mean.
  const Vec3 sums = reduce_chunks(
      proxies.size(), Vec3{},
      [&](std::size_t begin, std::size_t end) {
        Vec3 sum;
        for (const Proxy& proxy : proxies.subspan(begin, end - begin)) {
          if (proxy.radius > 0) sum += {swept_diameter(proxy), 1, 0};
        }
        return sum;
      },
      std::plus<>());
  const double largest_diameter = 1.3 * sums.x / std::max(1.0, sums.y);

  resize_with_room(homes_, proxies.size());
  const double cell_size = largest_of(proxies.size(), [&](std::size_t index) {
    const Proxy& proxy = proxies[index];
    const double diameter = proxy.radius > 0 ? swept_diameter(proxy) : infinity;
    homes_[index] = diameter <= largest_diameter  ? Home::grid
                    : is_finite(proxy.box.size()) ? Home::tree
                                                  : Home::unbounded;
    return homes_[index] == Home::grid ? diameter : 0;
  });

  in_grid_.clear();
  in_tree_.clear();
  unbounded_.clear();
  for (std::uint32_t index = 0; index < proxies.size(); ++index) {
    if (homes_[index] == Home::grid) {
      in_grid_.push_back(index);
    } else if (homes_[index] == Home::tree) {
      in_tree_.push_back(index);
    } else {
      unbounded_.push_back(index);
    }
  }
  return cell_size;
}

void BroadPhase::find_outside_grid(std::span<const Proxy> proxies, std::uint32_t body,
                                   std::vector<BodyPair>& pairs) const {
  const Proxy& proxy = proxies[body];
  if (homes_[body] == Home::grid) tree_.find_pairs_of(body, proxy, pairs);
  if (!proxy.moves) return;
  for (const std::uint32_t other : unbounded_) {
    if (proxies[other].box.overlaps(proxy.box)) pairs.push_back(BodyPair::ordered(body, other));
  }
}

void BroadPhase::name_originals(std::size_t first_image, std::span<const std::uint32_t> originals) {
  const auto original = [&](std::uint32_t proxy) {
    return proxy < first_image ? proxy : originals[proxy - first_image];
  };
  for_each_task(found_.size(), [&](std::size_t chunk) {
    for (BodyPair& pair : found_[chunk])
      pair = BodyPair::ordered(original(pair.a), original(pair.b));
    std::erase_if(found_[chunk], [](const BodyPair& pair) { return pair.a == pair.b; });
  });
}

void BroadPhase::sort_pairs(std::size_t body_count) {
  unsorted_.clear();
  for (std::size_t chunk = 0; chunk < found_.size(); ++chunk) {
    unsorted_.insert(unsorted_.end(), found_[chunk].begin(), found_[chunk].end());
  }
  resize_with_room(pairs_, unsorted_.size());
  sort_into_buckets(
      unsorted_.size(), body_count, starts_, [&](std::size_t index) { return unsorted_[index].a; },
      [&](std::size_t index, std::uint32_t position) { pairs_[position] = unsorted_[index]; });
  for_each_index(body_count, [&](std::size_t body) {
    std::sort(pairs_.begin() + starts_[body], pairs_.begin() + starts_[body + 1]);
  });
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
}

}  // namespace stiction
