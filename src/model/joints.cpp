#include "model/joints.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/item.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

struct JoinedBody {
  std::uint32_t id = world_id;
  Pose pose;
  bool rigid = false;
};

/// Finds bodies by name in logarithmic time. At the start a body's id is its index.
class BodyFinder {
 public:
  explicit BodyFinder(const World& world) : world_(world) {
    std::uint64_t first = 0;
    for (std::uint32_t kind = 0; kind < world.model.kinds.size(); ++kind) {
      kinds_[world.model.kinds[kind].name] = {kind, first};
      first += world.state.emitted[kind];
    }
  }

  [[nodiscard]] JoinedBody find(const Item& joint, const std::string& name) const {
    if (name == "world") return {};
    auto found = kinds_.find(name);
    const std::optional<CopyName> copy =
        found == kinds_.end() ? parse_copy_name(name) : std::nullopt;
    if (copy) found = kinds_.find(copy->stem);
    if (found == kinds_.end()) {
      std::vector<std::string> known{"world"};
      for (const BodyKind& kind : world_.model.kinds) known.push_back(kind.name);
      joint.refuse("unknown body {}. {}", quoted_text(name),
                   suggest(copy ? copy->stem : name, known));
    }
    const BodyKind& kind = world_.model.kinds[found->second.kind];
    const std::uint64_t count = world_.state.emitted[found->second.kind];
    if (kind.emitter) {
      joint.refuse("{} comes from an emitter, so it is not there to join.", quoted_text(name));
    }
    if (copy && !kind.copied) joint.refuse("{} has no copies.", quoted_text(kind.name));
    if (kind.copied && (!copy || copy->copy >= count)) {
      joint.refuse("{0} is not one body. The copies are {1}[0] to {1}[{2}].", quoted_text(name),
                   kind.name, count - 1);
    }
    const auto id = static_cast<std::uint32_t>(found->second.first + (copy ? copy->copy : 0));
    return {id, world_.state.poses[id], kind.type == BodyType::rigid};
  }

 private:
  struct Range {
    std::uint32_t kind = 0;
    std::uint64_t first = 0;
  };
  const World& world_;
  std::map<std::string_view, Range> kinds_;
};

/// The shortest rotation that takes z to a unit vector.
Quat turn_z_to(const Vec3& axis) {
  const double sine = std::hypot(axis.x, axis.y);
  const Vec3 about = normalized({-axis.y, axis.x, 0}, {1, 0, 0});
  return from_rotation_vector(about * std::atan2(sine, axis.z));
}

void check_motor(const Item& item, const Motor& motor) {
  item.number("velocity", motor.velocity);
  item.not_negative("max_force", motor.max_force.value_or(0));
  item.number("position", motor.position.value_or(0));
  const bool springy = item.not_negative("stiffness", motor.stiffness) +
                           item.not_negative("damping", motor.damping) >
                       0;
  if (motor.position && motor.velocity != 0) {
    item.refuse("a `motor` takes a `velocity` or a `position`, not both.");
  }
  if (motor.position && !springy) {
    item.refuse("a `motor` with a `position` needs a `stiffness` or a `damping` above zero.");
  }
  if (!motor.position && springy) {
    item.refuse("a motor's `stiffness` and `damping` pull toward a `position`. Add `position: 0`.");
  }
}

void check_keys_fit_type(const Item& item, const Joint& joint) {
  const bool has_axis = joint.type == JointType::hinge || joint.type == JointType::slider;
  const bool has_coordinate = has_axis || joint.type == JointType::distance;
  const auto only_if = [&](bool fits, bool given, std::string_view key, std::string_view types) {
    if (given && !fits) item.refuse("`{}` is only for {} joints.", key, types);
  };
  only_if(has_axis, joint.axis.has_value(), "axis", "hinge and slider");
  only_if(joint.type == JointType::distance, joint.other_anchor.has_value(), "other_anchor",
          "distance");
  constexpr std::string_view with_coordinate = "hinge, slider and distance";
  only_if(has_coordinate, joint.limits.has_value(), "limits", with_coordinate);
  only_if(has_coordinate, joint.motor.has_value(), "motor", with_coordinate);
  only_if(has_coordinate, joint.friction != 0, "friction", with_coordinate);
  only_if(has_coordinate, joint.armature != 0, "armature", with_coordinate);
  if (has_axis && !joint.axis) item.refuse("this joint needs an `axis`, such as [0, 0, 1].");
  if (!joint.anchor && (joint.type == JointType::ball || joint.type == JointType::hinge)) {
    item.refuse("this joint needs an `anchor`: the point in the world that it turns about.");
  }
}

/// An end that is not given is the body's centre. A lone anchor belongs to the world, if that is
/// one of the two.
std::array<Vec3, 2> distance_ends(const Item& item, const Joint& joint, const JoinedBody& a,
                                  const JoinedBody& b) {
  std::optional<Vector3> first = joint.anchor;
  std::optional<Vector3> second = joint.other_anchor;
  if (b.id == world_id && !second) std::swap(first, second);
  if ((a.id == world_id && !first) || (b.id == world_id && !second)) {
    item.refuse("a distance joint to the world needs an `anchor`.");
  }
  return {first ? item.vector("anchor", *first) : a.pose.position,
          second ? item.vector("other_anchor", *second) : b.pose.position};
}

void place_frames(const Item& item, const Joint& joint, const JoinedBody& a, const JoinedBody& b,
                  JointModel& model) {
  std::array<Vec3, 2> ends;
  Quat axes;
  if (joint.type == JointType::distance) {
    ends = distance_ends(item, joint, a, b);
    model.length = norm(ends[0] - ends[1]);
    if (model.length == 0) {
      item.refuse("the two ends coincide. Set `anchor` and `other_anchor`, or use a ball joint.");
    }
    axes = turn_z_to((ends[0] - ends[1]) / model.length);
  } else {
    ends.fill(joint.anchor ? item.vector("anchor", *joint.anchor)
                           : (a.rigid ? a : b).pose.position);
    if (joint.axis) axes = turn_z_to(item.direction("axis", *joint.axis));
  }
  const auto attach = [&](const JoinedBody& body, const Vec3& anchor) {
    const Quat back = inverse(body.pose.rotation);
    return JointEnd{body.id, {back * (anchor - body.pose.position), back * axes}};
  };
  model.a = attach(a, ends[0]);
  model.b = attach(b, ends[1]);
}

void check_limits(const Item& item, const Joint& joint, std::vector<std::string>& warnings) {
  if (!joint.limits) return;
  const double low = item.number("limits", (*joint.limits)[0]);
  const double high = item.number("limits", (*joint.limits)[1]);
  if (low > high) item.refuse("`limits` are [low, high], but {} is above {}.", low, high);
  if (low > 0 || high < 0) {
    warnings.push_back(item.say("the coordinate starts at zero, which is outside its `limits`."));
  }
  const auto like_degrees = [](double angle) { return std::fmod(angle, 5) == 0; };
  const double widest = std::max(-low, high);
  if (joint.type == JointType::hinge && widest >= 15 && widest <= 360 && like_degrees(low) &&
      like_degrees(high)) {
    warnings.push_back(
        item.say("`limits` are in radians, and [{}, {}] looks like degrees.", low, high));
  }
}

}  // namespace

void build_joints(const Scene& scene, World& world) {
  if (scene.joints.empty()) return;
  const BodyFinder bodies(world);
  std::set<std::string> names;
  for (const Joint& joint : scene.joints) {
    const Item item(joint.origin, "joints", names.size(), joint.name);
    JointModel model;
    model.name = name_or_default(item, joint.name, "joint", names.size());
    if (!names.insert(model.name).second) item.refuse("another joint has the same name.");

    const JoinedBody a = bodies.find(item, joint.bodies[0]);
    const JoinedBody b = bodies.find(item, joint.bodies[1]);
    if (a.id == b.id) item.refuse("`bodies` must be two different bodies.");
    if (!a.rigid && !b.rigid)
      item.refuse("one of its `bodies` must be rigid, or nothing can move.");
    check_keys_fit_type(item, joint);
    check_limits(item, joint, world.model.warnings);
    if (joint.motor) check_motor(item, *joint.motor);

    model.type = joint.type;
    place_frames(item, joint, a, b, model);
    model.limits = joint.limits;
    model.motor = joint.motor;
    model.friction = item.not_negative("friction", joint.friction);
    model.armature = item.not_negative("armature", joint.armature);
    model.collide = joint.collide;
    if (!model.collide) world.model.apart.push_back({std::min(a.id, b.id), std::max(a.id, b.id)});
    world.model.joints.push_back(std::move(model));
  }
  std::sort(world.model.apart.begin(), world.model.apart.end());
  world.state.joints.resize(world.model.joints.size());
}

}  // namespace stiction
