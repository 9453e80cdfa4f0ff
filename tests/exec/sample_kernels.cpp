#include "exec/sample_kernels.hpp"

#include <cmath>

#include "exec/launch.hpp"
#include "math/aabb.hpp"

namespace stiction::samples {
namespace {

struct Roots {
  static constexpr std::size_t grain = 64;
  Writes<double> values;
  STICTION_INLINE void operator()(std::size_t index) const {
    const auto x = static_cast<double>(index);
    values[index] = std::sqrt(x) * (1.0 / 3) + x / 7;
  }
};

struct Entry {
  Reads<double> values;
  STICTION_INLINE double operator()(std::size_t index) const { return values[index]; }
};

struct Multiples {
  Writes<std::uint32_t> length;
  Writes<std::uint64_t> list;
  Writes<std::uint64_t> least;
  STICTION_INLINE void operator()(std::size_t index) const {
    if (index % 3 != 0) return;
    list[atomic_add(length[0], 1)] = index;
    if (index > 10) atomic_least(least[0], index);
  }
};

struct CarelessCount {
  Writes<double> values;
  STICTION_INLINE void operator()(std::size_t /*index*/) const { values[0] += 1; }
};

struct Peek {
  std::size_t reader;
  std::size_t writer;
  Writes<double> values;
  STICTION_INLINE void operator()(std::size_t index) const {
    values[index] = index == reader ? values[writer] : 1;
  }
};

struct Collide {
  std::size_t first;
  std::size_t second;
  Writes<double> values;
  STICTION_INLINE void operator()(std::size_t index) const {
    values[index == second ? first : index] = static_cast<double>(index + 1);
  }
};

}  // namespace

void fill_with_roots(Executor& executor, std::size_t count, Writes<double> values) {
  launch(executor, count, Roots{values});
}

double sum_of(Executor& executor, Reads<double> values) {
  return reduce(executor, values.size(), 0.0, Entry{values}, Sum{});
}

void sum_into(Executor& executor, Reads<double> values, Writes<double> result) {
  reduce_into(executor, values.size(), 0.0, Entry{values}, Sum{}, result);
}

double worst_of(Executor& executor, Reads<double> values) {
  return reduce(executor, values.size(), -infinity, Entry{values}, Worst{});
}

double least_of(Executor& executor, Reads<double> values) {
  return reduce(executor, values.size(), infinity, Entry{values}, Least{});
}

void list_multiples(Executor& executor, std::size_t count, Writes<std::uint32_t> length,
                    Writes<std::uint64_t> list, Writes<std::uint64_t> least) {
  launch(executor, count, Multiples{length, list, least});
}

void count_without_atomics(Executor& executor, std::size_t count, Writes<double> values) {
  launch(executor, count, CarelessCount{values});
}

void peek(Executor& executor, std::size_t reader, std::size_t writer, Writes<double> values) {
  launch(executor, values.size(), Peek{reader, writer, values});
}

void collide(Executor& executor, std::size_t first, std::size_t second, Writes<double> values) {
  launch(executor, values.size(), Collide{first, second, values});
}

}  // namespace stiction::samples
