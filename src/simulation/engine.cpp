#include "simulation/engine.hpp"

#include "base/errors.hpp"
#include "simulation/soft_stepper.hpp"
#include "simulation/stepper.hpp"

namespace stiction {

std::unique_ptr<Engine> make_engine(const Model& model, const StateData& /*initial*/,
                                    Device device) {
  if (device == Device::cuda) refuse("this build has no CUDA back end. Use --device cpu.");
  switch (model.solver.method) {
    case Method::quasi_newton:
      return std::make_unique<SoftStepper>(model);
    case Method::conjugate_residual:
      refuse("method `conjugate_residual` is not supported by this version.");
    case Method::augmented_lagrangian:
      refuse("method `augmented_lagrangian` is not supported by this version.");
    default:
      return std::make_unique<Stepper>(model);
  }
}

}  // namespace stiction
