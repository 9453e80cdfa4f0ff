#include "exec/host_algorithms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "exec/parallel.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_parts = 64;
constexpr int widest_digit = 11;
constexpr std::size_t most_buckets = std::size_t{1} << widest_digit;
/// Below this, clearing and summing the buckets costs more than comparing.
constexpr std::size_t least_radix_count = 192;

/// Sums of integers do not depend on where they are cut, so this may follow the threads.
std::size_t part_size(std::size_t count) {
  return std::max<std::size_t>(1U << 15U, chunk_count(count, std::min(most_parts, thread_count())));
}

struct Ranked {
  std::uint64_t key;
  std::uint32_t place;
  std::uint32_t value;
};

void sort_by_comparing(const KeyedArray& array, std::uint64_t mask, Ranked* items) {
  for (std::uint32_t index = 0; index < array.count; ++index) {
    items[index] = {array.keys[index], index, array.values != nullptr ? array.values[index] : 0};
  }
  std::sort(items, items + array.count, [mask](const Ranked& a, const Ranked& b) {
    return (a.key & mask) != (b.key & mask) ? (a.key & mask) < (b.key & mask) : a.place < b.place;
  });
  for (std::size_t index = 0; index < array.count; ++index) {
    array.keys[index] = items[index].key;
    if (array.values != nullptr) array.values[index] = items[index].value;
  }
}

/// One stable pass, on the bits of `digit` after a shift.
void distribute(const KeyedArray& from, const KeyedArray& to, int shift, std::uint64_t digit,
                std::uint32_t* places) {
  const std::size_t size = part_size(from.count);
  const std::size_t parts = chunk_count(from.count, size);
  for_each_chunk(from.count, size, [=](std::size_t part, std::size_t begin, std::size_t end) {
    std::uint32_t* const counts = places + part * most_buckets;
    std::fill_n(counts, digit + 1, 0);
    for (std::size_t index = begin; index < end; ++index) {
      ++counts[from.keys[index] >> shift & digit];
    }
  });
  std::uint32_t total = 0;
  for (std::size_t bucket = 0; bucket <= digit; ++bucket) {
    for (std::size_t part = 0; part < parts; ++part) {
      total += std::exchange(places[part * most_buckets + bucket], total);
    }
  }
  for_each_chunk(from.count, size, [&](std::size_t part, std::size_t begin, std::size_t end) {
    // Copies, which the stores below cannot alias.
    const KeyedArray source = from;
    const KeyedArray target = to;
    const std::uint64_t mask = digit;
    const int low = shift;
    std::uint32_t* const next = places + part * most_buckets;
    for (std::size_t index = begin; index < end; ++index) {
      const std::uint64_t key = source.keys[index];
      const std::uint32_t place = next[key >> low & mask]++;
      target.keys[place] = key;
      if (source.values != nullptr) target.values[place] = source.values[index];
    }
  });
}

}  // namespace

std::uint32_t scan_on_host(std::uint32_t* values, std::size_t count) {
  const auto scan = [](std::uint32_t* first, const std::uint32_t* last, std::uint32_t total) {
    for (; first != last; ++first) total += std::exchange(*first, total);
    return total;
  };
  const std::size_t size = part_size(count);
  if (count <= size) return scan(values, values + count, 0);
  std::array<std::uint32_t, most_parts> sums{};
  for_each_chunk(count, size, [&](std::size_t part, std::size_t begin, std::size_t end) {
    sums[part] = std::accumulate(values + begin, values + end, std::uint32_t{0});
  });
  const std::uint32_t total = scan(sums.data(), sums.data() + most_parts, 0);
  for_each_chunk(count, size, [&](std::size_t part, std::size_t begin, std::size_t end) {
    scan(values + begin, values + end, sums[part]);
  });
  return total;
}

std::size_t sort_scratch_bytes(std::size_t count) {
  const std::size_t parts = chunk_count(count, part_size(count));
  return count * sizeof(Ranked) + parts * most_buckets * sizeof(std::uint32_t);
}

void sort_on_host(const KeyedArray& array, int key_bits, void* scratch) {
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - key_bits);
  // Packed keys leave many bits the same in all, and those need no pass.
  std::uint64_t varying = 0;
  bool sorted = true;
  for (std::size_t index = 1; index < array.count; ++index) {
    const std::uint64_t before = array.keys[index - 1] & mask;
    const std::uint64_t key = array.keys[index] & mask;
    varying |= before ^ key;
    sorted &= before <= key;
  }
  if (sorted) return;
  if (array.count < least_radix_count) {
    sort_by_comparing(array, mask, static_cast<Ranked*>(scratch));
    return;
  }
  auto* const spare_keys = static_cast<std::uint64_t*>(scratch);
  auto* const spare_values = reinterpret_cast<std::uint32_t*>(spare_keys + array.count);
  KeyedArray from = array;
  KeyedArray to{spare_keys, array.values != nullptr ? spare_values : nullptr, array.count};
  const std::uint64_t widest = (array.count < 4096 ? 256 : most_buckets) - 1;
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    distribute(from, to, shift, varying >> shift & widest, spare_values + array.count);
    varying &= ~(widest << shift);
    std::swap(from, to);
  }
  if (from.keys == array.keys) return;
  std::copy_n(from.keys, array.count, array.keys);
  if (array.values != nullptr) std::copy_n(from.values, array.count, array.values);
}

}  // namespace stiction
