// One way to minimise a step, as the probe's arguments name it: "matrix=rest,history=5".
#pragma once

#include <optional>
#include <string>

#include "stiction/scene.hpp"

namespace stiction::paper {

/// What stands in for the Hessian in line 8 of Algorithm 2.
enum class Matrix {
  fitted,      ///< M/h^2 + L.
  identity,    ///< Scaled by the newest pair: the inverse of equation 12.
  rest,        ///< The Hessian at rest.
  warped,      ///< The same, turned with each vertex.
  first,       ///< The projected Hessian at the step's first iterate.
  projected,   ///< That at each iterate: Newton's method.
  indefinite,  ///< The true Hessian at each iterate, for conjugate gradients alone.
};

/// The defaults are Algorithms 1 and 2 as printed.
struct Recipe {
  /// Throws std::runtime_error at a word that it does not know.
  explicit Recipe(const std::string& words);

  /// If set, the engine's own minimiser runs, and only `history` counts of what follows.
  std::optional<Descent> engine;
  Matrix matrix = Matrix::fitted;
  int history = 5;
  double share = 1;      ///< Of the fitted stiffness.
  int cg = 0;            ///< Iterations of conjugate gradients, in place of the factors.
  int most = 1'000'000;  ///< Iterations, whatever count is asked for.
  double radius = 0;     ///< If set, the spectral radius for Algorithm 3.
  bool search = true;
};

}  // namespace stiction::paper
