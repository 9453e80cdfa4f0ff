// The UVs and the groups of an OBJ file. They never decide whether a file can be read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/scene.hpp"

namespace stiction {

class ObjLayoutReader {
 public:
  /// Takes every statement, with the count of the vertices before it.
  void read(std::string_view keyword, std::string_view words, std::size_t vertices);
  /// With no `corners` or `sizes`. It has no UVs if no corner names one.
  [[nodiscard]] MeshLayout finish();

 private:
  MeshLayout layout_;
  std::vector<std::vector<std::uint32_t>*> groups_;  ///< That the next elements belong to.
};

}  // namespace stiction
