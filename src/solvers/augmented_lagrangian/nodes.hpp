// The unknowns of a step: the displacement of each soft vertex, and two nodes for each body, which
// are its shift and its turn times a length. The world is the last body.
//
// A trial state places a rigid body exactly, so it needs no stiffness to keep its shape. On the way
// to that state it is an affine body, whose vertices move on straight lines.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/features/surface.hpp"
#include "dynamics/problem.hpp"
#include "exec/buffer.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "solvers/augmented_lagrangian/term.hpp"

namespace stiction::lagrangian {

struct NodeBody {
  Pose start;
  Pose end;   ///< In the trial state.
  Vec3 spin;  ///< At the end.
  Vec3 belt;  ///< How far its surface runs in the step.
  Vec3 friction_axis;
  Twist fall;  ///< Soft bodies: what gravity and loads move them by, about `start.position`.
  Mat3 inertia;
  Mat3 inverse_inertia;
  double length = 1;
  std::uint32_t material = 0;
  bool isotropic = false;
  bool ball = false;
  bool moves = false;  ///< It is rigid, and forces move it.
};

struct NodeView {
  std::uint32_t soft_count = 0;
  Reads<NodeBody> bodies;
  Reads<std::uint8_t> held;
  Reads<Vec3> shifts;
  Reads<double> firmness;
  Reads<Vec3> rest;
  Reads<Vec3> start;  ///< These three hold every vertex of the surface.
  Reads<Vec3> safe;
  Reads<Vec3> trial;
  Reads<std::uint8_t> driven;
  bool parting = true;

  [[nodiscard]] STICTION_INLINE std::uint32_t node_of(std::uint32_t body) const {
    return soft_count + 2 * body;
  }
  [[nodiscard]] STICTION_INLINE Vec3 turn_of(std::uint32_t body) const {
    return shifts[node_of(body) + 1] / bodies[body].length;
  }
  /// Appends the slots of a point of a rigid body, as a term's first side (1) or second (-1).
  STICTION_INLINE void add_body(std::uint32_t body, const Vec3& point, double side,
                                SlotRange& range, Writes<Slot> slots) const {
    const NodeBody& own = bodies[body];
    if (!own.moves) return;
    slots[range.first + range.count++] = {node_of(body), Slot::Form::weight, {side, 0, 0}};
    slots[range.first + range.count++] = {node_of(body) + 1, Slot::Form::arm,
                                          (point - own.end.position) * (side / own.length)};
  }
};

/// A run of one soft body's nodes, short enough for one thread to sum.
struct NodeRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// What carries a pad: a solid so shallow that a tenth of its vertices follow another body.
struct Backing {
  double mass = 0;       ///< kg: that body's.
  double stiffness = 0;  ///< N/m: a low estimate of the pad's own, between a force and that body.
};

class Nodes {
 public:
  Nodes(Executor& executor, const Model& model, const StateData& initial);

  void set_surface(const FeatureSurface& surface, std::span<const Vec3> local_points);
  /// `next` has the kinematic bodies in place, and `problem` the rigid bodies' free velocities.
  void begin_step(const Model& model, const StateData& now, const StateData& next,
                  const Problem& problem);
  /// Joints may change the inertia of the bodies that they pull on.
  void set_inertias(const Problem& problem);
  /// The first trial: bodies keep their velocity, and fall if their entry in `loose` is not zero.
  void guess(Reads<std::uint32_t> loose);
  /// Leaves this share of the free soft vertices' displacement.
  void shorten(double share);
  /// Brings `trial` and the bodies up to date with `shifts`.
  void place_trial();
  void advance_safe(double share);
  /// Ends the step at the safe state.
  void commit(Problem& problem, StateData& next);
  /// N: what holds each soft vertex against its inertia and its elements.
  void measure_reactions(Reads<Vec3> elastic_gradient, Buffer<Vec3>& reactions);
  /// The velocities that move the rigid bodies over the step.
  void read_velocities(Problem& problem);
  /// J: of the soft vertices, kinetic and gravitational.
  [[nodiscard]] double energy(const Vec3& gravity);

  [[nodiscard]] NodeView view() const;
  /// The pin, counted over all bodies, follows a rigid body, which its vertices load in return.
  [[nodiscard]] bool is_bonded(std::size_t pin) const { return bonded_[pin] != 0; }
  /// The scene has a rigid body, or a kinematic one that collides.
  [[nodiscard]] bool has_affine_bodies() const { return affine_bodies_; }
  [[nodiscard]] std::size_t size() const { return shifts.size(); }
  [[nodiscard]] double length_of(std::uint32_t body) const { return host_bodies_[body].length; }

  std::uint32_t soft_count = 0;
  bool parting = true;     ///< Features that begin the step too near are moved apart.
  double span = 0;         ///< s
  Buffer<Vec3> positions;  ///< These two last from step to step.
  Buffer<Vec3> velocities;
  Buffer<Sym3> masses;  ///< kg
  Buffer<std::uint8_t> held;
  Buffer<std::uint8_t> thin;  ///< For each soft vertex: it is of cloth.
  Buffer<double> firmness;    ///< N/m: what the penalties of a node's terms are made from.
  Buffer<Vec3> coasting;      ///< The displacement at the present velocity.
  Buffer<Vec3> free;          ///< The displacement that gravity and loads alone would give.
  Buffer<Vec3> shifts;        ///< The trial state's displacement.
  Buffer<Vec3> start;
  Buffer<Vec3> safe;
  Buffer<Vec3> trial;
  /// For each soft vertex: it is of an animated body that gives way, and its mass is no real one.
  Buffer<std::uint8_t> driven;
  Buffer<NodeRun> runs;
  Buffer<NodeRun> runs_of_body;  ///< For each soft body, into `runs`.
  Buffer<Backing> backings;      ///< For each soft body.

 private:
  void describe_bodies(const Model& model, const StateData& now, const StateData& next,
                       const Problem& problem);
  void add_torque(const SoftBody& soft, double mass, const Vec3& torque, NodeBody& body);

  Executor& executor_;
  Buffer<Vec3> rest_;
  Buffer<std::uint32_t> pins_;  ///< For each soft vertex, into `pin_motions_`, if it is held.
  Buffer<Pose> pin_motions_;
  Buffer<std::uint32_t> owners_;  ///< The body of each vertex of the surface.
  Buffer<Vec3> local_points_;
  Buffer<NodeBody> bodies_;
  std::vector<std::uint8_t> bonded_;
  bool affine_bodies_ = false;
  std::vector<double> soft_masses_;
  std::vector<NodeBody> host_bodies_;
  std::vector<Pose> host_poses_;
  std::vector<Vec3> host_motions_;
  std::vector<Sym3> host_masses_;
  std::vector<std::uint8_t> host_held_;
};

}  // namespace stiction::lagrangian
