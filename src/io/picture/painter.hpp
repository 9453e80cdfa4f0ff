// Pictures of recorded frames, with no GPU and no window.
#pragma once

#include <vector>

#include "io/picture/cast.hpp"
#include "io/picture/colours.hpp"
#include "io/picture/image.hpp"
#include "io/picture/staging.hpp"
#include "io/recording/reader.hpp"

namespace stiction::picture {

/// Draws a series of frames with one camera and one range of colours.
class Painter {
 public:
  /// The options must give a size. Refuses those that are out of range.
  Painter(RecordingReader& reader, const std::vector<FrameInfo>& series,
          const PictureOptions& options);

  /// The frame needs its poses and its motion.
  [[nodiscard]] Image paint(const RecordedFrame& frame);

 private:
  [[nodiscard]] Colour colour_of(const RecordedFrame& frame, const Item& item) const;

  Cast cast_;
  Staging staging_;
  KindColours kinds_;
  bool cut_;
  int samples_ = 2;
  int time_decimals_ = 0;
  Raster raster_;
  Raster shadows_;
  std::vector<float> haze_;
};

/// At most `most` of the frames, evenly spread, with the first and the last.
[[nodiscard]] std::vector<FrameInfo> spread(const std::vector<FrameInfo>& frames, std::size_t most);

}  // namespace stiction::picture
