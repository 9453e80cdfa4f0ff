#include <algorithm>

#include "io/robot/formats.hpp"
#include "model/motion.hpp"

namespace stiction::robot {
namespace {

/// Frees what is welded to the ground, or welds what floats, as the entry's `type` asks.
void mount(const Item& item, const Entry& entry, Robot& robot) {
  if (entry.motion && entry.type != BodyType::kinematic)
    item.refuse("`motion` needs `type: kinematic`.");
  if (!entry.type) return;
  if (*entry.type == BodyType::soft || *entry.type == BodyType::cloth)
    item.refuse("a robot's `type` is that of its base: fixed, rigid or kinematic.");
  bool has_base = false;
  for (Link& link : robot.links) {
    if (link.parent != ground || link.scenery) continue;
    if (*entry.type == BodyType::rigid && robot.is_welded(link)) link.joint.reset();
    has_base = has_base || !link.joint;
    if (*entry.type == BodyType::rigid || link.joint) continue;
    link.joint = robot.drives.size();
    robot.drives.push_back(weld_named(robot.unused_joint_name(link.name + "_mount"), link.origin));
  }
  if (*entry.type == BodyType::rigid && !has_base)
    item.refuse(
        "`type: rigid` frees a robot's base, but this one's joints act on the world itself.");
}

class Placer {
 public:
  Placer(const Item& item, const Entry& entry, Robot& robot)
      : entry_(entry),
        robot_(robot),
        welding_(settle_masses(robot, entry.robot.inertia)),
        frame_{item.vector("position", entry.position), item.rotation("rotation", entry.rotation)},
        poses_(link_poses(robot)),
        carried_(entry.type == BodyType::kinematic) {
    if (entry.motion) frame_ = keyframed_pose(entry.motion->keyframes, frame_, 0);
    for (Pose& pose : poses_) pose = frame_ * pose;
  }

  Scene place(const Vector3& gravity) {
    scene_.notes = robot_.notes;
    if (carried_) add_carrier();
    for (std::size_t link = 0; link < robot_.links.size(); ++link) add_body(link, to_vec3(gravity));
    for (std::size_t link = 0; link < robot_.links.size(); ++link) add_joint(link);
    for (const Drive& drive : robot_.drives) {
      if (drive.joint.type != JointType::tendon) continue;
      Joint& tendon = scene_.joints.emplace_back(drive.joint);
      tendon.name = full_name(tendon.name);
      for (TendonTerm& term : tendon.terms) term.joint = full_name(term.joint);
    }
    for (const Closure& closure : robot_.closures) {
      const auto [a, b] = closure.links;
      Joint joint = closure.joint;
      joint.anchor = to_array((a == ground ? frame_ : poses_[a]) * closure.frames[0].position);
      join(joint, carrier(a), carrier(b));
    }
    add_exclusions();
    return std::move(scene_);
  }

 private:
  [[nodiscard]] std::string full_name(const std::string& name) const {
    return entry_.name + "/" + name;
  }
  [[nodiscard]] std::string body_name(std::size_t link) const {
    return link != ground ? full_name(robot_.links[link].name) : carried_ ? entry_.name : "world";
  }
  [[nodiscard]] std::size_t carrier(std::size_t link) const {
    return link == ground ? ground : welding_.carriers[link];
  }
  [[nodiscard]] bool is_fixed(std::size_t link) const {
    if (link == ground) return true;
    const Link& first = robot_.links[welding_.groups[link]];
    return first.scenery || (!carried_ && robot_.is_welded(first));
  }

  /// The kinematic body that the robot's base is welded to.
  void add_carrier() {
    scene_.bodies.push_back({.name = entry_.name,
                             .type = BodyType::kinematic,
                             .shape = shapes::Sphere{marker_size * size_of(robot_)},
                             .position = entry_.position,
                             .rotation = entry_.rotation,
                             .collide = false,
                             .motion = entry_.motion,
                             .origin = entry_.origin});
  }

  void add_body(std::size_t index, const Vec3& gravity) {
    const Link& link = robot_.links[index];
    Body body{.name = body_name(index),
              .type = is_fixed(index) ? BodyType::fixed : BodyType::rigid,
              .shape = shapes::Compound{link.parts},
              .material = entry_.material,
              .position = to_array(poses_[index].position),
              .rotation = to_array(poses_[index].rotation),
              .collide = link.collide,
              .origin = link.origin};
    const shapes::Part& first = link.parts.front();
    if (link.parts.size() == 1 && first.position == Vector3{} &&
        first.rotation == shapes::Part{}.rotation)
      body.shape = first.shape;
    if (!is_fixed(index) || !has_plane(link.parts)) {
      const Sym3 inertia = to_sym3(link.inertial.inertia);
      body.mass = link.inertial.mass;
      body.center_of_mass = to_array(link.inertial.center);
      body.inertia = {inertia.xx, inertia.yy, inertia.zz, inertia.xy, inertia.xz, inertia.yz};
    }
    if (!is_fixed(index) && link.lift != 0)
      body.force = to_array(gravity * (-link.lift * link.inertial.mass));
    if (body.material.empty() && link.friction) {
      // All robots share these, since the table of contact laws grows with the square.
      body.material = fmt::format("robot/friction {}", *link.friction);
      scene_.materials.try_emplace(body.material,
                                   Material{.friction = *link.friction, .origin = link.origin});
    }
    scene_.bodies.push_back(std::move(body));
  }

  void join(Joint joint, std::size_t a, std::size_t b) {
    if (a == b || (is_fixed(a) && is_fixed(b))) return;
    joint.name = full_name(joint.name);
    joint.bodies = {body_name(a), body_name(b)};
    scene_.joints.push_back(std::move(joint));
  }

  void add_joint(std::size_t index) {
    const Link& link = robot_.links[index];
    if (!link.joint) return;
    Joint joint = robot_.drives[*link.joint].joint;
    joint.anchor = to_array(poses_[index] * to_vec3(joint.anchor.value_or(Vector3{})));
    if (joint.axis) joint.axis = to_array(poses_[index].rotation * to_vec3(*joint.axis));
    if (carrier(index) != carrier(link.parent))
      return join(joint, carrier(index), carrier(link.parent));
    // Massless links hang from their carrier. Its own weld takes the first link of its group.
    join(joint, carrier(index) == index ? welding_.groups[index] : index, carrier(index));
  }

  /// The nearest group of welded links above this one's that has a surface.
  [[nodiscard]] std::vector<std::size_t> neighbours() const {
    const std::vector<std::size_t>& groups = welding_.groups;
    std::vector<bool> solid(groups.size());
    for (std::size_t link = 0; link < groups.size(); ++link)
      solid[groups[link]] = solid[groups[link]] || robot_.links[link].collide;
    std::vector<std::size_t> above;
    for (std::size_t link = 0; link < groups.size(); ++link) {
      const Link& first = robot_.links[groups[link]];
      above.push_back(first.parent == ground || !first.joint ? ground
                      : solid[groups[first.parent]]          ? groups[first.parent]
                                                             : above[first.parent]);
    }
    return above;
  }

  void add_exclusions() {
    const std::vector<Link>& links = robot_.links;
    std::vector<std::size_t> solid;
    for (std::size_t link = 0; link < links.size(); ++link) {
      if (links[link].collide && !links[link].scenery) solid.push_back(link);
    }
    if (!robot_.self_collide) {
      Exclusion all{{}, entry_.origin};
      for (const std::size_t link : solid) all.bodies.push_back(body_name(link));
      if (solid.size() > 1) scene_.exclusions.push_back(all);
      return;
    }
    const std::vector<std::size_t> above = neighbours();
    const std::vector<std::size_t>& groups = welding_.groups;
    for (const std::size_t a : solid) {
      for (const std::size_t b : solid) {
        const auto lists = [&](const std::vector<LinkPair>& pairs) {
          return std::any_of(pairs.begin(), pairs.end(), [&](const LinkPair& pair) {
            return pair == LinkPair{a, b} || pair == LinkPair{b, a};
          });
        };
        if (a >= b || lists(robot_.touching)) continue;
        const bool matched = ((links[a].contact_type & links[b].contact_affinity) |
                              (links[b].contact_type & links[a].contact_affinity)) != 0;
        if (!matched || groups[a] == groups[b] || above[b] == groups[a] || above[a] == groups[b] ||
            lists(robot_.excluded))
          scene_.exclusions.push_back({{body_name(a), body_name(b)}, links[b].origin});
      }
    }
  }

  const Entry& entry_;
  Robot& robot_;
  Welding welding_;
  Pose frame_;
  std::vector<Pose> poses_;  // In the world.
  bool carried_;
  Scene scene_;
};

}  // namespace

Scene place_robot(const Item& item, const Entry& entry, Robot robot, const Vector3& gravity) {
  mount(item, entry, robot);
  assemble(item, robot);
  return Placer(item, entry, robot).place(gravity);
}

}  // namespace stiction::robot
