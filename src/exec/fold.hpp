// The order of every reduction: a tree in which each node folds 16 neighbours, first to last. A
// core overlaps the short chains, and a GPU's block of 256 threads makes two levels of the tree.
#pragma once

#include <cstddef>

#include "math/vec3.hpp"

namespace stiction {

constexpr std::size_t fold_width = 16;
constexpr std::size_t fold_group = fold_width * fold_width;

struct Sum {
  template <class Value>
  STICTION_INLINE Value operator()(const Value& a, const Value& b) const {
    return a + b;
  }
};

/// The larger, or a NaN if either is one.
struct Worst {
  template <class Value>
  STICTION_INLINE Value operator()(const Value& a, const Value& b) const {
    return a >= b || a != a ? a : b;  // NOLINT(misc-redundant-expression)
  }
};

/// The smaller, or a NaN if either is one.
struct Least {
  template <class Value>
  STICTION_INLINE Value operator()(const Value& a, const Value& b) const {
    return a <= b || a != a ? a : b;  // NOLINT(misc-redundant-expression)
  }
};

/// The kernel of the levels above the first two.
template <class Value>
struct StoredValues {
  const Value* values;
  STICTION_INLINE Value operator()(std::size_t index) const { return values[index]; }
};

/// Two levels of the tree, over at most one group. Not inlined, so each kernel is compiled once.
template <class Value, class Kernel, class Combine>
__attribute__((noinline)) Value fold_range(const Kernel& shared, std::size_t begin, std::size_t end,
                                           const Value identity, const Combine combine) {
  const Kernel kernel = shared;  // Its writes cannot alias a copy.
  Value group = identity;
  for (std::size_t index = begin; index < end;) {
    const std::size_t stop = index + fold_width < end ? index + fold_width : end;
    Value run = identity;
    for (; index < stop; ++index) run = combine(run, static_cast<Value>(kernel(index)));
    group = combine(group, run);
  }
  return group;
}

/// Of at least one value. Overwrites them.
template <class Value, class Combine>
Value fold_stored(Value* values, std::size_t count, const Value& identity, const Combine& combine) {
  while (count > 1) {
    std::size_t groups = 0;
    for (std::size_t begin = 0; begin < count; begin += fold_group) {
      const std::size_t end = begin + fold_group < count ? begin + fold_group : count;
      values[groups++] = fold_range(StoredValues<Value>{values}, begin, end, identity, combine);
    }
    count = groups;
  }
  return values[0];
}

}  // namespace stiction
