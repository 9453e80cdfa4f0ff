// What to tell the user when a GPU cannot be used. It needs no CUDA, so every build tests it.
#pragma once

#include <cstddef>
#include <string>

namespace stiction::gpu {

/// Versions are as CUDA gives them: 13000 for 13.0.
struct Machine {
  int driver_version = 0;  ///< Zero if there is no driver.
  int runtime_version = 0;
  int device_count = 0;
  std::string error;   ///< CUDA's own words, if it could not count or describe the devices.
  std::string name;    ///< Of the first device.
  int capability = 0;  ///< 86 for 8.6.
};

/// Empty if the first device can run the kernels.
[[nodiscard]] std::string obstacle(const Machine& machine);

/// All in bytes.
[[nodiscard]] std::string memory_shortage(std::size_t wanted, std::size_t free, std::size_t total);

}  // namespace stiction::gpu
