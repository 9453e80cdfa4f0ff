#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/inertia.hpp"
#include "io/robot/formats.hpp"
#include "io/text/text.hpp"
#include "math/turn.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {
namespace {

// A servo exerts its joint's whole effort this far from its target, in rad and in m.
constexpr double hinge_band = 0.002;
constexpr double slider_band = 0.0002;
// s: its damping over its stiffness. With less, a servo that is at its effort overshoots.
constexpr double servo_lag = 0.1;
constexpr int most_folders_up = 6;

Pose origin_of(const Element& parent, const std::string& owner) {
  const Element* origin = parent.child("origin");
  if (origin == nullptr) return {};
  const Attributes given(*origin, owner);
  const Vec3 angles = given.vector("rpy");
  return {given.vector("xyz"), from_rotation_vector({0, 0, angles.z}) *
                                   from_rotation_vector({0, angles.y, 0}) *
                                   from_rotation_vector({angles.x, 0, 0})};
}

Attributes required_child(const Element& parent, std::string_view tag, const std::string& owner) {
  const Element* child = parent.child(tag);
  if (child == nullptr) Item(parent.place, owner).refuse("<{}> needs a <{}>.", parent.tag, tag);
  return {*child, owner};
}

Inertial read_inertial(const Element& element, const std::string& owner) {
  const Attributes mass = required_child(element, "mass", owner);
  Inertial inertial{mass.item().not_negative("mass", mass.required_number("value"))};
  inertial.origin = element.place;
  if (const Element* tensor = element.child("inertia")) {
    const Attributes given(*tensor, owner);
    inertial.inertia =
        to_tensor({given.required_number("ixx"), given.required_number("iyy"),
                   given.required_number("izz"), given.number("ixy").value_or(0),
                   given.number("ixz").value_or(0), given.number("iyz").value_or(0)});
    inertial.origin = tensor->place;
  }
  return origin_of(element, owner) * inertial;
}

/// A URI writes a space as %20.
std::string without_escapes(std::string_view uri) {
  std::string plain;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const char* const code = uri.data() + at + 1;
    unsigned char byte = 0;
    const bool escape = uri[at] == '%' && at + 2 < uri.size() &&
                        std::from_chars(code, code + 2, byte, 16).ptr == code + 2 && byte != 0;
    plain += escape ? static_cast<char>(byte) : uri[at];
    at += escape ? 2 : 0;
  }
  return plain;
}

class UrdfReader {
 public:
  UrdfReader(const Options& options, Assets& assets, Robot& robot)
      : options_(options), assets_(assets), robot_(robot) {}

  void read(const Element& root) {
    root.pass_over({"name"});
    list_links(root);
    std::vector<std::pair<const Node*, std::size_t>> pending;
    for (const Node& node : nodes_) {
      if (node.joint == nullptr) pending.emplace_back(&node, ground);
    }
    if (pending.size() > 1) {
      pending[1].first->given.item().refuse("no joint ties it to {}. A URDF file is one tree.",
                                            pending[0].first->given.owner());
    }
    while (!pending.empty()) {
      const auto [node, parent] = pending.back();
      pending.pop_back();
      const std::size_t index = add_link(*node, parent);
      for (std::size_t child = node->children.size(); child-- > 0;)
        pending.emplace_back(&nodes_[node->children[child]], index);
    }
    for (const Node& node : nodes_) {
      if (!node.reached) node.given.item().refuse("its joints form a loop. A URDF file is a tree.");
    }
    for (const auto& [follower, element] : mimics_) add_mimic(follower, *element);
  }

 private:
  struct Node {
    const Element* link;
    Attributes given;
    const Element* joint = nullptr;
    std::vector<std::size_t> children;
    mutable bool reached = false;
  };

  void list_links(const Element& root) {
    std::map<std::string, std::size_t> numbers;
    for (const Element* link : root.all("link")) {
      check_link_count(*link, nodes_.size() + 1);
      const std::string& name = Attributes(*link, "").required("name");
      nodes_.push_back({link, {*link, "link " + quoted_text(name)}});
      if (!numbers.emplace(name, numbers.size()).second)
        nodes_.back().given.item().refuse("another link has the same name.");
    }
    for (const Element* joint : root.all("joint")) {
      const std::string owner = "joint " + quoted_text(Attributes(*joint, "").required("name"));
      const auto end = [&](std::string_view tag) {
        const Attributes given = required_child(*joint, tag, owner);
        return named(given.item(), numbers, "link", given.required("link"));
      };
      Node& child = nodes_[end("child")];
      if (child.joint != nullptr) {
        Item(joint->place, owner)
            .refuse("{} already has a parent. Close a loop with a joint of the scene.",
                    child.given.owner());
      }
      child.joint = joint;
      nodes_[end("parent")].children.push_back(end("child"));
    }
  }

  /// A package is a folder above the file, or beside one of those.
  [[nodiscard]] std::vector<std::string> candidates(std::string_view name) const {
    if (name.starts_with("file://")) name.remove_prefix(7);
    const std::size_t scheme = name.find("://");
    if (scheme == std::string_view::npos) return {beside(options_.file, std::string(name))};
    const std::string whole(name.substr(scheme + 3));
    const std::size_t slash = std::min(whole.find('/'), whole.size());
    const auto package = options_.packages.find(whole.substr(0, slash));
    if (package != options_.packages.end()) return {package->second + whole.substr(slash)};
    std::vector<std::string> names;
    for (const std::string& tail : {whole, whole.substr(std::min(slash + 1, whole.size()))}) {
      std::string up;
      for (int level = 0; level <= most_folders_up; ++level, up += "../")
        names.push_back(beside(options_.file, up + tail));
    }
    return names;
  }

  shapes::Any read_shape(const Element& geometry, const std::string& owner) {
    if (geometry.children.empty()) Item(geometry.place, owner).refuse("<geometry> is empty.");
    const Element& element = geometry.children.front();
    const Attributes given(element, owner);
    const auto size = [&](std::string_view name) {
      return given.item().positive(name, given.required_number(name));
    };
    if (element.tag == "sphere") return shapes::Sphere{size("radius")};
    if (element.tag == "cylinder") return shapes::Cylinder{size("radius"), size("length")};
    if (element.tag == "capsule") return shapes::Capsule{size("radius"), size("length")};
    if (element.tag == "box") {
      const Vector3 edges = to_array(given.vector("size"));
      for (const double edge : edges) given.item().positive("size", edge);
      return shapes::Box{edges};
    }
    if (element.tag != "mesh") {
      given.item().refuse("unknown geometry <{}>. {}", element.tag,
                          suggest(element.tag, {"box", "cylinder", "sphere", "capsule", "mesh"}));
    }
    const std::string_view name = trimmed(given.required("filename"));
    std::vector<std::string> names = candidates(name);
    const bool packaged = names.size() > 1;
    if (const std::string plain = without_escapes(name); plain != name) {
      const std::vector<std::string> more = candidates(plain);
      names.insert(names.end(), more.begin(), more.end());
    }
    const std::vector<double> scale = given.list("scale");
    return assets_.mesh(
        given.item(), names,
        packaged ? "Say where its package is, with `packages: {NAME: FOLDER}`." : "",
        scale.size() == 1 ? Vec3{1, 1, 1} * scale[0] : given.vector("scale", {1, 1, 1}),
        options_.convex.value_or(false));
  }

  shapes::Part read_part(const Element& element, const std::string& owner) {
    element.pass_over({"name"});
    const Element& geometry = *required_child(element, "geometry", owner).layers().back();
    return placed(read_shape(geometry, owner), origin_of(element, owner));
  }

  void read_parts(const Element& element, const std::string& owner, Link& link) {
    for (const Element* part : element.all("collision"))
      link.parts.push_back(read_part(*part, owner));
    link.collide = !link.parts.empty();
    if (link.collide) return;
    for (const Element* part : element.all("visual")) {
      const auto refusal = refusal_of([&] { link.parts.push_back(read_part(*part, owner)); });
      if (refusal) robot_.notes.push_back(*refusal + " This <visual> is left out.");
    }
  }

  void read_limits(const Element& element, const std::string& owner, bool bounded, Drive& drive) {
    const Element* limit = element.child("limit");
    if (limit == nullptr) return;
    const Attributes given(*limit, owner);
    Joint& joint = drive.joint;
    if (bounded) {
      joint.limits = {given.number("lower").value_or(0), given.number("upper").value_or(0)};
      if ((*joint.limits)[0] == (*joint.limits)[1])
        robot_.notes.push_back(given.item().say("`lower` and `upper` are equal, so it is locked."));
    }
    if (!options_.servos.value_or(true) || element.child("mimic") != nullptr) return;
    const double effort = given.number("effort").value_or(0);
    if (effort <= 0) return;
    const double stiffness = effort / (joint.type == JointType::hinge ? hinge_band : slider_band);
    joint.motor = Motor{0, effort, 0, stiffness, stiffness * servo_lag};
    drive.holds = true;
  }

  std::vector<Drive> read_joint(const Element& element) {
    const std::string& name = Attributes(element, "").required("name");
    const Attributes given(element, "joint " + quoted_text(name));
    if (robot_.find_drive(name)) given.item().refuse("another joint has the same name.");
    const std::string& owner = given.owner();
    if (given.find("type") == nullptr) given.item().refuse("<joint> needs `type`.");
    const std::string_view type = given.word(
        "type",
        {"fixed", "revolute", "continuous", "prismatic", "planar", "floating", "spherical"});
    const Element* axis_element = element.child("axis");
    Drive drive = weld_named(name, element.place);
    if (type == "fixed" || type == "floating" || type == "spherical") {
      if (axis_element != nullptr) axis_element->dismiss();
      if (type == "spherical") drive.joint.type = JointType::ball;
      return type == "floating" ? std::vector<Drive>() : std::vector{drive};
    }
    Vec3 axis{1, 0, 0};
    if (axis_element != nullptr) {
      const Attributes direction(*axis_element, owner);
      axis = direction.item().direction("xyz", to_array(direction.vector("xyz", axis)));
    }
    drive.joint.type = type == "prismatic" ? JointType::slider : JointType::hinge;
    drive.joint.axis = to_array(axis);
    if (type == "planar") {
      const auto slider = [&](std::string_view suffix, const Vec3& along) {
        Drive part = weld_named(name + std::string(suffix), element.place);
        part.joint.type = JointType::slider;
        part.joint.axis = to_array(along);
        return part;
      };
      const Quat frame = turn_z_to(axis);
      return {slider("_x", frame * Vec3{1, 0, 0}), slider("_y", frame * Vec3{0, 1, 0}), drive};
    }
    read_limits(element, owner, type != "continuous", drive);
    if (const Element* dynamics = element.child("dynamics")) {
      drive.joint.damping = Attributes(*dynamics, owner).number("damping").value_or(0);
      drive.joint.friction = Attributes(*dynamics, owner).number("friction").value_or(0);
    }
    if (const Element* mimic = element.child("mimic")) mimics_.emplace_back(name, mimic);
    return {drive};
  }

  std::size_t add_link(const Node& node, std::size_t parent) {
    node.reached = true;
    const std::string& owner = node.given.owner();
    Link link{node.given.text("name"), node.link->place, parent};
    read_parts(*node.link, owner, link);
    if (const Element* inertial = node.link->child("inertial"))
      link.inertial = read_inertial(*inertial, owner);
    const Element* contact = node.link->child("contact");
    if (const Element* friction = contact != nullptr ? contact->child("lateral_friction") : nullptr)
      link.friction = Attributes(*friction, owner).required_number("value");
    if (node.joint == nullptr) {
      if (link.name == "world" && link.parts.empty() && !node.children.empty()) return ground;
      return robot_.add_link(link, {weld_named(link.name + "_mount", link.origin)});
    }
    link.offset = origin_of(*node.joint, "joint " + quoted_text(*node.joint->find("name")));
    return robot_.add_link(link, read_joint(*node.joint));
  }

  void add_mimic(const std::string& follower, const Element& element) {
    const Attributes given(element, "joint " + quoted_text(follower));
    const std::string& leader = given.required("joint");
    const double start = robot_.drives[robot_.drive_named(given.item(), leader)].joint.position;
    const double multiplier = given.number("multiplier").value_or(1);
    const double offset = given.number("offset").value_or(0);
    robot_.drives[robot_.drive_named(given.item(), follower)].joint.position =
        multiplier * start + offset;
    robot_.drives.push_back(gear(robot_.unused_joint_name(follower + "_mimic"), element.place,
                                 {follower, leader}, multiplier, offset));
  }

  const Options& options_;
  Assets& assets_;
  Robot& robot_;
  std::vector<Node> nodes_;
  std::vector<std::pair<std::string, const Element*>> mimics_;
};

}  // namespace

void read_urdf(const Element& root, const Options& options, Assets& assets, Robot& robot) {
  UrdfReader(options, assets, robot).read(root);
}

}  // namespace stiction::robot
