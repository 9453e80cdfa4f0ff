#include "io/viewer/surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/recording/deformed.hpp"

namespace stiction::viewer {

void write_surfaces(const RecordingHeader& header, const RecordedFrame& frame, int bits,
                    Stream& stream) {
  constexpr int colour_bits = 12;
  stream.integer(frame.deformed.size());
  for (const DeformedBody& body : frame.deformed) {
    const RecordedShape& shape = shape_of(header, frame.bodies[body.body]);
    std::vector<Vec3> arms = surface_points(shape, body);
    double reach = 0;
    for (Vec3& arm : arms) {
      arm = arm - frame.positions[body.body];
      reach = std::max(reach, norm(arm));
    }
    stream.integer(body.body);
    stream.integer(arms.size());
    stream.rounded(3 * arms.size(), step_for(reach, bits),
                   [&](std::size_t at) { return arms[at / 3][at % 3]; });
    for (const Colouring colouring : {Colouring::speed, Colouring::stress, Colouring::strain}) {
      const std::vector<float> values = surface_values(shape, body, colouring);
      float top = 0;
      for (const float value : values) {
        if (std::isfinite(value)) top = std::max(top, value);
      }
      stream.rounded(values.size(), step_for(top, colour_bits),
                     [&](std::size_t at) { return values[at]; });
    }
  }
}

}  // namespace stiction::viewer
