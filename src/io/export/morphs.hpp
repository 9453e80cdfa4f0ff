// What glTF needs of each frame of a body that deforms.
#pragma once

#include <span>
#include <vector>

#include "io/export/exporters.hpp"
#include "io/picture/shaded_mesh.hpp"

namespace stiction {

using Triple = std::array<float, 3>;

struct VertexAttributes {
  std::vector<Triple> positions;
  std::vector<Triple> normals;
  std::vector<Triple> colours;  ///< Empty, or in linear light.
  std::vector<float> values;    ///< What the colours will show.
};

[[nodiscard]] VertexAttributes attributes_of(const picture::ShadedMesh& mesh);

/// From a colour as a screen shows it.
[[nodiscard]] Vec3 linear_light(const Vec3& colour);

struct Morphs {
  picture::ShadedMesh first;
  std::vector<VertexAttributes> frames;  ///< About the centre of mass.

  void add(const RecordedShape& shape, const DeformedBody& body, const Vec3& center,
           Colouring colouring);
  /// A morph target: the difference from the first frame.
  [[nodiscard]] VertexAttributes change_by(std::size_t frame) const;
};

/// Turns values into colours, with one range for all bodies and frames.
void colour_morphs(std::span<Morphs* const> bodies);

/// Refuses a job with too many vertices or frames, or a colouring that morph targets cannot show.
void check_morphs_fit(const ExportJob& job);

}  // namespace stiction
