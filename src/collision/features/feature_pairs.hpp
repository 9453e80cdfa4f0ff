// From pairs of carriers to the pairs of their features that may come near.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/carrier_tree.hpp"

namespace stiction {

struct ChoosePairs;

class FeaturePairs {
 public:
  explicit FeaturePairs(Executor& executor);

  /// Keeps each pair that may come within its clearance and `margin`.
  void find(const SurfaceView& surface, const CarrierTreeView& tree,
            Reads<std::array<std::uint32_t, 2>> carrier_pairs, Reads<Vec3> from, Reads<Vec3> to,
            double margin);
  void clear() { keys_.resize(0); }

  /// The key of each FeaturePair that was kept, sorted.
  [[nodiscard]] Reads<std::uint64_t> keys() const { return keys_; }

 private:
  Executor& executor_;
  void (*choose_on_host_)(const ChoosePairs& kernel, std::size_t begin, std::size_t end);
  Buffer<std::uint32_t> choices_;
  Buffer<std::uint32_t> starts_;
  Buffer<std::uint64_t> keys_;
};

}  // namespace stiction
