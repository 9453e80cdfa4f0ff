#include "model/pins.hpp"

#include <optional>
#include <string>
#include <vector>

#include "model/near_vertices.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"
#include "model/vertex_groups.hpp"

namespace stiction {
namespace {

void follow_body(const Item& item, const Pin& pin, const World& world, PinModel& model) {
  if (pin.body.empty() || pin.body == "world") return;
  model.body = find_body(world.model, world.state, pin.body);
  if (!model.body) {
    std::vector<std::string> known;
    for (const BodyKind& kind : world.model.kinds) known.push_back(kind.name);
    item.refuse("a pin follows the unknown body {}. {}", quoted_text(pin.body),
                suggest(pin.body, known));
  }
  const BodyKind& leader = world.model.kinds[world.state.tags[*model.body].kind];
  if (deforms(leader.type) && !leader.animated) {
    item.refuse("a pin cannot follow {}, which deforms.", quoted_text(pin.body));
  }
  if (leader.until) {
    item.refuse("a pin cannot follow {}, which is taken away by `until`.", quoted_text(pin.body));
  }
  if (pin.velocity != Vector3{} || pin.angular_velocity != Vector3{}) {
    item.refuse("a pin that follows a `body` has no `velocity` or `angular_velocity` of its own.");
  }
  model.body_start = world.state.poses[*model.body];
}

bool same_motion(const PinModel& a, const PinModel& b) {
  return a.body == b.body && a.velocity.linear == b.velocity.linear &&
         a.velocity.angular == Vec3{} && b.velocity.angular == Vec3{};
}

}  // namespace

void pin_vertices(const Item& item, const Body& body, const World& world, SoftBody& soft) {
  const Aabb extent = bounds_of(soft.rest);
  std::vector<std::optional<std::size_t>> holders(soft.rest.size());
  for (const Pin& pin : body.pins) {
    const std::size_t number = soft.pins.size();
    PinModel& model = soft.pins.emplace_back();
    model.velocity = {item.vector("velocity", pin.velocity),
                      item.vector("angular_velocity", pin.angular_velocity)};
    follow_body(item, pin, world, model);
    // A box that ends on a face holds it, whichever way placing it was rounded.
    const Aabb box = Aabb{item.vector("min", pin.min), item.vector("max", pin.max)}.grown(
        1e-9 * largest(extent.size()));
    const std::vector<bool> named = pin.within ? near_vertices(item, pin, model.body, world, soft)
                                    : names_vertices(pin) ? named_vertices(item, body, pin, soft)
                                                          : std::vector<bool>{};
    std::size_t inside = 0;
    for (std::uint32_t vertex = 0; vertex < soft.rest.size(); ++vertex) {
      if (named.empty() ? !box.contains(soft.rest[vertex]) : !named[vertex]) continue;
      model.centroid += soft.rest[vertex];
      ++inside;
      std::optional<std::size_t>& holder = holders[vertex];
      if (!holder) {
        holder = number;
        model.vertices.push_back(vertex);
      } else if (!same_motion(soft.pins[*holder], model)) {
        item.refuse("pins[{}] and pins[{}] move one vertex in two ways. Part their boxes.", *holder,
                    number);
      }
    }
    if (inside == 0) {
      item.refuse("pins[{}] holds no vertex. Its box is in the world, where the body spans {}.",
                  number, span_text(extent));
    }
    model.centroid = model.centroid / static_cast<double>(inside);
  }
  std::erase_if(soft.pins, [](const PinModel& pin) { return pin.vertices.empty(); });
}

}  // namespace stiction
