// A robot as either format describes it, before it becomes a scene's bodies and joints.
#pragma once

#include <array>
#include <cstdint>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/scene/read_scene.hpp"
#include "math/mat3.hpp"
#include "math/pose.hpp"
#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction::robot {

enum class InertiaSource { file, repair, shape };

/// The keys under `robot`. docs/robots.md explains them.
struct Options {
  std::string file;
  std::string keyframe;
  std::map<std::string, std::string> packages;
  InertiaSource inertia = InertiaSource::file;
  std::optional<bool> convex;
  std::optional<bool> self_collide;
  std::optional<bool> servos;
  const Node* joints = nullptr;
};

/// An item of a scene's `bodies` that has a `robot`.
struct Entry {
  std::string name;
  Options robot;
  std::optional<BodyType> type;
  std::string material;
  Vector3 position{};
  Quaternion rotation{1, 0, 0, 0};
  std::optional<Motion> motion;
  std::string origin;
};

/// Stands for the robot's own frame where a link is expected.
constexpr std::size_t ground = ~std::size_t{0};

/// In the link's frame.
struct Inertial {
  double mass = 0;
  Vec3 center;
  Mat3 inertia;
  std::string origin;
};

struct Link {
  std::string name;
  std::string origin;
  std::size_t parent = ground;       ///< An earlier link.
  Pose offset;                       ///< In the parent's frame, with its joint at the reference.
  std::optional<std::size_t> joint;  ///< To the parent. Without one the link floats.
  std::vector<shapes::Part> parts;
  bool collide = false;  ///< Otherwise the parts are only to look at.
  bool scenery = false;  ///< It belongs to the world, and touches every link.
  Inertial inertial;
  std::optional<double> friction;
  double lift = 0;  ///< The share of its weight that is cancelled.
  /// Two links touch if either's `type` and the other's `affinity` share a bit.
  std::uint32_t contact_type = 1;
  std::uint32_t contact_affinity = 1;

  [[nodiscard]] Item item() const;
};

/// A joint of the tree, with its anchor and axis in its link's frame, or a tendon.
struct Drive {
  Joint joint;
  double reference = 0;
  Quat turn;                   ///< Of a ball joint.
  std::optional<double> goal;  ///< Where the scene wants the coordinate to start.
  bool holds = false;          ///< Its motor's position is to be where the coordinate starts.
  bool aimed = false;          ///< The scene has given that position.
};

/// A ball or weld joint that closes a loop.
struct Closure {
  Joint joint;
  std::array<std::size_t, 2> links{ground, ground};
  std::array<Pose, 2> frames;  ///< In each link. They coincide when the loop is closed.
};

using LinkPair = std::array<std::size_t, 2>;

struct Robot {
  std::vector<Link> links;
  std::vector<Drive> drives;
  std::vector<Closure> closures;
  std::vector<LinkPair> excluded;
  std::vector<LinkPair> touching;  ///< Whatever the other rules say.
  bool self_collide = false;
  std::vector<std::string> notes;

  [[nodiscard]] std::optional<std::size_t> find_drive(std::string_view name) const;
  /// Refuses a name that no joint has.
  [[nodiscard]] std::size_t drive_named(const Item& item, const std::string& name) const;
  /// `wanted`, with a number after it if a joint has that name.
  [[nodiscard]] std::string unused_joint_name(const std::string& wanted) const;
  /// Adds `link` below a chain of massless links, one for each joint but the last. With no joints
  /// it floats. Returns its index.
  std::size_t add_link(Link link, std::vector<Drive> joints);
  [[nodiscard]] bool is_welded(const Link& link) const {
    return link.joint && drives[*link.joint].joint.type == JointType::weld;
  }
};

/// Reads a URDF or an MJCF file, whichever it is. `item` is the scene's entry.
[[nodiscard]] Robot read_robot(const Item& item, const Options& options, const SceneFiles& files);

/// Each link's frame in the robot's.
[[nodiscard]] std::vector<Pose> link_poses(const Robot& robot);

/// Takes each joint to its goal, and moves the others so that loops and couplings still hold.
void assemble(const Item& item, Robot& robot);

/// m: the length of its longest link.
[[nodiscard]] double size_of(const Robot& robot);
/// Of that size: the radius of the ball that shows a link with no shape.
constexpr double marker_size = 0.01;

/// For each link.
struct Welding {
  std::vector<std::size_t> groups;  ///< The first of the links that are welded to it.
  /// What takes its joints: itself, unless it has no mass and is welded to a link that has.
  std::vector<std::size_t> carriers;
};

/// Gives every link a shape and a mass that a solver can move.
[[nodiscard]] Welding settle_masses(Robot& robot, InertiaSource source);

/// The robot's bodies, joints, exclusions, materials and notes.
[[nodiscard]] Scene place_robot(const Item& item, const Entry& entry, Robot robot,
                                const Vector3& gravity);

}  // namespace stiction::robot
