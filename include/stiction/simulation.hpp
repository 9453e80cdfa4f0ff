#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/scene.hpp"
#include "stiction/types.hpp"

namespace stiction {

/// How well one step was solved. docs/solvers.md defines the residual.
struct StepReport {
  bool converged = true;        ///< Every island reached its tolerance.
  double residual = 0;          ///< Of the worst island: 0 is exact, and doing nothing scores 1.
  double velocity_error = 0;    ///< m/s: the largest error before it is divided by its scale.
  double relaxed_residual = 0;  ///< What `friction: relaxed` stops on; otherwise the residual.
  int iterations = 0;           ///< Sweeps and factorisations of the island that took the most.
  double max_penetration = 0;   ///< m: measured on the geometry after the step.
  std::size_t contacts = 0;     ///< Points that carry force.
  double collision_seconds = 0;
  double solve_seconds = 0;
};

struct BodyState {
  std::string name;
  BodyType type = BodyType::rigid;
  double mass = 0;  ///< Zero for a fixed or kinematic shape with no finite volume.
  Vector3 center_of_mass{};
  Quaternion orientation{1, 0, 0, 0};
  Vector3 velocity{};
  Vector3 angular_velocity{};
  Vector3 contact_force{};       ///< Summed over the last step's contacts, friction included.
  std::optional<Bounds> bounds;  ///< Absent for a plane.
  std::optional<double> volume;  ///< Soft bodies and cloth, which have no orientation.
  std::optional<std::size_t> inverted;  ///< Their elements that are inside out.
  std::optional<Vector3> pin_force;     ///< What their pins exert on them, if they have any.
};

/// The contact force on one body from another, in the last step.
struct PairForce {
  Vector3 normal{};
  Vector3 friction{};
};

struct JointState {
  std::string name;
  double position = 0;
  double velocity = 0;
  Vector3 force{};    ///< On the first body, in the last step.
  Vector3 torque{};   ///< On the first body, about the anchor.
  double effort = 0;  ///< N or N m: what its motor exerted along the coordinate.
};

struct SinkState {
  std::string name;
  std::uint64_t count = 0;
  double mass = 0;
};

/// Which of a motor's targets is its main one.
enum class Drive { position, velocity, force };

struct MotorState {
  std::string joint;
  Drive drive = Drive::velocity;
  double target = 0;
  /// The motor's `range`. Without one, the joint's limits for a position, and the motor's for a
  /// force.
  std::optional<std::array<double, 2>> range;
};

/// What is left out stays as it is.
struct MotorTarget {
  std::optional<double> position;  ///< Needs a motor that has a `position`.
  std::optional<double> velocity;  ///< Needs a motor.
  std::optional<double> force;     ///< N or N m: replaces a motor's `force`, or adds one.
};

/// A steady move from the present pose, which ends at rest. What is left out stays as it is.
struct Move {
  std::optional<Vector3> position;
  std::optional<Quaternion> rotation;
  std::int64_t steps = 1;  ///< How many it takes.
};

enum class Device { cpu, cuda };

struct SimulationOptions {
  int threads = 0;  ///< Zero uses every core. Results do not depend on it.
  Device device = Device::cpu;
};

struct StateData;

/// A snapshot of all that can change the result of later steps. Cheap to copy.
class State {
 public:
  /// Equal states have equal hashes, on every machine of the same byte order.
  [[nodiscard]] std::uint64_t hash() const;

  /// A versioned form for files and other processes.
  [[nodiscard]] std::string to_bytes() const;
  /// Throws Error if the bytes are damaged, no state or of a newer format.
  [[nodiscard]] static State from_bytes(std::string_view bytes);

 private:
  friend class Simulation;
  State(std::shared_ptr<const StateData> data, std::uint64_t layout);
  std::shared_ptr<const StateData> data_;
  std::uint64_t layout_;  ///< A hash of which bodies, joints and sinks the scene has.
};

class Simulation {
 public:
  /// Validates the scene. Throws Error if it is wrong or its method cannot simulate it.
  explicit Simulation(const Scene& scene, const SimulationOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Advances by one time step. If it throws, the state is as it was.
  StepReport step();

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t steps() const;
  /// The method that runs: never `automatic`.
  [[nodiscard]] Method method() const;
  /// Repairs, suspicious units and bodies that start overlapped. Steps add those that pinch cloth.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// Emitters and sinks change the count, and with it the indices. Names last.
  [[nodiscard]] std::size_t body_count() const;
  [[nodiscard]] BodyState body(std::size_t index) const;
  [[nodiscard]] BodyState body(std::string_view name) const;
  /// The name of a body with copies stands for all of them, and `grain[3]` for one.
  [[nodiscard]] PairForce contact_force(std::string_view on, std::string_view by) const;
  [[nodiscard]] std::vector<JointState> joints() const;
  [[nodiscard]] std::vector<SinkState> sinks() const;
  /// J: kinetic, gravitational (zero at the origin) and elastic.
  [[nodiscard]] double energy() const;

  [[nodiscard]] std::vector<MotorState> motors() const;
  [[nodiscard]] Vector3 gravity() const;

  // Each of these holds until it is set again, and is part of the state. One that throws has
  // changed nothing.
  void set_gravity(const Vector3& gravity);
  /// Replaces the body's `force` and `torque`.
  void set_load(std::string_view body, const Vector3& force, const Vector3& torque = {});
  void set_motor(std::string_view joint, const MotorTarget& target);

  /// Replaces a kinematic body's motion. The move is that of its shape's own frame.
  void move_body(std::string_view body, const Move& move);
  /// Replaces the motion of one of a body's `pins`. The position is that of its vertices' centroid,
  /// and the rotation is from how they started.
  void move_pin(std::string_view body, std::size_t pin, const Move& move);

  [[nodiscard]] State save_state() const;
  /// The state must come from a scene with the same bodies, joints, sinks, time step and method.
  /// Its materials and loads may differ.
  void restore_state(const State& state);

 private:
  friend struct SimulationInternals;
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace stiction
