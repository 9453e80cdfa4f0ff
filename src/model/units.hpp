#pragma once

#include "model/model.hpp"

namespace stiction {

/// Adds a warning for each number that looks as if it were not in SI units.
void warn_of_units(const Scene& scene, Model& model);

}  // namespace stiction
