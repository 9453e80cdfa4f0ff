#include "io/picture/cast.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "model/spelling.hpp"

namespace stiction::picture {

Cast::Cast(const RecordingHeader& header, const std::vector<std::string>& hidden)
    : header_(header), hidden_(header.kinds.size()) {
  for (const RecordedShape& shape : header.shapes) {
    meshes_.push_back(shape.radius > 0 || shape.deforms() ? ShadedMesh{} : shaded(shape.mesh));
  }
  std::vector<std::string> names;
  for (const RecordedKind& kind : header.kinds) names.push_back(kind.name);
  for (const std::string& name : hidden) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
      refuse("--hide: the scene has no body {}. {}", quoted_text(name), suggest(name, names));
    }
    hidden_[found - names.begin()] = true;
  }
}

std::vector<Item> Cast::items(const RecordedFrame& frame, Colouring colouring) const {
  std::vector<Item> items;
  items.reserve(frame.body_count);
  for (std::uint32_t body = 0; body < frame.body_count; ++body) {
    const std::uint32_t kind = frame.bodies[body].kind;
    const RecordedShape& shape = shape_of(header_, frame.bodies[body]);
    if (hidden_[kind] || shape.mesh.triangles.empty()) continue;
    const ShadedMesh* mesh = shape.radius > 0 ? nullptr : &meshes_[header_.kinds[kind].shape];
    std::shared_ptr<const ShadedMesh> deformed;
    if (const DeformedBody* now = frame.deformed_body(body)) {
      deformed =
          std::make_shared<ShadedMesh>(shaded(shape, *now, frame.positions[body], colouring));
      mesh = deformed.get();
    }
    const double reach = mesh == nullptr ? shape.radius : mesh->reach;
    items.push_back({frame.pose(body), frame.scale(body), reach * frame.scale(body), mesh,
                     shape.solid, body, deformed});
  }
  return items;
}

std::vector<RecordedPlane> Cast::planes(const RecordedFrame& frame) const {
  std::vector<RecordedPlane> planes;
  for (std::size_t body = 0; body < frame.body_count; ++body) {
    if (hidden_[frame.bodies[body].kind]) continue;
    for (const RecordedPlane& plane : shape_of(header_, frame.bodies[body]).planes) {
      planes.push_back({frame.place(body, plane.point), frame.orientations[body] * plane.normal});
    }
  }
  return planes;
}

}  // namespace stiction::picture
