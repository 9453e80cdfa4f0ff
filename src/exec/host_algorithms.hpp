// The scan and the sort on the host's cores: the twins of CUB's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/driver.hpp"

namespace stiction {

std::uint32_t scan_on_host(std::uint32_t* values, std::size_t count);

[[nodiscard]] std::size_t sort_scratch_bytes(std::size_t count);
void sort_on_host(const KeyedArray& array, int key_bits, void* scratch);

}  // namespace stiction
