#include "model/bodies.hpp"

#include <algorithm>
#include <map>

#include "geometry/inertia.hpp"
#include "model/animation.hpp"
#include "model/copies.hpp"
#include "model/fill/fill.hpp"
#include "model/item.hpp"
#include "model/materials.hpp"
#include "model/motion.hpp"
#include "model/population.hpp"
#include "model/shape_library.hpp"
#include "model/size_law.hpp"
#include "model/soft_bodies.hpp"
#include "model/timeline.hpp"

namespace stiction {
namespace {

bool is_set(const Vector3& value) { return value != Vector3{}; }

void check_keys_fit_type(const Item& item, const Body& body) {
  const bool moves = is_set(body.velocity) || is_set(body.angular_velocity);
  if (body.type == BodyType::fixed && moves) {
    item.refuse(
        "a fixed body has no `velocity` or `angular_velocity`. Use `type: kinematic` to move it, "
        "or `surface_velocity` for a conveyor.");
  }
  if (body.type != BodyType::rigid && !deforms(body.type) &&
      (is_set(body.force) || is_set(body.torque))) {
    item.refuse(
        "`force` and `torque` cannot move a fixed or kinematic body. Remove them, or the `type`.");
  }
  if (body.type != BodyType::fixed && is_set(body.surface_velocity)) {
    item.refuse("`surface_velocity` needs `type: fixed`.");
  }
  if (body.type != BodyType::kinematic && body.motion) {
    item.refuse("`motion` needs `type: kinematic`.");
  }
  if (body.type != BodyType::cloth && body.thickness)
    item.refuse("`thickness` needs `type: cloth`.");
  if (body.type != BodyType::soft && body.resolution)
    item.refuse("`resolution` needs `type: soft`.");
  if (!deforms(body.type) && !body.pins.empty()) {
    item.refuse("`pins` need `type: soft` or `type: cloth`. A joint holds a rigid body.");
  }
  if (!deforms(body.type) && !body.regions.empty())
    item.refuse("`regions` need `type: soft` or `type: cloth`.");
  if (deforms(body.type) && (body.center_of_mass || body.inertia || !body.collide)) {
    item.refuse("`center_of_mass`, `inertia` and `collide` are not for soft bodies and cloth.");
  }
  if (body.until && (moves_freely(body.type) || is_animated(body))) {
    item.refuse("`until` is for fixed and kinematic bodies that do not deform.");
  }
  if (body.inertia && !body.mass) item.refuse("`inertia` needs a `mass`.");
  if (body.motion && !body.motion->keyframes.empty() && moves) {
    item.refuse("`keyframes` set the whole path. Remove `velocity` and `angular_velocity`.");
  }
}

Motion check_motion(const Item& item, Motion motion) {
  if (motion.keyframes.empty() && !motion.oscillation && !motion.displacement &&
      !motion.acceleration) {
    item.refuse(
        "`motion` needs `keyframes`, an `oscillation`, a `displacement` or an `acceleration`.");
  }
  motion.displacement.reset();
  motion.acceleration.reset();
  double before = -infinity;
  for (Keyframe& frame : motion.keyframes) {
    if (item.number("time", frame.time) <= before) {
      item.refuse("the times of `keyframes` must rise, but {} follows {}.", frame.time, before);
    }
    before = frame.time;
    if (!frame.position && !frame.rotation) {
      item.refuse("the keyframe at time {} needs a `position` or a `rotation`.", frame.time);
    }
    if (frame.position) item.vector("position", *frame.position);
    if (frame.rotation) frame.rotation = to_array(item.rotation("rotation", *frame.rotation));
  }
  if (const std::optional<Oscillation>& wave = motion.oscillation) {
    item.vector("amplitude", wave->amplitude);
    item.vector("angular_amplitude", wave->angular_amplitude);
    item.positive("frequency", wave->frequency);
    item.number("phase", wave->phase);
  }
  return motion;
}

void warn_of_motion(const Item& item, const BodyKind& kind, Model& model) {
  if (!kind.motion) return;
  const Pose& given = kind.placement;
  const Pose start = keyframed_pose(kind.motion->keyframes, given, 0);
  if ((given.position != Vec3{} && start.position != given.position) ||
      (given.rotation != Quat{} && norm((start.rotation * inverse(given.rotation)).v) > 1e-9)) {
    model.warnings.push_back(item.say(
        "`keyframes` are poses in the world, and start elsewhere than `position` and `rotation` "
        "say. Add a keyframe at time 0 to start there."));
  }
  const std::optional<Oscillation>& wave = kind.motion->oscillation;
  if (wave && wave->frequency * model.time_step > 0.125) {
    model.warnings.push_back(
        item.say("an oscillation of {} Hz gets under 8 steps a cycle. Set `time_step: {:.2g}`.",
                 wave->frequency, 0.05 / wave->frequency));
  }
}

Mat3 checked_inertia(const Item& item, const std::array<double, 6>& entries) {
  for (const double entry : entries) item.number("inertia", entry);
  const Mat3 inertia = to_tensor(entries);
  if (!is_possible_inertia(inertia)) {
    item.refuse(
        "no body has this `inertia`: each principal moment must be above zero, and at most the sum "
        "of the other two. Remove it to use the shape's.");
  }
  item.positive("inertia", trace(inertia));
  return inertia;
}

void set_mass(const Item& item, const Body& body, const MassProperties& unit, double density,
              BodyKind& kind) {
  kind.mass = body.mass ? item.positive("mass", *body.mass) : density * unit.volume;
  kind.center = body.center_of_mass ? to_vec3(*body.center_of_mass) : unit.center;
  kind.inertia = body.inertia ? checked_inertia(item, *body.inertia)
                              : unit.inertia * (kind.mass / unit.volume);
  const double mean = trace(kind.inertia) / 3;
  const Mat3 deviation = kind.inertia - Mat3::identity(mean);
  kind.isotropic = norm(deviation.x) + norm(deviation.y) + norm(deviation.z) <= 1e-13 * mean;
  if (kind.isotropic) kind.inertia = Mat3::identity(kind.inertia.x.x);
  if (kind.type != BodyType::rigid) return;
  kind.inverse_inertia = kind.isotropic ? Mat3::identity(1 / kind.inertia.x.x)
                                        : inverse(kind.inertia * (1 / mean)) * (1 / mean);
}

BodyKind build_kind(const Item& item, const Body& body, const BodyMaterial& material,
                    ShapeLibrary& shapes) {
  check_keys_fit_type(item, body);
  BodyKind kind;
  kind.type = body.type;
  kind.material = material.index;
  kind.placement = {item.vector("position", body.position),
                    item.rotation("rotation", body.rotation)};
  kind.velocity = {item.vector("velocity", body.velocity),
                   item.vector("angular_velocity", body.angular_velocity)};
  kind.load = {item.vector("force", body.force), item.vector("torque", body.torque)};
  kind.surface_velocity = item.vector("surface_velocity", body.surface_velocity);
  if (body.friction_axis) kind.friction_axis = item.direction("friction_axis", *body.friction_axis);
  if (body.motion) {
    kind.motion = check_motion(item, *body.motion);
    kind.displacement = make_timeline(item, "displacement", body.motion->displacement);
    kind.acceleration = make_timeline(item, "acceleration", body.motion->acceleration);
  }
  kind.copied = body.copies.has_value();
  kind.sizes = make_size_law(item, body);
  if (body.until) kind.until = item.positive("until", *body.until);
  kind.collide = body.collide;
  kind.animated = is_animated(body);
  if (kind.animated) {
    kind.type = BodyType::cloth;
    kind.shape = shapes.add_empty();
  }
  if (deforms(kind.type)) return kind;

  std::optional<Vec3> center;
  if (body.center_of_mass) center = item.vector("center_of_mass", *body.center_of_mass);
  const ShapeLibrary::Entry shape = shapes.add(item, body.shape, body.type, center);
  kind.shape = shape.index;
  if (shape.mass) {
    set_mass(item, body, *shape.mass, material.given->density, kind);
  } else if (body.mass || center) {
    item.refuse("a plane or a sheet has no `{}`. Remove it.",
                body.mass ? "mass" : "center_of_mass");
  }
  if (body.copies && std::holds_alternative<Emitter>(*body.copies)) {
    kind.emitter = std::get<Emitter>(*body.copies);
  }
  return kind;
}

void check_names(const Scene& scene, const Model& model) {
  std::map<std::string_view, std::size_t> first_use;
  for (std::size_t i = 0; i < model.kinds.size(); ++i) first_use.emplace(model.kinds[i].name, i);
  for (std::size_t i = 0; i < model.kinds.size(); ++i) {
    const std::string& name = model.kinds[i].name;
    const auto item = [&] { return Item(scene.bodies[i].origin, "bodies", i, name); };
    if (name == "world") item().refuse("joints use the name \"world\" for the world. Rename it.");
    if (first_use[name] != i) {
      item().refuse("bodies[{}] has the same name. Rename one of them.", first_use[name]);
    }
    const std::optional<CopyName> copy = parse_copy_name(name);
    const auto stem = copy ? first_use.find(copy->stem) : first_use.end();
    if (stem != first_use.end() && model.kinds[stem->second].copied) {
      item().refuse("the copies of bodies[{}] take such names. Rename one of them.", stem->second);
    }
  }
}

}  // namespace

void build_bodies(const Scene& scene, World& world) {
  Model& model = world.model;
  const std::vector<BodyMaterial> materials = build_materials(scene, model);
  ShapeLibrary shapes(model);
  std::map<std::uint32_t, SoftBody> shaped;
  std::size_t count = 0;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const Item item = body_item(scene, i);
    BodyKind& kind = model.kinds.emplace_back(build_kind(item, body, materials[i], shapes));
    kind.name = name_or_default(item, body.name, "body", i);
    warn_of_motion(item, kind, model);
    count += check_copies(item, body, count);
    if (kind.animated) {
      const SoftBody& soft = shaped[static_cast<std::uint32_t>(i)] =
          shape_animated_body(item, body, scene, model.warnings);
      for (const Vec3& point : soft.rest)
        kind.center += point / static_cast<double>(soft.rest.size());
    } else if (deforms(body.type)) {
      shaped[static_cast<std::uint32_t>(i)] =
          shape_soft_body(item, body, *materials[i].given, shapes, kind, model);
    }
  }
  check_names(scene, model);

  for_each_body_field(world.state,
                      [&](const char* /*name*/, auto& field) { field.reserve(count); });
  world.state.emitted.resize(model.kinds.size());
  for (std::uint32_t kind = 0; kind < model.kinds.size(); ++kind) {
    place_copies(model, kind, scene.bodies[kind], world.state);
  }
  place_fills(scene, shapes, shaped, world);
  if (!shaped.empty()) place_soft_bodies(scene, shaped, world);
}

}  // namespace stiction
