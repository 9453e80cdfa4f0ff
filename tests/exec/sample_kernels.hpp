// Small kernels for the tests of exec/, some of them wrong on purpose.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/buffer.hpp"

namespace stiction::samples {

/// Sets values[i] to sqrt(i) / 3 + i / 7, for each i below `count`.
void fill_with_roots(Executor& executor, std::size_t count, Writes<double> values);
[[nodiscard]] double sum_of(Executor& executor, Reads<double> values);
void sum_into(Executor& executor, Reads<double> values, Writes<double> result);
[[nodiscard]] double worst_of(Executor& executor, Reads<double> values);
[[nodiscard]] double least_of(Executor& executor, Reads<double> values);

/// Appends each multiple of 3 below `count` to `list`, and keeps the least above 10 in `least`.
void list_multiples(Executor& executor, std::size_t count, Writes<std::uint32_t> length,
                    Writes<std::uint64_t> list, Writes<std::uint64_t> least);

/// Every index adds one to values[0].
void count_without_atomics(Executor& executor, std::size_t count, Writes<double> values);
/// Every index sets its own entry, and index `reader` copies that of `writer`.
void peek(Executor& executor, std::size_t reader, std::size_t writer, Writes<double> values);
/// Every index writes its number, and index `second` writes to the entry of `first`.
void collide(Executor& executor, std::size_t first, std::size_t second, Writes<double> values);

}  // namespace stiction::samples
