// What an MJCF file says of pairs of bodies and of joints.
#include <algorithm>

#include "io/robot/mjcf.hpp"

namespace stiction::robot {

std::size_t MjcfReader::link_named(const Attributes& given, std::string_view key) const {
  return named(given.item(), links_, "body", given.required(key));
}

void MjcfReader::read_contacts() {
  for (const Element* element : contents("contact")) {
    if (element->tag != "exclude" && element->tag != "pair") continue;
    const Attributes given = with_defaults(*element, element->tag);
    if (element->tag == "exclude") {
      robot_.excluded.push_back({link_named(given, "body1"), link_named(given, "body2")});
    } else {
      robot_.touching.push_back(
          {named(given.item(), geom_links_, "geom", given.required("geom1")),
           named(given.item(), geom_links_, "geom", given.required("geom2"))});
    }
  }
}

void MjcfReader::read_tendons() {
  for (const Element* element : contents("tendon")) {
    if (const std::string* name = element->find("name")) tendons_[*name];
    if (element->tag != "fixed") continue;
    const Attributes given = with_defaults(*element, "tendon");
    const std::string name = given.text("name", fmt::format("tendon{}", tendons_.size() + 1));
    Joint tendon{.name = robot_.unused_joint_name(name),
                 .type = JointType::tendon,
                 .limits = interval(given, "range", "limited"),
                 .origin = element->place};
    for (const Element* term : element->all("joint")) {
      const Attributes part(*term, given.owner());
      const Joint& joint =
          robot_.drives[robot_.drive_named(part.item(), part.required("joint"))].joint;
      const double ratio = part.required_number("coef");
      if (ratio != 0) tendon.terms.push_back({joint.name, ratio});
      tendon.rest += ratio * joint.rest;
    }
    if (const std::vector<double> rest = given.list("springlength");
        !rest.empty() && rest[0] != -1) {
      tendon.rest = (rest.front() + rest.back()) / 2;
      if (rest.front() != rest.back())
        robot_.notes.push_back(given.item().say("ignored the slack in `springlength`."));
    }
    read_resistance(given, tendon);
    tendons_[name] = robot_.drives.size();
    robot_.drives.push_back({tendon});
  }
}

void MjcfReader::read_closure(const Element& element, const Attributes& given,
                              const std::string& name) {
  const bool weld = element.tag == "weld";
  Closure closure{{.name = name,
                   .type = weld ? JointType::weld : JointType::ball,
                   .collide = true,
                   .origin = element.place}};
  if (given.find("site1") != nullptr) {
    for (std::size_t end = 0; end < 2; ++end) {
      const Site& site =
          named(given.item(), sites_, "site", given.required(end == 0 ? "site1" : "site2"));
      closure.links[end] = site.link;
      closure.frames[end] = site.pose;
    }
  } else {
    closure.links = {link_named(given, "body1"),
                     given.find("body2") != nullptr ? link_named(given, "body2") : ground};
    const std::vector<Pose> poses = link_poses(robot_);
    const auto pose = [&](std::size_t link) { return link == ground ? Pose{} : poses[link]; };
    Pose second_in_first = inverse(pose(closure.links[0])) * pose(closure.links[1]);
    const Pose anchor{given.vector("anchor"), {}};
    std::array<double, 7> given_pose{};
    if (weld) given.read("relpose", given_pose);
    const auto [x, y, z, qw, qx, qy, qz] = given_pose;
    if (qw != 0 || qx != 0 || qy != 0 || qz != 0) {
      // Its position is then that of the anchor in the first body.
      closure.frames = {Pose{{x, y, z}, given.item().rotation("relpose", {qw, qx, qy, qz})},
                        anchor};
    } else if (weld) {
      closure.frames = {second_in_first * anchor, anchor};
    } else {
      closure.frames = {anchor, inverse(second_in_first) * anchor};
    }
  }
  robot_.closures.push_back(closure);
}

void MjcfReader::read_equalities() {
  for (const Element* element : contents("equality")) {
    const std::string& tag = element->tag;
    if (tag != "connect" && tag != "weld" && tag != "joint") continue;
    const Attributes given = with_defaults(*element, "equality");
    if (given.word("active", {"true", "false"}) == "false") {
      robot_.notes.push_back(given.item().say("ignored a <{}> that is not active.", tag));
      element->dismiss();
      continue;
    }
    if (tag != "joint") {
      read_closure(*element, given, robot_.unused_joint_name(given.text("name", tag)));
      continue;
    }
    const std::array<std::string, 2> joints{given.required("joint1"), given.text("joint2")};
    const auto reference = [&](const std::string& joint) {
      return joint.empty() ? 0 : robot_.drives[robot_.drive_named(given.item(), joint)].reference;
    };
    std::array<double, 5> powers{0, 1};
    given.read_leading("polycoef", powers);
    if (!joints[1].empty() && (powers[2] != 0 || powers[3] != 0 || powers[4] != 0))
      robot_.notes.push_back(given.item().say("ignored the terms of `polycoef` past the linear."));
    const double ratio = joints[1].empty() ? 0 : powers[1];
    robot_.drives.push_back(gear(robot_.unused_joint_name(given.text("name", joints[0] + "_mimic")),
                                 element->place, joints, ratio,
                                 reference(joints[0]) + powers[0] - ratio * reference(joints[1])));
  }
}

}  // namespace stiction::robot
