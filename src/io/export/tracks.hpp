// What glTF needs of each body's path.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "io/export/exporters.hpp"
#include "io/export/morphs.hpp"

namespace stiction {

/// One body through the frames that hold it, which follow one another.
struct Track {
  RecordedBody body;
  float scale = 1;
  std::size_t first_frame = 0;
  std::vector<Triple> positions;
  std::vector<std::array<float, 4>> turns;  ///< x, y, z, w
  std::optional<Morphs> morphs;

  void add(const Pose& pose);
};

/// By id, for the bodies that have triangles. Refuses a job that is too large for the format.
[[nodiscard]] std::map<std::uint32_t, Track> read_tracks(const ExportJob& job);

}  // namespace stiction
