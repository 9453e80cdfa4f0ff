#include "linalg/gather_plan.hpp"

#include <algorithm>

#include "exec/launch.hpp"
#include "linalg/lists.hpp"

namespace stiction::linalg {
namespace {

template <class Value>
struct GatherTerms {
  Reads<std::uint32_t> sum_indices;
  Reads<std::uint32_t> starts;
  Reads<std::uint32_t> term_indices;
  Reads<Value> terms;
  Writes<Value> sums;

  STICTION_INLINE void operator()(std::size_t index) const {
    Value sum = sums[sum_indices[index]];
    for (std::uint32_t at = starts[index]; at < starts[index + 1]; ++at) {
      sum += terms[term_indices[at]];
    }
    sums[sum_indices[index]] = sum;
  }
};

}  // namespace

void GatherPlan::set(std::span<const std::uint32_t> sum_of_term) {
  std::uint32_t count = 0;
  for (const std::uint32_t sum : sum_of_term) {
    if (sum != nowhere) count = std::max(count, sum + 1);
  }
  const Lists<std::uint32_t> terms(count, [&](const auto& include) {
    for (std::uint32_t term = 0; term < sum_of_term.size(); ++term) {
      if (sum_of_term[term] != nowhere) include(sum_of_term[term], term);
    }
  });
  std::vector<std::uint32_t> sums;
  std::vector<std::uint32_t> starts{0};
  for (std::uint32_t sum = 0; sum < count; ++sum) {
    if (terms.starts[sum + 1] == starts.back()) continue;
    sums.push_back(sum);
    starts.push_back(terms.starts[sum + 1]);
  }
  sums_.upload(sums);
  starts_.upload(starts);
  terms_.upload(terms.items);
}

void GatherPlan::add(Reads<Vec3> terms, Writes<Vec3> sums) const {
  launch(executor_, sums_.size(), GatherTerms<Vec3>{sums_, starts_, terms_, terms, sums});
}

void GatherPlan::add(Reads<Mat3> terms, Writes<Mat3> sums) const {
  launch(executor_, sums_.size(), GatherTerms<Mat3>{sums_, starts_, terms_, terms, sums});
}

}  // namespace stiction::linalg
