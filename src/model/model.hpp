// A validated scene in the form that solvers read. It never changes during a run.
//
// A body's frame has the axes of its shape's own frame and its origin at the centre of mass.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collision/collider.hpp"
#include "geometry/shape.hpp"
#include "math/aabb.hpp"
#include "math/mat3.hpp"
#include "math/pose.hpp"
#include "model/contact_law.hpp"
#include "model/soft_body.hpp"
#include "stiction/scene.hpp"

namespace stiction {

class SizeLaw;
class Timeline;

/// Stands for the world where a body's id is expected.
constexpr std::uint32_t world_id = std::numeric_limits<std::uint32_t>::max();

/// One entry of the scene's `bodies`: what all its copies share.
struct BodyKind {
  std::string name;
  BodyType type = BodyType::rigid;
  std::uint32_t shape = 0;  ///< Into `shapes` and `colliders`.
  std::uint32_t material = 0;
  double mass = 0;  ///< At scale 1. A copy has scale^3 times this, and scale^5 times the inertia.
  Mat3 inertia;     ///< About the centre of mass, in the body's axes.
  Mat3 inverse_inertia;
  bool isotropic = false;  ///< The inertia is a multiple of the identity.
  Vec3 center;             ///< The centre of mass, in the shape's own frame.
  Pose placement;          ///< The shape's own frame in the world, as the scene gives it.
  Twist velocity;          ///< As the scene gives it.
  Twist load;              ///< Constant force and torque.
  Vec3 surface_velocity;
  std::optional<Vec3> friction_axis;  ///< Unit, in the body's axes.
  std::optional<Motion> motion;       ///< Without its two series, which follow.
  std::shared_ptr<const Timeline> displacement;
  std::shared_ptr<const Timeline> acceleration;
  bool copied = false;
  bool collide = true;
  /// A kinematic surface that deforms. Its `type` is cloth, with one pin and no elasticity.
  bool animated = false;
  std::optional<Emitter> emitter;
  std::shared_ptr<const SizeLaw> sizes;  ///< Of its copies, if they differ.
  std::optional<double> until;           ///< s: when it is taken away.
};

/// One end of a joint.
struct JointEnd {
  std::uint32_t body = world_id;  ///< An id, not an index.
  /// The joint's frame in the body's: at the anchor, with z along the axis. Both ends' frames
  /// coincide where the coordinate is zero, except for the two anchors of a distance joint.
  Pose frame;
};

struct JointTerm {
  std::uint32_t joint = 0;  ///< An earlier or later joint with a coordinate, and not a tendon.
  double ratio = 1;
};

/// Both ends of a tendon are the world.
struct JointModel {
  std::string name;
  JointType type = JointType::ball;
  JointEnd a;
  JointEnd b;
  double length = 0;  ///< Distance joints: between the anchors at the start.
  /// Hinge, slider and distance joints. A distance joint with neither limits nor a motor is a rod.
  std::optional<std::array<double, 2>> limits;
  std::optional<Motor> motor;
  double friction = 0;
  double armature = 0;
  bool collide = false;
  double stiffness = 0;
  double rest = 0;
  double damping = 0;
  std::vector<JointTerm> terms;
};

struct SinkModel {
  std::string name;
  Aabb box;
};

struct Model {
  Vec3 gravity;
  std::shared_ptr<const Timeline> extra_gravity;
  double time_step = 0;
  double frame_rate = 0;  ///< For messages.
  double pre_roll = 0;
  std::optional<Vec3> wind;
  Vec3 period;      ///< The length after which space repeats along each axis, or zero.
  Vec3 period_low;  ///< Where a period starts.
  SolverSettings solver;
  std::vector<BodyKind> kinds;
  std::vector<Shape> shapes;  ///< In the body's frame.
  std::vector<Collider> colliders;
  std::uint32_t material_count = 0;
  std::vector<ContactLaw> laws;  ///< For each ordered pair of materials.
  std::vector<JointModel> joints;
  std::vector<SinkModel> sinks;
  std::vector<SoftBody> soft_bodies;  ///< Cloth too, in order of id.
  /// Sorted pairs of ids, the lower first, that a joint or an exclusion keeps from touching.
  std::vector<std::array<std::uint32_t, 2>> apart;
  std::vector<std::string> warnings;

  /// Takes two bodies' kinds and ids.
  [[nodiscard]] bool may_collide(const BodyKind& a, std::uint32_t id_a, const BodyKind& b,
                                 std::uint32_t id_b) const {
    return a.collide && b.collide &&
           !std::binary_search(apart.begin(), apart.end(),
                               std::array{std::min(id_a, id_b), std::max(id_a, id_b)});
  }

  [[nodiscard]] std::uint32_t law_index(const BodyKind& a, const BodyKind& b) const {
    return a.material * material_count + b.material;
  }
};

}  // namespace stiction
