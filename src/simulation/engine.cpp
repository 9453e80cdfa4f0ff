#include "simulation/engine.hpp"

#include "simulation/conjugate_stepper.hpp"
#include "simulation/device.hpp"
#include "simulation/grain_stepper.hpp"
#include "simulation/lagrangian_engine.hpp"
#include "simulation/soft_stepper.hpp"
#include "simulation/stepper.hpp"

namespace stiction {

std::unique_ptr<Engine> make_engine(const Model& model, const StateData& initial, Device device) {
  if (model.solver.method == Method::augmented_lagrangian) {
    return std::make_unique<LagrangianEngine>(model, initial, backend_of(device));
  }
  if (device == Device::cuda) return make_grain_stepper(model, backend_of(device));
  switch (model.solver.method) {
    case Method::quasi_newton:
      return std::make_unique<SoftStepper>(model);
    case Method::conjugate_residual:
      return std::make_unique<ConjugateStepper>(model, initial);

    default:
      return std::make_unique<Stepper>(model);
  }
}

}  // namespace stiction
