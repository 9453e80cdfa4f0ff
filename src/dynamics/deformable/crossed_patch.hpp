// How much of a deformable body must ignore another that it crosses at the start.
#pragma once

#include <set>

#include "dynamics/deformable/scene_start.hpp"

namespace stiction {

/// Takes a body and the other, and the first one's faces that cross. Gives at least one corner of
/// each, and all the vertices inside the other, which would otherwise be trapped there.
[[nodiscard]] std::set<std::uint32_t> crossed_patch(const StartingScene& scene,
                                                    std::span<const Vec3> positions,
                                                    const Exemptions& exempt,
                                                    std::array<std::uint32_t, 2> bodies,
                                                    std::span<const IndexTriangle> faces);

}  // namespace stiction
