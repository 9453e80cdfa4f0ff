#pragma once

#include <string>
#include <vector>

#include "exec/executor.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// The back end that runs a device's kernels. The environment variable STICTION_BACKEND puts
/// `strict` or `threads` in the GPU's place, for testing; throws Error if it names anything else.
[[nodiscard]] Backend backend_of(Device device);

/// Says so if another back end stands in for the GPU.
void warn_of_stand_in(Device device, std::vector<std::string>& warnings);

}  // namespace stiction
