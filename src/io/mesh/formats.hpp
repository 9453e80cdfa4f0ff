// The readers behind read_mesh, and what they share.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "math/vec3.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// A name for the faces from one on, up to the next run.
struct FaceRun {
  std::string name;
  std::size_t first_face = 0;
};

/// Each reader checks that its vertices are finite and its corners in range.
struct Polygons {
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> corners;
  std::vector<std::size_t> ends;     ///< Of each face, in `corners`.
  std::vector<FaceRun> object_runs;  ///< OBJ: one for each `o`, and each `g`.
  std::vector<FaceRun> group_runs;

  MeshLayout layout;  ///< Its UVs and groups.

  void end_face() { ends.push_back(corners.size()); }
};

[[nodiscard]] Polygons read_obj(std::string_view bytes, const std::string& name);
[[nodiscard]] Polygons read_stl(std::string_view bytes, const std::string& name);
[[nodiscard]] Polygons read_ply(std::string_view bytes, const std::string& name);

/// Refuses a file with no faces.
[[nodiscard]] Triangles triangulated(const Polygons& polygons, const std::string& name);

/// Takes three numbers from the front of `words`, or refuses that line of the file.
[[nodiscard]] Vec3 take_vertex(std::string_view& words, const std::string& name, std::size_t line);

template <class Value>
[[nodiscard]] Value load_binary(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Value)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<Value>(copy);
}

}  // namespace stiction
