// An actuator exerts gain * control + bias[0] + bias[1] * length + bias[2] * rate, where its length
// is `gear` times a coordinate. That is a motor whose target is linear in the control.
#include <algorithm>
#include <cmath>

#include "io/robot/mjcf.hpp"
#include "model/controls.hpp"

namespace stiction::robot {
namespace {

struct AffineLaw {
  std::array<double, 10> gain{1};
  std::array<double, 10> bias{};  // A positive third is a damping ratio.
  bool biased = false;
  bool supported = true;
  double inherited_range = 0;
};

/// Each of a class's elements and then the actuator's own change the law, by their tags.
AffineLaw law_of(const Attributes& given) {
  AffineLaw law;
  for (const Element* layer : given.layers()) {
    const Attributes own(*layer, given.owner());
    if (layer->tag == "general") {
      own.read_leading("gainprm", law.gain);
      own.read_leading("biasprm", law.bias);
      law.biased = own.text("biastype", law.biased ? "affine" : "none") == "affine";
    } else if (layer->tag == "motor") {
      law.gain[0] = 1;
      law.biased = false;
    } else if (layer->tag == "position") {
      law.gain[0] = own.number("kp").value_or(law.gain[0]);
      law.bias[1] = -law.gain[0];
      law.bias[2] = own.number("dampratio").value_or(-own.number("kv").value_or(-law.bias[2]));
      law.inherited_range = own.number("inheritrange").value_or(law.inherited_range);
      law.biased = true;
    } else {
      law.gain[0] = own.number("kv").value_or(law.gain[0]);
      law.bias = {0, 0, -law.gain[0]};
      law.biased = true;
    }
  }
  if (!law.biased) law.bias = {};
  const std::string dynamics = given.text("dyntype", "none");
  const std::string bias = given.text("biastype", "none");
  law.supported = given.text("gaintype", "fixed") == "fixed" &&
                  (bias == "none" || bias == "affine") && law.bias[1] <= 0 &&
                  (dynamics == "none" || dynamics.starts_with("filter"));
  return law;
}

std::array<double, 2> mapped(const std::array<double, 2>& ends, double gain, double offset) {
  const double a = offset + gain * ends[0];
  const double b = offset + gain * ends[1];
  return {std::min(a, b), std::max(a, b)};
}

void bound_force(const std::array<double, 2>& bounds, Motor& motor) {
  const double high = motor.max_force.value_or(infinity);
  motor.min_force = std::max(bounds[0], motor.min_force.value_or(-high));
  motor.max_force = std::min(bounds[1], high);
  if (*motor.min_force == -*motor.max_force) motor.min_force.reset();
}

}  // namespace

/// What the coordinate moves with every other joint locked, at the reference pose.
double MjcfReader::inertia_along(const Joint& joint) const {  // NOLINT(misc-no-recursion)
  double inertia = 0;
  for (const TendonTerm& term : joint.terms)
    inertia +=
        inertia_along(robot_.drives[robot_.drive_named({joint.origin, ""}, term.joint)].joint) /
        (term.ratio * term.ratio);
  if (!joint.axis || !joint.anchor) return inertia;
  const std::vector<Pose> poses = link_poses(robot_);
  std::vector<bool> carried;
  Pose back;
  Inertial total;
  for (const Link& link : robot_.links) {
    const Pose& pose = poses[carried.size()];
    const bool own = link.joint && &robot_.drives[*link.joint].joint == &joint;
    if (own) back = inverse(pose);
    carried.push_back(own || (link.parent != ground && carried[link.parent]));
    if (carried.back()) total = total + (back * pose) * link.inertial;
  }
  if (joint.type == JointType::slider) return joint.armature + total.mass;
  const Vec3 axis = to_vec3(*joint.axis);
  return joint.armature + dot(axis, total.inertia * axis) +
         total.mass * norm_squared(cross(axis, total.center - to_vec3(*joint.anchor)));
}

void MjcfReader::read_actuator(const Element& element) {
  Control& control = controls_.emplace_back();
  const std::string& tag = element.tag;
  if (tag != "general" && tag != "motor" && tag != "position" && tag != "velocity") return;
  const Attributes given = with_defaults(element, "actuator");
  std::optional<std::size_t> driven;
  if (const std::string* joint = given.find("joint"))
    driven = robot_.drive_named(given.item(), *joint);
  if (const std::string* tendon = given.find("tendon"))
    driven = named(given.item(), tendons_, "tendon", *tendon);
  const AffineLaw law = law_of(given);
  std::array<double, 6> gears{1};
  given.read_leading("gear", gears);
  const double gear = gears[0];
  if (!driven || !law.supported || gear == 0 ||
      robot_.drives[*driven].joint.type == JointType::ball) {
    robot_.notes.push_back(
        given.item().say("ignored an actuator that is not a stable affine law on a hinge, a slide "
                         "or a fixed tendon."));
    element.dismiss();
    return;
  }
  if (given.text("dyntype", "none") != "none")
    robot_.notes.push_back(given.item().say("ignored the filter on an actuator's control."));

  const Joint& joint = robot_.drives[*driven].joint;
  Motor motor{.stiffness = -law.bias[1] * gear * gear + 0.0};
  motor.damping = law.bias[2] > 0
                      ? 2 * law.bias[2] * std::sqrt(motor.stiffness * inertia_along(joint))
                      : -law.bias[2] * gear * gear + 0.0;
  if (motor.stiffness > 0) motor.position = 0;
  if (motor.stiffness + motor.damping == 0) motor.force = 0;
  const double scale = gear / (motor.position ? motor.stiffness : motor.force ? 1 : motor.damping);
  control = {driven, law.gain[0] * scale, law.bias[0] * scale};
  motor_target(motor) = control.offset;
  if (const std::optional<Interval> range = interval(given, "ctrlrange", "ctrllimited")) {
    motor.range = mapped(*range, control.gain, control.offset);
  } else if (law.inherited_range > 0 && joint.limits) {
    const double middle = ((*joint.limits)[0] + (*joint.limits)[1]) / 2;
    motor.range = mapped(*joint.limits, law.inherited_range, middle * (1 - law.inherited_range));
  }
  if (const std::optional<Interval> range = interval(given, "forcerange", "forcelimited"))
    bound_force(mapped(*range, gear, 0), motor);
  if (const auto bounds = force_bounds_.find(joint.name); bounds != force_bounds_.end())
    bound_force(bounds->second, motor);

  // A joint has one motor, so a further one gets a tendon of its own.
  if (joint.motor) {
    control.drive = robot_.drives.size();
    const Joint tendon{
        .name = robot_.unused_joint_name(given.text("name", joint.name)),
        .type = JointType::tendon,
        .terms = joint.terms.empty() ? std::vector{TendonTerm{joint.name}} : joint.terms,
        .origin = element.place};
    robot_.drives.push_back({tendon});
  }
  robot_.drives[control.drive.value_or(0)].joint.motor = motor;
}

}  // namespace stiction::robot
