// The choices that hold for every frame of a series: the cameras, what is see-through, and the
// range of the colours. They are made from a few of the frames.
#pragma once

#include <vector>

#include "io/picture/camera.hpp"
#include "io/picture/cast.hpp"

namespace stiction::picture {

struct Staging {
  Camera camera;
  Camera light;
  Aabb bounds;  ///< In the world, of what is in view.
  Vec3 cut_at;  ///< The middle of the moving bodies.
  double grid_step = 1;
  std::vector<bool> see_through;          ///< For each kind.
  Colouring colouring = Colouring::body;  ///< Never `automatic`.
  double top_value = 1;                   ///< What is at the top of the ramp.
};

/// `shown` are some of the frames to be drawn, with their motion; `start` is the run's first.
[[nodiscard]] Staging stage(const Cast& cast, const std::vector<RecordedFrame>& shown,
                            const RecordedFrame& start, const PictureOptions& options);

/// What `speed` or `force` colours a body by.
[[nodiscard]] inline double coloured_value(const RecordedFrame& frame, std::size_t body,
                                           Colouring colouring) {
  return norm(colouring == Colouring::force ? frame.contact_forces[body] : frame.velocities[body]);
}

/// For each kind, whether it has to be see-through for the moving bodies to show.
[[nodiscard]] std::vector<bool> find_containers(const Cast& cast,
                                                const std::vector<RecordedFrame>& frames,
                                                const Camera& camera);

}  // namespace stiction::picture
