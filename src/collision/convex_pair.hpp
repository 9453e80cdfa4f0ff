#pragma once

#include <optional>
#include <span>

#include "collision/convex.hpp"
#include "collision/pair_frame.hpp"
#include "collision/sweep.hpp"

namespace stiction {

/// Adds the contacts of two pieces that are placed in the frame. If one is a sphere, a is.
void collide_convex(const PairFrame& frame, const Convex& a, const Convex& b);

/// The same for two boxes, by separating axes. It returns false, having added nothing, in the few
/// cases where those do not settle the contact.
[[nodiscard]] bool collide_boxes(const PairFrame& frame, const Convex& a, const Convex& b,
                                 const Path& path);

/// A body that slides from one piece onto the next meets that one's side, since the prediction sags
/// and contacts overlap a little. A face that it is level with separates them just as well. This
/// finds the normal of such a face, of a polytope or among `normals_of_b`.
[[nodiscard]] std::optional<Vec3> level_face(const PairFrame& frame, const Convex& a,
                                             const Convex& b, const Touch& touch,
                                             const Vec3& travel,
                                             std::span<const Vec3> normals_of_b = {});

void add_level_contacts(const PairFrame& frame, const Convex& a, const Convex& b,
                        const Touch& touch, const Vec3& travel, const Vec3& normal);

/// Whether a body that is level with a surface skims it, rather than heads into it.
[[nodiscard]] inline bool skims(const PairFrame& frame, const Vec3& normal, const Vec3& travel) {
  return -dot(normal, travel) <= frame.margin + frame.flush;
}

}  // namespace stiction
