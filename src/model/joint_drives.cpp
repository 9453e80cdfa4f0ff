#include "model/joint_drives.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/spelling.hpp"

namespace stiction {
namespace {

void check_interval(const Item& item, std::string_view key, const std::array<double, 2>& ends) {
  if (item.number(key, ends[0]) > item.number(key, ends[1])) {
    item.refuse("`{}` must be [low, high], but {} is above {}.", key, ends[0], ends[1]);
  }
}

void check_motor(const Item& item, const Motor& motor) {
  item.number("velocity", motor.velocity);
  item.number("position", motor.position.value_or(0));
  item.number("force", motor.force.value_or(0));
  if (motor.min_force) {
    if (item.number("min_force", *motor.min_force) > motor.max_force.value_or(infinity))
      item.refuse("a motor's `min_force` is above its `max_force`.");
    item.number("max_force", motor.max_force.value_or(0));
  } else {
    item.not_negative("max_force", motor.max_force.value_or(0));
  }
  item.not_negative("stiffness", motor.stiffness);
  item.not_negative("damping", motor.damping);
  if (motor.position && motor.velocity != 0) {
    item.refuse("a `motor` takes a `velocity` or a `position`, not both.");
  }
  if (motor.position && motor.stiffness + motor.damping == 0) {
    item.refuse("a `motor` with a `position` needs a `stiffness` or a `damping` above zero.");
  }
  if (!motor.position && motor.stiffness > 0) {
    item.refuse("a motor's `stiffness` pulls toward a `position`. Add `position: 0`.");
  }
  if (motor.force && motor.velocity != 0 && motor.damping == 0) {
    item.refuse("a `motor` with a `force` and a `velocity` needs a `damping`. Or use `max_force`.");
  }
  if (motor.range) check_interval(item, "range", *motor.range);
  double before = -infinity;
  for (const auto& [time, target] : motor.keyframes) {
    if (item.number("keyframes", time) <= before)
      item.refuse("the times of `keyframes` must rise, but {} follows {}.", time, before);
    item.number("keyframes", target);
    before = time;
  }
}

void check_limits(const Item& item, const Joint& joint, double start,
                  std::vector<std::string>& warnings) {
  if (!joint.limits) return;
  check_interval(item, "limits", *joint.limits);
  const auto [low, high] = *joint.limits;
  // A tendon's start is a sum, which is rounded.
  const double slack = joint.type == JointType::tendon ? 1e-9 * (1 + std::abs(start)) : 0;
  if (low > start + slack || high < start - slack) {
    warnings.push_back(item.say("the coordinate starts at {}, which is outside its `limits`.",
                                start == 0 ? "zero" : fmt::format("{:g}", start)));
  }
  const auto like_degrees = [](double angle) { return std::fmod(angle, 5) == 0; };
  const double widest = std::max(-low, high);
  if (joint.type == JointType::hinge && widest >= 15 && widest <= 360 && like_degrees(low) &&
      like_degrees(high)) {
    warnings.push_back(
        item.say("`limits` are in radians, and [{}, {}] looks like degrees.", low, high));
  }
}

using JointNumbers = std::map<std::string, std::uint32_t>;

JointTerm build_term(const Item& item, const TendonTerm& term, const JointNumbers& numbers,
                     const Model& model) {
  const auto found = numbers.find(term.joint);
  if (found == numbers.end()) {
    item.refuse("unknown joint {}. {}", quoted_text(term.joint), suggest(term.joint, numbers));
  }
  const JointType type = model.joints[found->second].type;
  if (type != JointType::hinge && type != JointType::slider && type != JointType::distance) {
    item.refuse("`terms` take hinge, slider and distance joints, and {} is none of these.",
                quoted_text(term.joint));
  }
  if (term.ratio == 0)
    item.refuse("the `ratio` of {} is zero. Remove it.", quoted_text(term.joint));
  item.positive("ratio", std::abs(term.ratio));
  return {found->second, term.ratio};
}

}  // namespace

void build_drives(const Item& item, const Joint& joint, double start, JointModel& model,
                  std::vector<std::string>& warnings) {
  check_limits(item, joint, start, warnings);
  if (joint.motor) check_motor(item, *joint.motor);
  model.limits = joint.limits;
  model.motor = joint.motor;
  model.friction = item.not_negative("friction", joint.friction);
  model.armature = item.not_negative("armature", joint.armature);
  model.stiffness = item.not_negative("stiffness", joint.stiffness);
  model.damping = item.not_negative("damping", joint.damping);
  model.rest = item.number("rest", joint.rest);
}

void build_tendons(const Scene& scene, World& world) {
  JointNumbers numbers;
  for (const JointModel& joint : world.model.joints) numbers.emplace(joint.name, numbers.size());
  for (std::size_t index = 0; index < scene.joints.size(); ++index) {
    const Joint& joint = scene.joints[index];
    if (joint.type != JointType::tendon) continue;
    const Item item(joint.origin, "joints", index, joint.name);
    if (joint.terms.empty())
      item.refuse("a tendon needs `terms`, such as [{{joint: elbow, ratio: 2}}].");
    JointModel& model = world.model.joints[index];
    double& start = world.state.joints[index].position;
    for (const TendonTerm& given : joint.terms) {
      const JointTerm term = build_term(item, given, numbers, world.model);
      if (std::any_of(model.terms.begin(), model.terms.end(),
                      [&](const JointTerm& other) { return other.joint == term.joint; })) {
        item.refuse("`terms` name {} twice. Add the two ratios.", quoted_text(given.joint));
      }
      model.terms.push_back(term);
      start += term.ratio * world.state.joints[term.joint].position;
    }
    build_drives(item, joint, start, model, world.model.warnings);
  }
}

}  // namespace stiction
