#include "io/verify/frame_surface.hpp"

#include <algorithm>

#include "model/population.hpp"

namespace stiction {
namespace {

std::vector<IndexTriangle> own_triangles(const RecordedShape& shape) {
  if (!shape.deforms()) return shape.mesh.triangles;
  const bool skinned = std::any_of(shape.tie_corners.begin(), shape.tie_corners.end(),
                                   [](const IndexTetrahedron& tie) { return tie[0] != tie[1]; });
  if (skinned) return corners_of(survey_faces(shape.tetrahedra).boundary);
  std::vector<IndexTriangle> triangles;
  for (const auto& [a, b, c] : shape.mesh.triangles) {
    triangles.push_back(
        {shape.tie_corners[a][0], shape.tie_corners[b][0], shape.tie_corners[c][0]});
  }
  return triangles;
}

std::span<const std::uint32_t> leaders_of(const VerifiedScene& scene, const PlacedBody& body) {
  const SoftBody* soft = find_soft_body(scene.model, body.tag.id);
  if (soft == nullptr || soft->rest.size() != body.vertices.size()) return {};
  return scene.leaders[soft - scene.model.soft_bodies.data()];
}

PlacedBody place_body(const VerifiedScene& scene, const RecordedFrame& frame, std::size_t index) {
  const RecordedKind& kind = scene.header.kinds[frame.bodies[index].kind];
  const RecordedShape& shape = scene.header.shapes[kind.shape];
  const bool animated = scene.model.kinds[frame.bodies[index].kind].animated;
  PlacedBody body{frame.bodies[index], animated ? BodyType::kinematic : kind.type, shape.solid};
  if (const DeformedBody* deformed = frame.deformed_body(index)) {
    body.vertices = deformed->positions;
    body.triangles = scene.triangles[kind.shape];
    if (!animated) body.leaders = leaders_of(scene, body);
  } else if (shape.radius > 0) {
    body.vertices = {frame.positions[index]};
    body.radius = shape.radius * frame.scale(index);
  } else if (!shape.deforms()) {
    for (const Vec3& vertex : shape.mesh.vertices)
      body.vertices.push_back(frame.place(index, vertex));
    body.triangles = scene.triangles[kind.shape];
  }
  double reach = largest(abs(frame.positions[index]));
  for (const Vec3& vertex : body.vertices) reach = std::max(reach, largest(abs(vertex)));
  for (const RecordedPlane& plane : shape.planes) {
    body.planes.push_back(
        {frame.place(index, plane.point), frame.orientations[index] * plane.normal});
    reach = std::max(reach, largest(abs(body.planes.back().point)));
  }
  body.rounding = 0x1p-44 * (reach + body.radius);
  return body;
}

}  // namespace

VerifiedScene::VerifiedScene(const RecordingHeader& recorded, const Model& built)
    : header(recorded), model(built) {
  for (const RecordedShape& shape : header.shapes) triangles.push_back(own_triangles(shape));
  for (const SoftBody& soft : model.soft_bodies) {
    std::vector<std::uint32_t>& own = leaders.emplace_back(soft.rest.size(), unpinned);
    for (const PinModel& pin : soft.pins) {
      for (const std::uint32_t vertex : pin.vertices) own[vertex] = pin.body.value_or(world_id);
    }
  }
}

bool PlacedBody::is_fastened(std::uint32_t vertex, const PlacedBody& other) const {
  if (leaders.empty() || leaders[vertex] == VerifiedScene::unpinned) return false;
  return leaders[vertex] == other.tag.id || !moves_freely(other.type);
}

std::vector<PlacedBody> place_bodies(const VerifiedScene& scene, const RecordedFrame& frame) {
  std::vector<PlacedBody> bodies;
  bodies.reserve(frame.body_count);
  for (std::size_t i = 0; i < frame.body_count; ++i) bodies.push_back(place_body(scene, frame, i));
  return bodies;
}

bool must_not_cross(const Model& model, const PlacedBody& a, const PlacedBody& b) {
  if (a.tag.id == b.tag.id ? !deforms(a.type) : !moves_freely(a.type) && !moves_freely(b.type)) {
    return false;
  }
  return model.may_collide(model.kinds[a.tag.kind], a.tag.id, model.kinds[b.tag.kind], b.tag.id);
}

}  // namespace stiction
