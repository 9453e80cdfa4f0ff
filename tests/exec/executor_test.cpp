#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <numeric>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/random.hpp"
#include "exec/algorithms.hpp"
#include "exec/backends.hpp"
#include "exec/cuda/faults.hpp"
#include "exec/parallel.hpp"
#include "exec/sample_kernels.hpp"

namespace stiction {
namespace {

using Kernels = OnBackend;
STICTION_ON_EVERY_BACKEND(Kernels);

/// Either side of each boundary of the reduction's tree, and of the sorts' methods.
constexpr std::array<std::size_t, 12> awkward_sizes{0,   1,   2,   15,   16,   17,
                                                    191, 256, 257, 4096, 4097, 70001};

template <class T>
std::vector<T> contents(const Buffer<T>& buffer) {
  std::vector<T> values;
  buffer.download(values);
  return values;
}

double sum_by_sixteens(std::vector<double> values) {
  while (values.size() > 1) {
    std::vector<double> sums((values.size() + 15) / 16, 0.0);
    for (std::size_t index = 0; index < values.size(); ++index) sums[index / 16] += values[index];
    values = sums;
  }
  return values.empty() ? 0 : values[0];
}

template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST_P(Kernels, RoundAsTheHostDoes) {
  Buffer<double> values(executor());
  values.assign_zeros(1001);
  samples::fill_with_roots(executor(), 1000, values);
  std::vector<double> expected(1001, 0.0);
  for (int index = 0; index < 1000; ++index)
    expected[index] = std::sqrt(index) * (1.0 / 3) + index / 7.0;
  EXPECT_EQ(contents(values), expected);
}

TEST_P(Kernels, SumInOneOrder) {
  Buffer<double> buffer(executor());
  Buffer<double> result(executor());
  result.resize(1);
  for (const std::size_t size : awkward_sizes) {
    Random random(size);
    std::vector<double> values(size);
    for (double& value : values) value = random.uniform(-1, 1) * std::exp(random.uniform(0, 9));
    buffer.upload(values);
    const double expected = sum_by_sixteens(values);
    Threads(3).run([&] { EXPECT_EQ(samples::sum_of(executor(), buffer), expected) << size; });
    const std::size_t downloads = executor().traffic().downloads;
    samples::sum_into(executor(), buffer, result);
    EXPECT_EQ(executor().traffic().downloads, downloads);
    EXPECT_EQ(result.download(0), expected) << size;
  }
}

TEST_P(Kernels, KeepANanInAnExtreme) {
  std::vector<double> values(600);
  std::iota(values.begin(), values.end(), -100);
  Buffer<double> buffer(executor());
  buffer.upload(values);
  EXPECT_EQ(samples::worst_of(executor(), buffer), 499);
  EXPECT_EQ(samples::least_of(executor(), buffer), -100);
  values[300] = std::nan("");
  buffer.upload(values);
  EXPECT_TRUE(std::isnan(samples::worst_of(executor(), buffer)));
  EXPECT_TRUE(std::isnan(samples::least_of(executor(), buffer)));
}

TEST_P(Kernels, AppendThroughAtomics) {
  Buffer<std::uint32_t> length(executor());
  Buffer<std::uint64_t> list(executor());
  Buffer<std::uint64_t> least(executor());
  length.assign_zeros(1);
  list.resize(1000);
  least.upload(std::vector<std::uint64_t>{5000});
  samples::list_multiples(executor(), 3000, length, list, least);
  sort_by_key(executor(), list, {});
  EXPECT_EQ(length.download(0), 1000U);
  EXPECT_EQ(least.download(0), 12U);
  const std::vector<std::uint64_t> found = contents(list);
  for (std::size_t index = 0; index < 1000; ++index) ASSERT_EQ(found[index], 3 * index);
}

TEST_P(Kernels, Scan) {
  Buffer<std::uint32_t> buffer(executor());
  for (const std::size_t size : awkward_sizes) {
    std::vector<std::uint32_t> values(size);
    for (std::size_t index = 0; index < size; ++index) values[index] = mix_bits(index) % 9;
    buffer.upload(values);
    Threads(3).run([&] {
      EXPECT_EQ(exclusive_scan(executor(), buffer), std::reduce(values.begin(), values.end()));
    });
    std::vector<std::uint32_t> expected(size);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0U);
    EXPECT_EQ(contents(buffer), expected) << size;
  }
}

TEST_P(Kernels, SortStablyByTheLowBits) {
  Buffer<std::uint64_t> key_buffer(executor());
  Buffer<std::uint32_t> value_buffer(executor());
  for (const std::size_t size : awkward_sizes) {
    for (const int bits : {5, 37, 64}) {
      std::vector<std::uint64_t> keys(size);
      for (std::size_t index = 0; index < size; ++index) keys[index] = mix_bits(index) & ~0xff00ULL;
      std::vector<std::uint32_t> order(size);
      std::iota(order.begin(), order.end(), 0U);
      key_buffer.upload(keys);
      value_buffer.upload(order);
      Threads(3).run([&] { sort_by_key(executor(), key_buffer, value_buffer, bits); });

      std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
        return keys[a] << (64 - bits) < keys[b] << (64 - bits);
      });
      ASSERT_EQ(contents(value_buffer), order) << size << " keys, " << bits << " bits";
      const std::vector<std::uint64_t> sorted = contents(key_buffer);
      for (std::size_t index = 0; index < size; ++index)
        ASSERT_EQ(sorted[index], keys[order[index]]);
    }
  }
}

TEST_P(Kernels, BuffersKeepTheirEntriesAsTheyGrow) {
  Buffer<int> buffer(executor());
  buffer.upload(std::vector{1, 2, 3});
  buffer.resize(100000);
  buffer.resize(3);
  EXPECT_EQ(contents(buffer), (std::vector{1, 2, 3}));
}

TEST_P(Kernels, RunningOutOfMemoryIsAnErrorThatLosesNothing) {
  Buffer<double> buffer(executor());
  buffer.upload(std::vector{1.0, 2.0});
  EXPECT_NE(error_of([&] { buffer.resize(std::size_t{1} << 45U); }).find("MiB"), std::string::npos);
  EXPECT_EQ(samples::sum_of(executor(), buffer), 3);
}

TEST(Strict, CatchesACountWithoutAtomics) {
  Executor executor(Backend::strict);
  Buffer<double> values(executor);
  values.assign_zeros(1);
  const std::string error = error_of([&] { samples::count_without_atomics(executor, 2, values); });
  EXPECT_NE(error.find("CarelessCount race"), std::string::npos) << error;
}

TEST(Strict, CatchesARaceBetweenAnyOnePairOfIndices) {
  for (std::size_t a = 0; a < 11; ++a) {
    for (std::size_t b = 0; b < 11; ++b) {
      for (const auto kernel : {samples::peek, samples::collide}) {
        Executor executor(Backend::strict);
        Buffer<double> values(executor);
        values.assign_zeros(11);
        const std::string error = error_of([&] { kernel(executor, a, b, values); });
        EXPECT_EQ(error.ends_with("race."), a != b) << a << ", " << b << ": " << error;
      }
    }
  }
}

TEST(Strict, CatchesAWritePastTheEnd) {
  Executor executor(Backend::strict);
  Buffer<double> values(executor);
  values.resize(10);
  const std::string error = error_of([&] { samples::fill_with_roots(executor, 11, values); });
  EXPECT_NE(error.find("past the end"), std::string::npos) << error;
  EXPECT_THROW(values.upload(std::vector{1.0, 2.0}, 9), Error);
}

TEST(Strict, PoisonsWhatWasNeverSet) {
  Executor executor(Backend::strict);
  Buffer<double> values(executor);
  values.resize(4);
  EXPECT_TRUE(std::isnan(samples::sum_of(executor, values)));
  values.assign_zeros(4);
  values.resize(3);
  values.resize(4);
  EXPECT_EQ(values.download(2), 0);
  EXPECT_TRUE(std::isnan(values.download(3)));
}

TEST(StrictDeathTest, DeniesTheHostItsMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Executor executor(Backend::strict);
  Buffer<double> values(executor);
  values.assign_zeros(4);
  samples::fill_with_roots(executor, 4, values);
  volatile double* const entry = &values.view()[1];
  EXPECT_EXIT(*entry = 1, testing::KilledBySignal(SIGSEGV), "");
  EXPECT_EXIT(std::printf("%g", *entry), testing::KilledBySignal(SIGSEGV), "");
}

TEST(GpuFaults, NameTheCauseAndTheFix) {
  const auto says = [](const gpu::Machine& machine, const char* cause) {
    const std::string text = gpu::obstacle(machine);
    return text.find(cause) != std::string::npos && text.ends_with("--device cpu.");
  };
  EXPECT_TRUE(says({0, 13000, 0, "insufficient driver"}, "not installed"));
  EXPECT_TRUE(says({12040, 13000, 0, "insufficient driver"}, "supports CUDA 12.4"));
  EXPECT_TRUE(says({13000, 13000, 0, "no device"}, "(no device)"));
  EXPECT_TRUE(says({13000, 13000, 1, "", "Tesla T4", 75}, "Tesla T4 has compute capability 7.5"));
  EXPECT_EQ(gpu::obstacle({13000, 13010, 2, "", "H100", 90}), "");
}

}  // namespace
}  // namespace stiction
