#include "model/solver_check.hpp"

#include <string_view>

#include "model/item.hpp"

namespace stiction {
namespace {

void check_keys_fit_method(const Item& item, const SolverSettings& solver) {
  const auto only_for = [&](bool fits, bool given, std::string_view key, std::string_view methods) {
    if (given && !fits) {
      item.refuse("`{}` is an option of another method. Set {}, or remove it.", key, methods);
    }
  };
  const bool cone = solver.method == Method::cone;
  const bool prox = solver.method == Method::prox;
  only_for(cone || prox, solver.sweep.has_value(), "sweep", "`method: cone` or `method: prox`");
  only_for(cone, solver.relaxation.has_value(), "relaxation", "`method: cone`");
  only_for(cone, solver.blend.has_value(), "blend", "`method: cone`");
  only_for(cone, solver.friction.has_value(), "friction", "`method: cone`");
  only_for(prox, solver.r_factor.has_value(), "r_factor", "`method: prox`");
  const bool quasi_newton = solver.method == Method::quasi_newton;
  only_for(quasi_newton, solver.iterations.has_value(), "iterations", "`method: quasi_newton`");
  only_for(quasi_newton, solver.descent.has_value(), "descent", "`method: quasi_newton`");
  only_for(quasi_newton, solver.history.has_value(), "history", "`method: quasi_newton`");
  only_for(quasi_newton, solver.integrator.has_value(), "integrator", "`method: quasi_newton`");

  const bool conjugate = solver.method == Method::conjugate_residual;
  const bool lagrangian = solver.method == Method::augmented_lagrangian;
  constexpr std::string_view lagrangian_key = "`method: augmented_lagrangian`";
  constexpr std::string_view either = "`method: augmented_lagrangian` or `conjugate_residual`";
  only_for(conjugate, solver.preconditioner.has_value(), "preconditioner",
           "`method: conjugate_residual`");
  only_for(conjugate || lagrangian, solver.stop.has_value(), "stop", either);
  only_for(conjugate || lagrangian, solver.offset.has_value(), "offset", either);
  only_for(lagrangian, solver.min_iterations.has_value(), "min_iterations", lagrangian_key);
  only_for(lagrangian, solver.penalty.has_value(), "penalty", lagrangian_key);
  only_for(lagrangian, solver.friction_smoothing.has_value(), "friction_smoothing", lagrangian_key);
}

}  // namespace

void check_solver(const SolverSettings& solver) {
  const Item item(solver.origin, "solver");
  check_keys_fit_method(item, solver);
  if (solver.offset) item.positive("offset", *solver.offset);
  if (solver.penalty) item.positive("penalty", *solver.penalty);
  if (solver.friction_smoothing) item.positive("friction_smoothing", *solver.friction_smoothing);
  if (solver.min_iterations && *solver.min_iterations < 1) {
    item.refuse("`min_iterations` must be 1 or more, not {}.", *solver.min_iterations);
  }
  if (solver.iterations && *solver.iterations < 1) {
    item.refuse("`iterations` must be 1 or more, not {}.", *solver.iterations);
  }
  if (solver.iterations && solver.max_iterations) {
    item.refuse("`iterations` fixes the count, so `max_iterations` has no effect. Remove one.");
  }
  if (solver.history && (*solver.history < 0 || *solver.history > 50)) {
    item.refuse("`history` must be from 0 to 50, not {}.", *solver.history);
  }
  if (solver.history && solver.descent.value_or(Descent::lbfgs) != Descent::lbfgs) {
    item.refuse("`history` needs `descent: lbfgs`.");
  }
  if (solver.tolerance) item.not_negative("tolerance", *solver.tolerance);
  if (solver.max_iterations && *solver.max_iterations < 1) {
    item.refuse("`max_iterations` must be 1 or more, not {}.", *solver.max_iterations);
  }
  if (solver.relaxation && item.positive("relaxation", *solver.relaxation) >= 2) {
    item.refuse("`relaxation` must be below 2, not {}.", *solver.relaxation);
  }
  if (solver.blend) item.fraction("blend", item.positive("blend", *solver.blend));
}

}  // namespace stiction
