// Simulations whose `cuda` device is one of the back ends.
#pragma once

#include <cstdlib>

#include "exec/backends.hpp"
#include "simulation/scenes.hpp"

namespace stiction::scenes {

// NOLINTBEGIN(concurrency-mt-unsafe): tests run one at a time
inline Simulation on_device(const Scene& scene, Backend backend, int threads = 1) {
  struct Choice {
    explicit Choice(Backend chosen) {
      setenv("STICTION_BACKEND", backend_name({chosen, 0}).c_str(), 1);
    }
    Choice(const Choice&) = delete;
    Choice& operator=(const Choice&) = delete;
    ~Choice() { unsetenv("STICTION_BACKEND"); }
  };
  const Choice choice(backend);
  return Simulation(scene, {threads, Device::cuda});
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace stiction::scenes
