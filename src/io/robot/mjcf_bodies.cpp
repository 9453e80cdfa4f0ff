#include <algorithm>

#include "geometry/inertia.hpp"
#include "io/robot/mjcf.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {

// NOLINTBEGIN(misc-no-recursion): the parser and the count of includes bound the depth
/// Lists what a body holds, through any frames.
void MjcfReader::gather(const Nested& outer, const std::string& owner,
                        std::vector<Nested>& found) const {
  for (const Element& child : outer.element->children) {
    if (child.tag != "frame") {
      found.push_back({&child, outer.frame, outer.class_name});
      continue;
    }
    const Attributes given(child, owner);
    child.pass_over({"name"});
    gather({&child, outer.frame * Pose{given.vector("pos"), orientation(given)},
            given.text("childclass", outer.class_name)},
           owner, found);
  }
}

void MjcfReader::read_inner(std::span<const Nested> inner, std::size_t link) {
  for (const Nested& one : inner) {
    const std::string* name = one.element->find("name");
    if (one.element->tag == "geom" && name != nullptr) geom_links_[*name] = link;
    if (one.element->tag == "body") read_body(one, link);
    if (one.element->tag != "site" || name == nullptr || !tied_sites_.contains(*name)) continue;
    const Attributes given = with_defaults(*one.element, "site", one.class_name);
    sites_[*name] = {link, one.frame * Pose{given.vector("pos"), orientation(given)}};
  }
}

void MjcfReader::read_body(const Nested& body, std::size_t parent) {
  const std::string name =
      Attributes(*body.element, "").text("name", fmt::format("body{}", links_.size()));
  const Attributes given(*body.element, "link " + quoted_text(name));
  if (links_.contains(name)) given.item().refuse("another body has the same name.");
  Link link{name, body.element->place, parent,
            body.frame * Pose{given.vector("pos"), orientation(given)}};
  link.lift = given.number("gravcomp").value_or(0);
  std::vector<Nested> inner;
  gather({body.element, {}, given.text("childclass", body.class_name)}, given.owner(), inner);

  const Element* inertial = body.element->child("inertial");
  if (inertial != nullptr) link.inertial = read_inertial(*inertial, given.owner());
  const Inertial of_geoms =
      read_geoms(inner,
                 compiler_.inertia_from_geoms == "true" ||
                     (compiler_.inertia_from_geoms == "auto" && inertial == nullptr),
                 link);
  if (of_geoms.mass > 0) link.inertial = of_geoms;
  link.inertial.mass = std::max(link.inertial.mass, compiler_.least_mass);
  if (trace(link.inertial.inertia) < 3 * compiler_.least_inertia)
    link.inertial.inertia = Mat3::identity(compiler_.least_inertia);

  std::vector<Drive> joints;
  bool floats = false;
  for (const Nested& one : inner) {
    if (one.element->tag != "joint" && one.element->tag != "freejoint") continue;
    const Attributes joint =
        with_defaults(*one.element, one.element->tag, one.class_name, given.owner());
    if (one.element->tag == "freejoint" || joint.text("type") == "free") {
      floats = true;
      continue;
    }
    joints.push_back(read_joint(one, joint, fmt::format("{}_joint{}", name, joints.size() + 1)));
    coordinates_.push_back({robot_.drives.size() + joints.size() - 1,
                            joints.back().joint.type == JointType::ball ? 4U : 1U});
  }
  if (floats && (parent != ground || !joints.empty()))
    given.item().refuse("a free joint must be the only joint of a body in <worldbody>.");
  if (floats) coordinates_.push_back({robot_.links.size(), 7});
  if (!floats && joints.empty())
    joints.push_back(weld_named(robot_.unused_joint_name(name + "_weld"), link.origin));
  links_[name] = robot_.add_link(std::move(link), std::move(joints));
  read_inner(inner, links_[name]);
}
// NOLINTEND(misc-no-recursion)

Drive MjcfReader::read_joint(const Nested& nested, const Attributes& given,
                             const std::string& default_name) {
  Drive drive = weld_named(given.text("name", default_name), nested.element->place);
  Joint& joint = drive.joint;
  if (robot_.find_drive(joint.name))
    given.item().refuse("another joint is named {}.", quoted_text(joint.name));
  const std::string_view type = given.word("type", {"hinge", "slide", "ball", "free"});
  joint.anchor = to_array(nested.frame * given.vector("pos"));
  if (type == "ball") {
    joint.type = JointType::ball;
    // A class that serves hinges too marks these as read, so they are named here.
    if (given.find("range") != nullptr ||
        given.number("damping").value_or(0) + given.number("stiffness").value_or(0) +
                given.number("armature").value_or(0) + given.number("frictionloss").value_or(0) >
            0) {
      robot_.notes.push_back(given.item().say(
          "ignored the range, damping, stiffness, armature and friction of a ball joint."));
    }
    return drive;
  }
  joint.type = type == "hinge" ? JointType::hinge : JointType::slider;
  joint.axis = to_array(nested.frame.rotation *
                        given.item().direction("axis", to_array(given.vector("axis", {0, 0, 1}))));
  const double unit = type == "hinge" ? compiler_.radians : 1;
  if (const std::optional<Interval> range = interval(given, "range", "limited"))
    joint.limits = {(*range)[0] * unit, (*range)[1] * unit};
  if (const std::optional<Interval> range =
          interval(given, "actuatorfrcrange", "actuatorfrclimited"))
    force_bounds_[joint.name] = *range;
  joint.position = drive.reference = given.number("ref").value_or(0) * unit;
  joint.rest = given.number("springref").value_or(0) * unit;
  read_resistance(given, joint);
  return drive;
}

void MjcfReader::read_resistance(const Attributes& given, Joint& joint) {
  joint.stiffness = given.number("stiffness").value_or(0);
  joint.damping = given.number("damping").value_or(0);
  joint.armature = given.number("armature").value_or(0);
  joint.friction = given.number("frictionloss").value_or(0);
}

Inertial MjcfReader::read_inertial(const Element& element, const std::string& owner) const {
  const Attributes given(element, owner);
  Inertial inertial{given.item().not_negative("mass", given.required_number("mass"))};
  inertial.origin = element.place;
  std::array<double, 6> entries{};
  if (!given.read("fullinertia", entries)) given.read("diaginertia", std::span(entries).first(3));
  inertial.inertia = to_tensor(entries);
  if (compiler_.balance_inertia && !is_possible_inertia(inertial.inertia))
    inertial.inertia = Mat3::identity(trace(inertial.inertia) / 3);
  return Pose{given.vector("pos"), orientation(given)} * inertial;
}

}  // namespace stiction::robot
