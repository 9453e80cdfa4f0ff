#include "exec/parallel.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <vector>

#include "exec/crew.hpp"
#include "exec/reduce.hpp"

namespace stiction {
namespace {

TEST(Parallel, ASumHasTheSameBitsOnAnyNumberOfThreads) {
  std::vector<double> sums;
  for (const int count : {1, 2, 5}) {
    Threads(count).run([&] {
      EXPECT_EQ(thread_count(), count);
      const auto harmonic = [](std::size_t begin, std::size_t end) {
        double sum = 0;
        for (std::size_t index = begin; index < end; ++index)
          sum += 1 / static_cast<double>(index + 1);
        return sum;
      };
      sums.push_back(reduce_chunks(1000000, 0.0, harmonic, std::plus<>()));
    });
  }
  EXPECT_NEAR(sums[0], std::log(1e6) + 0.5772156649 + 0.5e-6, 1e-9);
  EXPECT_EQ(sums, std::vector<double>(3, sums[0]));
}

TEST(Parallel, AMaximumDoesNotHideANan) {
  EXPECT_TRUE(
      std::isnan(largest_of(5000, [](std::size_t index) { return index == 1500 ? NAN : 1.0; })));
}

TEST(Crew, FinishesEachLoopBeforeTheNext) {
  Threads(4).run([] {
    Crew crew;
    std::vector<int> counts(Crew::most_tasks);
    std::vector<int> expected(Crew::most_tasks);
    for (int region = 0; region < 10; ++region) {
      crew.run(4, [&] {
        for (std::size_t loop = 0; loop < 200; ++loop) {
          const std::size_t size = loop * 7 % (Crew::most_tasks + 1);
          crew.for_each(size, [&](std::size_t index) { ++counts[index]; });
          for (std::size_t index = 0; index < size; ++index) ++expected[index];
          ASSERT_EQ(counts, expected);
        }
      });
    }
  });
}

}  // namespace
}  // namespace stiction
