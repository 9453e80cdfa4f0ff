#include "model/near_vertices.hpp"

#include <algorithm>

#include "collision/narrow_phase.hpp"
#include "geometry/mass.hpp"
#include "geometry/tessellate.hpp"
#include "model/meshing/surface_probe.hpp"
#include "model/spelling.hpp"
#include "model/vertex_groups.hpp"

namespace stiction {

std::vector<bool> near_vertices(const Item& item, const Pin& pin,
                                std::optional<std::uint32_t> leader, const World& world,
                                const SoftBody& soft) {
  if (!leader) item.refuse("a pin's `within` is a distance from a `body`. Name one.");
  if (names_vertices(pin) || pin.min != Vector3{} || pin.max != Vector3{}) {
    item.refuse("a pin with `within` takes no box, `group` or `vertices`. Give each its own pin.");
  }
  const BodyTag& tag = world.state.tags[*leader];
  const BodyKind& kind = world.model.kinds[tag.kind];
  if (kind.animated) {
    item.refuse("`within` needs a body that keeps its shape, but {} is animated. Pin a `group`.",
                quoted_text(pin.body));
  }
  // Faces that were drawn touching are within no distance, however they were rounded.
  const double size = largest(bounds_of(soft.rest).size());
  const double within = item.not_negative("within", pin.within.value_or(0));
  const double radius = std::min(within, 1e6 * size) + 1e-5 * size;

  const Pose& pose = world.state.poses[*leader];
  const MovingShape shape{&world.model.colliders[kind.shape], pose, {}, tag.scale};
  const Collider ball(Shape{{Part{Sphere{1}, {}}}});
  NarrowPhase narrow_phase;
  std::vector<ContactPoint> points;
  std::vector<bool> near(soft.rest.size());
  for (std::size_t vertex = 0; vertex < near.size(); ++vertex) {
    points.clear();
    narrow_phase.collide({&ball, {soft.rest[vertex], {}}, {}, radius}, shape, radius, points);
    near[vertex] = std::any_of(points.begin(), points.end(),
                               [](const ContactPoint& point) { return point.gap <= 0; });
  }
  // A concave mesh touches only what is near its faces.
  if (const Shape& solid = world.model.shapes[kind.shape]; mass_properties(solid)) {
    const TriangleMesh surface = tessellate(solid);
    const SurfaceProbe probe(surface.vertices, surface.triangles);
    for (std::size_t vertex = 0; vertex < near.size(); ++vertex) {
      if (!near[vertex])
        near[vertex] = probe.encloses(inverse(pose) * soft.rest[vertex] / tag.scale);
    }
  }
  if (std::find(near.begin(), near.end(), true) == near.end()) {
    item.refuse("no vertex is within {:g} m of {}. Move the body onto it, or raise `within`.",
                within, quoted_text(pin.body));
  }
  return near;
}

}  // namespace stiction
