#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "exec/strict/launch.hpp"

namespace stiction {

/// Whether what some index writes depends on what another has written, or two write different
/// values to one place. Runs the launch many times in `order`, and restores the blocks.
[[nodiscard]] bool indices_race(IndexTask run, std::span<const std::uint32_t> order,
                                std::span<const std::span<std::byte>> blocks);

}  // namespace stiction
