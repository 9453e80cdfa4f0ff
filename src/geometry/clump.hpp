#pragma once

#include <span>

#include "geometry/mass.hpp"

namespace stiction {

/// Takes from `whole`, in which each of the spheres counts in full, what earlier ones cover of
/// each. That is found by quadrature, to about 1e-4 of itself.
[[nodiscard]] MassProperties without_overlaps(const MassProperties& whole,
                                              std::span<const Part> spheres);

}  // namespace stiction
