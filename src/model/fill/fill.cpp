// A level rises through the region. Copies are tried at random spots of it, and each that has room
// is dropped. The bed so keeps just below the level, and a copy has only a short way to go.
#include "model/fill/fill.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "model/copies.hpp"
#include "model/fill/dropper.hpp"
#include "model/population.hpp"
#include "model/size_law.hpp"

namespace stiction {
namespace {

// In diameters of a typical copy: the height of a level, and the tries for each square of it.
constexpr double level_height = 0.5;
constexpr double tries_per_square = 4;
constexpr double least_tries = 64;
constexpr double most_levels = 1e5;

/// Turns -z the way that gravity pulls.
Quat upright_in(const Vec3& gravity) {
  if (norm(gravity) == 0) return {};
  const Vec3 down = normalized(gravity);
  if (down.z > 1 - 1e-12) return {0, {1, 0, 0}};
  return normalized(Quat{1 - down.z, cross(Vec3{0, 0, -1}, down)});
}

/// A box for each element of every soft body and cloth. It has no parts if there are none.
Shape soft_elements(const std::map<std::uint32_t, SoftBody>& shaped, const World& world) {
  Shape boxes;
  for (std::size_t body = 0; body < world.state.body_count(); ++body) {
    const auto found = shaped.find(world.state.tags[body].kind);
    if (found == shaped.end()) continue;
    const SoftBody& soft = found->second;
    const Pose frame = world.state.poses[body] * Pose{-world.model.kinds[found->first].center, {}};
    soft.for_each_element([&](const auto& corners) {
      Aabb box;
      for (const std::uint32_t corner : corners) box.include(frame * soft.rest[corner]);
      box = box.grown(soft.thickness / 2 + 1e-3 * largest(box.size()));
      boxes.parts.push_back({Box{box.size() * 0.5}, {box.center(), {}}});
    });
  }
  return boxes;
}

class Filling {
 public:
  Filling(const Item& item, const Fill& fill, std::uint32_t number, Shape region, World& world)
      : item_(item),
        fill_(fill),
        number_(number),
        model_(world.model),
        state_(world.state),
        kind_(model_.kinds[number]),
        collider_(model_.colliders[kind_.shape]),
        region_(std::move(region)),
        frame_{kind_.placement.position, upright_in(model_.gravity)},
        bounds_(exact_bounds(region_, {{}, inverse(frame_.rotation)})),
        random_(fill.seed) {
    const double volume =
        mass_properties(model_.shapes[kind_.shape]).value_or(MassProperties{}).volume;
    spacing_ =
        std::cbrt(6 * volume / std::numbers::pi) * (kind_.sizes ? kind_.sizes->typical() : 1);
    check_sizes();
  }

  void run(const Shape& soft) {
    fill::Dropper dropper(region_, frame_.position, frame_.rotation, spacing_);
    std::optional<Collider> soft_collider;
    if (!soft.parts.empty()) dropper.avoid({&soft_collider.emplace(soft), {}, {}});
    for (std::size_t body = 0; body < state_.body_count(); ++body) {
      const BodyTag& tag = state_.tags[body];
      const BodyKind& other = model_.kinds[tag.kind];
      if (!other.collide || deforms(other.type)) continue;
      dropper.avoid({&model_.colliders[other.shape], state_.poses[body], {}, tag.scale});
    }
    const Vec3 size = bounds_.size() / spacing_;
    // The levels above the region fall on its top, where the last hollows are hard to hit.
    const auto levels = static_cast<int>(size.z / level_height) + 4;
    const double tries =
        std::min(tries_per_square * size.x * size.y, std::max(4096.0, 8 * expected_count()));
    scale_ = copy_scale(kind_, 0);
    for (int level = 0; level < levels && wants_more(); ++level) {
      for (auto left = static_cast<std::int64_t>(std::max(tries, least_tries));
           left > 0 && wants_more(); --left) {
        try_copy(dropper, level);
      }
    }
    check_outcome();
  }

 private:
  [[nodiscard]] double next_mass() const { return body_mass(model_, {0, number_, 0, scale_}); }

  [[nodiscard]] double expected_count() const {
    if (fill_.count) return static_cast<double>(*fill_.count);
    const double typical = kind_.sizes ? kind_.sizes->typical() : 1;
    return fill_.mass ? *fill_.mass / body_mass(model_, {0, number_, 0, typical}) : infinity;
  }

  [[nodiscard]] bool wants_more() const {
    const auto count = static_cast<std::int64_t>(state_.emitted[number_]);
    if (fill_.count) return count < *fill_.count;
    return !fill_.mass || count == 0 || mass_ + next_mass() / 2 < *fill_.mass;
  }

  void check_sizes() const {
    const Vec3 size = bounds_.size();
    const Vec3 copies = max(size / spacing_, {1, 1, 1});
    const double room = copies.x * copies.y * copies.z;
    if (room > 5.0 * most_bodies || copies.z > most_levels ||
        std::min(room, expected_count()) > most_bodies) {
      item_.refuse(
          "the `region` is {:.4g} m long and has room for about {:.2g} copies of {:.4g} m, which "
          "is too many. Make it smaller. If it is a mesh in millimetres, add `scale: 0.001`.",
          largest(size), room, spacing_);
    }
    const double widest =
        2 * collider_.sphere_radius() * (kind_.sizes ? kind_.sizes->largest() : 1);
    if (widest >= -largest(-size)) {
      item_.refuse("the `region` is {:.4g} m thick, so a sphere of {:.4g} m does not fit in it.",
                   -largest(-size), widest);
    }
  }

  void try_copy(fill::Dropper& dropper, int level) {
    const Aabb inner = bounds_.grown(-1.001 * collider_.sphere_radius() * scale_);
    const double height = inner.low.z + (level + random_.uniform()) * level_height * spacing_;
    const Vec3 spot{random_.uniform(inner.low.x, inner.high.x),
                    random_.uniform(inner.low.y, inner.high.y), std::min(height, inner.high.z)};
    const Quat rotation = fill_.random_rotation ? draw_rotation(random_) : kind_.placement.rotation;
    MovingShape copy{&collider_, {frame_ * spot, rotation}, {}, scale_};
    if (!dropper.drop(copy)) return;
    if (state_.body_count() >= most_bodies) {
      item_.refuse("`fill` brings the scene to more than {} bodies.", most_bodies);
    }
    append_body(model_, number_, copy.pose, scale_, state_);
    mass_ += next_mass();
    scale_ = copy_scale(kind_, state_.emitted[number_]);
  }

  void check_outcome() const {
    const std::uint64_t count = state_.emitted[number_];
    if (count == 0) {
      item_.refuse(
          "no copy fits in the `region`, which is placed at the body's `position`. It is too "
          "small, or other bodies take it up. A closed mesh is solid unless it has `hollow: true`, "
          "and a vessel holds only what it surrounds on every side: `convex: true` gives its "
          "hull.");
    }
    if ((fill_.count || fill_.mass) && wants_more()) {
      item_.refuse("the `region` is full with {} copies, of {:.6g} kg. Enlarge it, or lower `{}`.",
                   count, mass_, fill_.count ? "count" : "mass");
    }
  }

  const Item& item_;
  const Fill& fill_;
  std::uint32_t number_;
  const Model& model_;
  StateData& state_;
  const BodyKind& kind_;
  const Collider& collider_;
  Shape region_;
  Pose frame_;   ///< Its z points against gravity.
  Aabb bounds_;  ///< Of the region, in that frame.
  Random random_;
  double spacing_ = 0;  ///< The diameter of a sphere with a copy's mean volume.
  double scale_ = 1;    ///< Of the next copy.
  double mass_ = 0;     ///< So far.
};

void sort_by_kind(StateData& state) {
  std::vector<std::uint32_t> order(state.body_count());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return state.tags[a].kind < state.tags[b].kind;
  });
  for_each_body_field(state, [&](const char* /*name*/, auto& field) {
    const auto before = field;
    for (std::size_t body = 0; body < order.size(); ++body) field[body] = before[order[body]];
  });
  for (std::uint32_t body = 0; body < order.size(); ++body) state.tags[body].id = body;
}

}  // namespace

void place_fills(const Scene& scene, ShapeLibrary& shapes,
                 const std::map<std::uint32_t, SoftBody>& shaped, World& world) {
  std::optional<Shape> soft;
  for (std::uint32_t kind = 0; kind < scene.bodies.size(); ++kind) {
    const Body& body = scene.bodies[kind];
    const Fill* fill = body.copies ? std::get_if<Fill>(&*body.copies) : nullptr;
    if (fill == nullptr) continue;
    const Item item = body_item(scene, kind);
    if (!mass_properties(world.model.shapes[world.model.kinds[kind].shape])) {
      item.refuse("`fill` needs a solid `shape`, not a plane or a sheet.");
    }
    Shape region = shapes.make(item, fill->region, BodyType::fixed);
    if (!std::all_of(region.parts.begin(), region.parts.end(), fill::is_room)) {
      item.refuse(
          "the `region` of `fill` encloses no volume. Use a solid shape, or a vessel's mesh.");
    }
    if (!soft) soft = soft_elements(shaped, world);
    Filling(item, *fill, kind, std::move(region), world).run(*soft);
  }
  if (soft) sort_by_kind(world.state);
}

}  // namespace stiction
