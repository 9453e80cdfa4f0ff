// Turns the bodies of a frame into items to draw.
#pragma once

#include <vector>

#include "io/picture/raster.hpp"
#include "io/recording/contents.hpp"
#include "model/soft_body.hpp"
#include "stiction/recording.hpp"

namespace stiction::picture {

class Cast {
 public:
  /// Refuses to hide a body that the scene does not have.
  Cast(const RecordingHeader& header, const std::vector<std::string>& hidden);

  [[nodiscard]] const RecordingHeader& header() const { return header_; }
  [[nodiscard]] bool moves(const RecordedFrame& frame, const Item& item) const {
    return moves_freely(header_.kinds[frame.bodies[item.body].kind].type);
  }

  [[nodiscard]] std::vector<Item> items(const RecordedFrame& frame,
                                        Colouring colouring = Colouring::body) const;
  /// In the world.
  [[nodiscard]] std::vector<RecordedPlane> planes(const RecordedFrame& frame) const;

 private:
  const RecordingHeader& header_;
  std::vector<ShadedMesh> meshes_;
  std::vector<bool> hidden_;
};

}  // namespace stiction::picture
