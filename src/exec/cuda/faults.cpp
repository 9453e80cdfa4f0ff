#include "exec/cuda/faults.hpp"

#include <fmt/core.h>

namespace stiction::gpu {
namespace {

constexpr int least_capability = 80;

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace

std::string obstacle(const Machine& machine) {
  if (machine.driver_version == 0) {
    return "no GPU: NVIDIA's driver is not installed. Install it, or use --device cpu.";
  }
  // Within a major version, an older driver runs a newer runtime's machine code.
  if (machine.driver_version / 1000 < machine.runtime_version / 1000) {
    return fmt::format(
        "NVIDIA's driver is too old: it supports CUDA {}, and this build needs {}. Update it, or "
        "use --device cpu.",
        version_text(machine.driver_version), machine.runtime_version / 1000);
  }
  if (machine.device_count == 0 || !machine.error.empty()) {
    return fmt::format(
        "no GPU can be used{}. Check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device cpu.",
        machine.error.empty() ? "" : " (" + machine.error + ")");
  }
  if (machine.capability < least_capability) {
    return fmt::format(
        "the GPU is too old: {} has compute capability {}.{}, and 8.0 is needed. Pick another with "
        "CUDA_VISIBLE_DEVICES, or use --device cpu.",
        machine.name, machine.capability / 10, machine.capability % 10);
  }
  return {};
}

std::string memory_shortage(std::size_t wanted, std::size_t free, std::size_t total) {
  return fmt::format(
      "the GPU has too little memory: another {} MiB is needed, and {} of its {} MiB are free. "
      "Close what else uses it, make the scene smaller, or use --device cpu.",
      (wanted >> 20U) + 1, free >> 20U, total >> 20U);
}

}  // namespace stiction::gpu
