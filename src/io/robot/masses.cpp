#include <algorithm>
#include <cmath>

#include "geometry/inertia.hpp"
#include "io/robot/formats.hpp"
#include "model/shape_library.hpp"

namespace stiction::robot {
namespace {

// What a massless link gets of the mass next to it. A link that is only welded on carries no load.
constexpr double frame_share = 1e-7;
constexpr double joint_share = 1e-5;
// What a point or a rod gets about every axis, so that it can be turned.
constexpr double least_gyration = 1e-3;

Mat3 about_a_point(double mass, const Vec3& arm) {
  return (Mat3::identity(norm_squared(arm)) - outer(arm, arm)) * mass;
}

void check_inertia(Link& link, InertiaSource source, double size, std::vector<std::string>& notes) {
  Inertial& inertial = link.inertial;
  const Item item(inertial.origin.empty() ? link.origin : inertial.origin,
                  "link " + quoted_text(link.name));
  const Mat3 padded = inertial.inertia +
                      Mat3::identity(trace(inertial.inertia) > 0
                                         ? least_gyration * least_gyration * trace(inertial.inertia)
                                         : inertial.mass * std::pow(least_gyration * size, 2));
  const bool possible = is_possible_inertia(padded) && trace(inertial.inertia) >= 0;
  if (source == InertiaSource::shape ||
      (source == InertiaSource::repair && !is_possible_inertia(inertial.inertia))) {
    const Inertial solid = solid_inertial(item, link.parts);
    if (solid.mass > 0) {
      inertial.inertia = solid.inertia * (inertial.mass / solid.mass);
      if (source == InertiaSource::repair)
        notes.push_back(item.say("took its inertia from its shape."));
      return;
    }
    if (!possible)
      item.refuse(
          "no body has this inertia, and the link has no shape to take one from. Mend the file.");
  }
  if (!possible) {
    item.refuse(
        "no body has this inertia: each principal moment must be positive, and at most the sum of "
        "the other two. Mend it, or take it from the link's shape with `inertia: repair`.");
  }
  if (is_possible_inertia(inertial.inertia)) return;
  inertial.inertia = padded;
  notes.push_back(item.say("it has no inertia about some axis, and is given a trace of it."));
}

/// For each link: the first of those that are welded to it.
std::vector<std::size_t> first_welded(const Robot& robot) {
  std::vector<std::size_t> firsts;
  for (const Link& link : robot.links)
    firsts.push_back(link.parent != ground && robot.is_welded(link) ? firsts[link.parent]
                                                                    : firsts.size());
  return firsts;
}

/// Where links that move as one have shapes but no mass, the shapes get the usual density.
void weigh_shapes(Robot& robot, const std::vector<std::size_t>& groups) {
  std::vector<double> masses(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index)
    masses[groups[index]] += robot.links[index].inertial.mass;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    Link& link = robot.links[index];
    if (masses[groups[index]] > 0 || !link.collide || robot.is_welded(robot.links[groups[index]]))
      continue;
    link.inertial = solid_inertial(link.item(), link.parts) * Material{}.density;
    robot.notes.push_back(link.item().say(
        "it moves but has no mass, so its shape is given {:g} kg/m^3.", Material{}.density));
  }
}

}  // namespace

bool has_plane(std::span<const shapes::Part> parts) {
  return std::any_of(parts.begin(), parts.end(), [](const shapes::Part& part) {
    return std::holds_alternative<shapes::Plane>(part.shape);
  });
}

Inertial solid_inertial(const Item& item, std::span<const shapes::Part> parts) {
  if (parts.empty() || has_plane(parts)) return {};
  Model scratch;
  const Shape shape = ShapeLibrary(scratch).make(
      item, shapes::Compound{{parts.begin(), parts.end()}}, BodyType::rigid);
  const MassProperties unit = mass_properties(shape).value_or(MassProperties{});
  return {unit.volume, unit.center, unit.inertia};
}

Inertial operator*(Inertial inertial, double factor) {
  inertial.mass *= factor;
  inertial.inertia = inertial.inertia * factor;
  return inertial;
}

Inertial operator+(const Inertial& a, const Inertial& b) {
  const double mass = a.mass + b.mass;
  if (mass == 0) return {};
  const Vec3 center = (a.center * a.mass + b.center * b.mass) / mass;
  return {mass, center,
          a.inertia + b.inertia + about_a_point(a.mass, a.center - center) +
              about_a_point(b.mass, b.center - center)};
}

Inertial operator*(const Pose& pose, Inertial inertial) {
  const Mat3 axes = to_mat3(pose.rotation);
  inertial.center = pose * inertial.center;
  inertial.inertia = axes * inertial.inertia * transposed(axes);
  return inertial;
}

Welding settle_masses(Robot& robot, InertiaSource source) {
  std::vector<Link>& links = robot.links;
  const double size = size_of(robot);
  Welding welding{first_welded(robot), std::vector<std::size_t>(links.size(), ground)};
  for (Link& link : links) {
    if (link.inertial.mass > 0) check_inertia(link, source, size, robot.notes);
  }
  weigh_shapes(robot, welding.groups);

  std::vector<std::size_t>& carriers = welding.carriers;
  std::vector<double> carried(links.size());  // The heaviest of the nearest links below with mass.
  double heaviest = 0;
  for (std::size_t index = links.size(); index-- > 0;) {
    const Link& link = links[index];
    if (link.inertial.mass > 0) {
      carriers[index] = carriers[welding.groups[index]] = index;
      carried[index] = link.inertial.mass;
    }
    if (link.parent != ground)
      carried[link.parent] = std::max(carried[link.parent], carried[index]);
    heaviest = std::max(heaviest, carried[index]);
  }
  for (std::size_t index = 0; index < links.size(); ++index) {
    Link& link = links[index];
    if (link.parts.empty()) link.parts = {placed(shapes::Sphere{marker_size * size}, {})};
    if (carriers[index] == ground)
      carriers[index] = welding.groups[index] == index ? index : carriers[link.parent];
    if (link.inertial.mass > 0) continue;
    const double nearby = carried[index] > 0 ? carried[index] : heaviest > 0 ? heaviest : 1;
    const double mass = carriers[index] == index
                            ? joint_share * nearby
                            : frame_share * links[carriers[index]].inertial.mass;
    link.inertial = {mass, {}, Mat3::identity(mass * size * size / 10)};
  }
  return welding;
}

}  // namespace stiction::robot
