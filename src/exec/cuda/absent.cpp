// Takes the place of driver.cu in a build without CUDA.
#include "base/errors.hpp"
#include "exec/driver.hpp"

namespace stiction {

std::unique_ptr<Driver> make_cuda_driver() {
  refuse(
      "this build has no CUDA back end. Use --device cpu, or the program that "
      "`make build CUDA=1` leaves in build/cuda.");
}

}  // namespace stiction
