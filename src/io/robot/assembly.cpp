#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/robot/robot.hpp"
#include "math/aabb.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {
namespace {

// Goals are approached in stages, so that a linkage stays on the branch on which it was drawn.
constexpr int stages = 16;
constexpr int most_iterations = 40;
constexpr double longest_move = 0.3;
constexpr double probe = 1e-6;
constexpr double tolerance = 1e-6;

using Values = std::vector<double>;

double inner(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_scaled(Values& sum, const Values& term, double factor) {
  for (std::size_t index = 0; index < sum.size(); ++index) sum[index] += factor * term[index];
}

/// The shortest x that makes the sum of x[i] * columns[i] nearest to `wanted`: conjugate gradients
/// on the normal equations, damped so that redundant rows and idle joints do no harm.
Values least_squares(const std::vector<Values>& columns, const Values& wanted) {
  constexpr double damping = 1e-10;
  Values residual;
  for (const Values& column : columns) residual.push_back(inner(column, wanted));
  Values x(columns.size());
  Values direction = residual;
  const double first = inner(residual, residual);
  double square = first;
  for (std::size_t step = 0; step < 2 * wanted.size() && square > 1e-16 * first; ++step) {
    Values image(wanted.size());
    for (std::size_t i = 0; i < x.size(); ++i) add_scaled(image, columns[i], direction[i]);
    Values product;
    for (std::size_t i = 0; i < x.size(); ++i)
      product.push_back(inner(columns[i], image) + damping * direction[i]);
    const double length = square / inner(direction, product);
    add_scaled(x, direction, length);
    add_scaled(residual, product, -length);
    const double before = std::exchange(square, inner(residual, residual));
    for (std::size_t i = 0; i < x.size(); ++i)
      direction[i] = residual[i] + direction[i] * square / before;
  }
  return x;
}

/// Lengths are in units of the robot's size, so that they weigh as angles do.
class Assembler {
 public:
  Assembler(const Item& item, Robot& robot) : item_(item), robot_(robot), size_(size_of(robot)) {
    for (Link& link : robot.links) {
      const Drive* drive = link.joint ? &robot.drives[*link.joint] : nullptr;
      const int count = drive == nullptr                       ? 6
                        : drive->joint.type == JointType::ball ? 3
                        : drive->joint.axis && !drive->goal    ? 1
                                                               : 0;
      for (int axis = 0; axis < count; ++axis) freedoms_.push_back({&link, axis});
    }
  }

  void run() {
    Values starts;
    for (const Drive& drive : robot_.drives) starts.push_back(coordinate(drive.joint));
    for (int stage = 1; stage <= stages; ++stage) {
      for (std::size_t index = 0; index < starts.size(); ++index) {
        Drive& drive = robot_.drives[index];
        if (drive.goal)
          drive.joint.position = std::lerp(starts[index], *drive.goal, double(stage) / stages);
      }
      for (int iteration = 0; iteration < most_iterations && improve();) ++iteration;
    }
    const Values left = misfits();
    for (std::size_t row = 0; row < left.size(); ++row) {
      if (std::abs(left[row]) <= tolerance) continue;
      item_.refuse(
          "the joint {} ({}) cannot hold with the joints where they start. Give fewer of their "
          "`position`s, or other ones.",
          quoted_text(owners_[row]->name), owners_[row]->origin);
    }
    for (Drive& drive : robot_.drives) drive.joint.position = coordinate(drive.joint);
  }

 private:
  struct Freedom {
    Link* link;
    int axis;
  };

  [[nodiscard]] double coordinate(const Joint& joint) const {
    double sum = joint.terms.empty() ? joint.position : 0;
    for (const TendonTerm& term : joint.terms)
      sum += term.ratio * robot_.drives[robot_.drive_named(item_, term.joint)].joint.position;
    return sum;
  }

  void nudge(const Freedom& freedom, double amount) {
    Link& link = *freedom.link;
    Vec3 along;
    along[freedom.axis % 3] = amount;
    if (!link.joint) {
      link.offset = link.offset * (freedom.axis < 3 ? Pose{along * size_, {}}
                                                    : Pose{{}, from_rotation_vector(along)});
      return;
    }
    Drive& drive = robot_.drives[*link.joint];
    if (drive.joint.type == JointType::ball) {
      drive.turn = drive.turn * from_rotation_vector(along);
    } else {
      drive.joint.position += drive.joint.type == JointType::slider ? amount * size_ : amount;
    }
  }

  Values misfits() {
    Values values;
    owners_.clear();
    const std::vector<Pose> poses =
        robot_.closures.empty() ? std::vector<Pose>() : link_poses(robot_);
    for (const Closure& closure : robot_.closures) {
      const auto frame = [&](std::size_t end) {
        return (closure.links[end] == ground ? Pose{} : poses[closure.links[end]]) *
               closure.frames[end];
      };
      const Pose gap = inverse(frame(1)) * frame(0);
      for (const double part : to_array(gap.position)) values.push_back(part / size_);
      if (closure.joint.type == JointType::weld) {
        for (const double part : to_array(to_rotation_vector(gap.rotation))) values.push_back(part);
      }
      owners_.resize(values.size(), &closure.joint);
    }
    for (const Drive& drive : robot_.drives) {
      const Joint& joint = drive.joint;
      const bool locked = joint.limits && (*joint.limits)[0] == (*joint.limits)[1];
      if (joint.terms.empty() || !(locked || drive.goal)) continue;
      values.push_back(coordinate(joint) - (locked ? (*joint.limits)[0] : joint.position));
      owners_.push_back(&joint);
    }
    return values;
  }

  /// A step of Gauss and Newton's method. False once there is nothing to gain.
  bool improve() {
    const Values now = misfits();
    if (inner(now, now) < 1e-26) return false;
    std::vector<Values> columns;
    for (const Freedom& freedom : freedoms_) {
      nudge(freedom, probe);
      Values& column = columns.emplace_back(misfits());
      nudge(freedom, -probe);
      for (std::size_t row = 0; row < now.size(); ++row)
        column[row] = (now[row] - column[row]) / probe;
      // A joint that carries a whole loop changes it by rounding alone.
      if (inner(column, column) < 1e-14) column.assign(now.size(), 0);
    }
    const Values moves = least_squares(columns, now);
    const double length = std::sqrt(inner(moves, moves));
    for (std::size_t index = 0; index < moves.size() && length > 0; ++index)
      nudge(freedoms_[index], moves[index] * std::min(1.0, longest_move / length));
    return length > 1e-13;
  }

  const Item& item_;
  Robot& robot_;
  double size_;
  std::vector<Freedom> freedoms_;
  std::vector<const Joint*> owners_;  // Of each misfit.
};

}  // namespace

std::vector<Pose> link_poses(const Robot& robot) {
  std::vector<Pose> poses;
  for (const Link& link : robot.links) {
    Pose moved;
    if (link.joint) {
      const Drive& drive = robot.drives[*link.joint];
      const Vec3 along =
          to_vec3(drive.joint.axis.value_or(Vector3{})) * (drive.joint.position - drive.reference);
      const Vec3 anchor = to_vec3(drive.joint.anchor.value_or(Vector3{}));
      moved.rotation =
          drive.joint.type == JointType::hinge ? from_rotation_vector(along) : drive.turn;
      moved.position =
          drive.joint.type == JointType::slider ? along : anchor - moved.rotation * anchor;
    }
    poses.push_back((link.parent == ground ? Pose{} : poses[link.parent]) * link.offset * moved);
  }
  return poses;
}

double size_of(const Robot& robot) {
  double size = 0;
  for (const Link& link : robot.links) {
    const Inertial& inertial = link.inertial;
    if (link.parent != ground) size = std::max(size, norm(link.offset.position));
    if (inertial.mass > 0) size = std::max(size, norm(inertial.center));
    for (const shapes::Part& part : link.parts) {
      if (!link.scenery) size = std::max(size, norm(to_vec3(part.position)));
    }
  }
  return size > 0 ? size : 1;
}

void assemble(const Item& item, Robot& robot) {
  const auto has_goal = [&](const TendonTerm& term) {
    return robot.drives[robot.drive_named(item, term.joint)].goal.has_value();
  };
  for (Drive& drive : robot.drives) {
    const std::vector<TendonTerm>& terms = drive.joint.terms;
    drive.holds = !drive.aimed &&
                  (drive.holds || drive.goal || std::any_of(terms.begin(), terms.end(), has_goal));
  }
  // A joint that is drawn outside its limits starts at the nearer one.
  for (Drive& drive : robot.drives) {
    const Joint& joint = drive.joint;
    if (drive.goal || !joint.axis || !joint.limits || (*joint.limits)[0] > (*joint.limits)[1])
      continue;
    const double inside = std::clamp(joint.position, (*joint.limits)[0], (*joint.limits)[1]);
    if (inside != joint.position) drive.goal = inside;
  }
  Assembler(item, robot).run();
  for (Drive& drive : robot.drives) {
    std::optional<Motor>& motor = drive.joint.motor;
    if (drive.holds && motor && motor->position) motor->position = drive.joint.position;
    if (!drive.joint.terms.empty()) drive.joint.position = 0;
  }
}

}  // namespace stiction::robot
