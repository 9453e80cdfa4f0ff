#pragma once

#include "model/model.hpp"

namespace stiction {

/// Refuses cohesion under a method, or between two shapes, that cannot have it.
void check_cohesion(const Scene& scene, const Model& model);

}  // namespace stiction
