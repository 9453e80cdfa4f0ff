#include "model/joints.hpp"

#include <algorithm>

#include <set>

#include "math/turn.hpp"
#include "model/body_finder.hpp"
#include "model/joint_drives.hpp"

namespace stiction {
namespace {

void check_keys_fit_type(const Item& item, const Joint& joint) {
  const bool tendon = joint.type == JointType::tendon;
  const bool has_axis = joint.type == JointType::hinge || joint.type == JointType::slider;
  const bool has_coordinate = has_axis || joint.type == JointType::distance || tendon;
  const auto only_if = [&](bool fits, bool given, std::string_view key, std::string_view types) {
    if (given && !fits) item.refuse("`{}` is only for {} joints.", key, types);
  };
  only_if(has_axis, joint.axis.has_value(), "axis", "hinge and slider");
  only_if(joint.type == JointType::distance, joint.other_anchor.has_value(), "other_anchor",
          "distance");
  constexpr std::string_view with_coordinate = "hinge, slider, distance and tendon";
  only_if(has_coordinate, joint.limits.has_value(), "limits", with_coordinate);
  only_if(has_coordinate, joint.motor.has_value(), "motor", with_coordinate);
  only_if(has_coordinate, joint.friction != 0, "friction", with_coordinate);
  only_if(has_coordinate, joint.armature != 0, "armature", with_coordinate);
  only_if(has_coordinate, joint.stiffness != 0, "stiffness", with_coordinate);
  only_if(has_coordinate, joint.rest != 0, "rest", with_coordinate);
  only_if(has_coordinate, joint.damping != 0, "damping", with_coordinate);
  only_if(has_axis, joint.position != 0, "position", "hinge and slider");
  only_if(tendon, !joint.terms.empty(), "terms", "tendon");
  const bool joins = !joint.bodies[0].empty() || !joint.bodies[1].empty();
  if (tendon && (joins || joint.anchor || joint.collide)) {
    item.refuse(
        "a tendon ties the joints in its `terms`. Remove `bodies`, `anchor` and `collide`.");
  }
  if (!tendon && !joins) item.refuse("the key `bodies` is missing.");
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
  const Vec3 back{0, 0, -item.number("position", joint.position)};
  if (joint.position == 0) return;
  model.b.frame =
      model.b.frame *
      (joint.type == JointType::hinge ? Pose{{}, from_rotation_vector(back)} : Pose{back, {}});
}

void keep_apart(std::uint32_t a, std::uint32_t b, Model& model) {
  model.apart.push_back({std::min(a, b), std::max(a, b)});
}

void join_bodies(const Item& item, const Joint& joint, const BodyFinder& bodies, JointModel& model,
                 Model& whole) {
  const JoinedBody a = bodies.find(item, joint.bodies[0]);
  const JoinedBody b = bodies.find(item, joint.bodies[1]);
  if (a.id == b.id) item.refuse("`bodies` must be two different bodies.");
  if (!a.rigid && !b.rigid) item.refuse("one of its `bodies` must be rigid, or nothing can move.");
  build_drives(item, joint, joint.position, model, whole.warnings);
  place_frames(item, joint, a, b, model);
  model.collide = joint.collide;
  if (!model.collide) keep_apart(a.id, b.id, whole);
}

void build_exclusions(const Scene& scene, const BodyFinder& bodies, Model& model) {
  constexpr std::size_t most_named = 3000;  // The pairs grow with the square.
  for (std::size_t index = 0; index < scene.exclusions.size(); ++index) {
    const Exclusion& exclusion = scene.exclusions[index];
    const Item item(exclusion.origin, "exclusions", index, "");
    if (exclusion.bodies.size() < 2 || exclusion.bodies.size() > most_named)
      item.refuse("`bodies` must name from 2 to {} bodies.", most_named);
    std::vector<std::uint32_t> ids;
    for (const std::string& name : exclusion.bodies) {
      const std::uint32_t id = bodies.find(item, name).id;
      if (id == world_id) item.refuse("the world has no surface. Name one of its fixed bodies.");
      for (const std::uint32_t other : ids) keep_apart(id, other, model);
      ids.push_back(id);
    }
  }
}

}  // namespace

void build_joints(const Scene& scene, World& world) {
  if (scene.joints.empty() && scene.exclusions.empty()) return;
  const BodyFinder bodies(world);
  std::set<std::string> names;
  for (const Joint& joint : scene.joints) {
    const Item item(joint.origin, "joints", names.size(), joint.name);
    JointModel model;
    model.name = name_or_default(item, joint.name, "joint", names.size());
    if (!names.insert(model.name).second) item.refuse("another joint has the same name.");

    check_keys_fit_type(item, joint);
    model.type = joint.type;
    if (joint.type != JointType::tendon) join_bodies(item, joint, bodies, model, world.model);
    world.model.joints.push_back(std::move(model));
    world.state.joints.push_back({joint.position});
  }
  build_tendons(scene, world);
  build_exclusions(scene, bodies, world.model);
  auto& apart = world.model.apart;
  std::sort(apart.begin(), apart.end());
  apart.erase(std::unique(apart.begin(), apart.end()), apart.end());
}

}  // namespace stiction
