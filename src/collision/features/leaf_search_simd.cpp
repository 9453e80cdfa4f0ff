// With AVX a node's eight boxes fill one register.
#include "collision/features/leaf_search.hpp"

namespace stiction::STICTION_TARGET {

void count_pairs(const CountPairs& kernel, std::size_t begin, std::size_t end) {
  const CountPairs own = kernel;  // Its writes cannot alias a copy.
  for (std::size_t leaf = begin; leaf < end; ++leaf) own(leaf);
}

}  // namespace stiction::STICTION_TARGET
