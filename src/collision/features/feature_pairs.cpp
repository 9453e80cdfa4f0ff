#include "collision/features/feature_pairs.hpp"

#include "collision/features/choose_pairs.hpp"
#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

struct ListKeys {
  static constexpr std::size_t grain = 8192;
  Reads<Carrier> carriers;
  Reads<std::array<std::uint32_t, 2>> carrier_pairs;
  Reads<std::uint32_t> choices;
  Reads<std::uint32_t> starts;
  Writes<std::uint64_t> keys;

  STICTION_INLINE void operator()(std::size_t index) const {
    const std::array<std::uint32_t, 2>& pair = carrier_pairs[index];
    std::uint32_t at = starts[index];
    for (std::uint32_t bits = choices[index]; bits != 0; bits &= bits - 1) {
      keys[at++] =
          feature_bits::pair_at(carriers[pair[0]], carriers[pair[1]], lowest_bit(bits)).key;
    }
  }
};

}  // namespace

FeaturePairs::FeaturePairs(Executor& executor)
    : executor_(executor),
      choose_on_host_(STICTION_FOR_TARGET(chosen_simd_target(), choose_pairs)),
      choices_(executor),
      starts_(executor),
      keys_(executor) {}

void FeaturePairs::find(const SurfaceView& surface, const CarrierTreeView& tree,
                        Reads<std::array<std::uint32_t, 2>> carrier_pairs, Reads<Vec3> from,
                        Reads<Vec3> to, double margin) {
  choices_.resize(carrier_pairs.size());
  starts_.resize(carrier_pairs.size());
  launch(executor_, carrier_pairs.size(),
         ChoosePairs{surface, tree, carrier_pairs, from, to, margin, choices_, starts_},
         choose_on_host_);
  keys_.resize(exclusive_scan(executor_, starts_));
  if (keys_.empty()) return;
  launch(executor_, carrier_pairs.size(),
         ListKeys{tree.carriers, carrier_pairs, choices_, starts_, keys_});
  sort_by_key(executor_, keys_, {});
}

}  // namespace stiction
