// The surface of a soft body or a cloth in one frame, as it is drawn.
#pragma once

#include <string_view>
#include <vector>

#include "io/recording/contents.hpp"
#include "stiction/recording.hpp"

namespace stiction {

[[nodiscard]] bool has_deforming_body(const RecordingHeader& header);

/// Refuses a recording with none. `what` is the option that needs one.
void require_deforming_body(const RecordingHeader& header, std::string_view what);

/// In the world: one for each vertex of the shape's mesh.
[[nodiscard]] std::vector<Vec3> surface_points(const RecordedShape& shape,
                                               const DeformedBody& body);

[[nodiscard]] constexpr bool varies_over_surface(Colouring colouring) {
  return colouring == Colouring::speed || colouring == Colouring::stress ||
         colouring == Colouring::strain;
}

/// The speed, stress or strain at each vertex of the shape's mesh, from a frame with its motion.
/// A vertex takes the mean of the elements round it.
[[nodiscard]] std::vector<float> surface_values(const RecordedShape& shape,
                                                const DeformedBody& body, Colouring colouring);

}  // namespace stiction
