#pragma once

#include <vector>

#include "collision/narrow_phase.hpp"
#include "collision/pair_frame.hpp"

namespace stiction {

/// They scale with the finer of the two shapes.
[[nodiscard]] Tolerances tolerances_of(const MovingShape& a, const MovingShape& b, double margin);

/// Adds the contacts of every piece of a with every piece of b, for straight paths. Returns true if
/// no two of them can be the same.
bool collide_shapes(const MovingShape& a, const MovingShape& b, const Tolerances& tolerances,
                    Workspace& workspace, std::vector<ContactPoint>& points);

}  // namespace stiction
