#include "simulation/device.hpp"

#include <cstdlib>
#include <string_view>

#include "base/errors.hpp"

namespace stiction {

Backend backend_of(Device device) {
  if (device == Device::cpu) return Backend::threads;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never changes the environment
  const char* const setting = std::getenv("STICTION_BACKEND");
  const std::string_view name = setting != nullptr ? setting : "";
  if (name.empty() || name == "cuda") return Backend::cuda;
  if (name == "strict") return Backend::strict;
  if (name == "threads") return Backend::threads;
  refuse(R"(STICTION_BACKEND is "{}". Unset it, or set it to cuda, strict or threads.)", name);
}

void warn_of_stand_in(Device device, std::vector<std::string>& warnings) {
  const Backend backend = backend_of(device);
  if (device == Device::cpu || backend == Backend::cuda) return;
  warnings.push_back(
      fmt::format("STICTION_BACKEND={} runs the GPU's kernels on the CPU. Unset it to use the GPU.",
                  backend == Backend::strict ? "strict" : "threads"));
}

}  // namespace stiction
