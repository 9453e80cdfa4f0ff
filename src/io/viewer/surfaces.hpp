#pragma once

#include "io/recording/contents.hpp"
#include "io/viewer/stream.hpp"

namespace stiction::viewer {

/// The surface of each soft body and cloth: for each vertex, its place from the body's centre, and
/// its speed, stress and strain. Places keep `bits` below the body's size.
void write_surfaces(const RecordingHeader& header, const RecordedFrame& frame, int bits,
                    Stream& stream);

}  // namespace stiction::viewer
