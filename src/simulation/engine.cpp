#include "simulation/engine.hpp"

#include "base/errors.hpp"
#include "simulation/device.hpp"
#include "simulation/lagrangian_engine.hpp"
#include "simulation/soft_stepper.hpp"
#include "simulation/stepper.hpp"

namespace stiction {

std::unique_ptr<Engine> make_engine(const Model& model, const StateData& initial, Device device) {
  if (model.solver.method == Method::augmented_lagrangian) {
    return std::make_unique<LagrangianEngine>(model, initial, backend_of(device));
  }
  if (device == Device::cuda) refuse("this build has no CUDA back end. Use --device cpu.");
  switch (model.solver.method) {
    case Method::quasi_newton:
      return std::make_unique<SoftStepper>(model);
    case Method::conjugate_residual:
      refuse("method `conjugate_residual` is not supported by this version.");

    default:
      return std::make_unique<Stepper>(model);
  }
}

}  // namespace stiction
