// What a recording holds, in memory. docs/recordings.md gives the layout of the file.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/shape.hpp"
#include "geometry/tet_mesh.hpp"
#include "math/pose.hpp"
#include "math/single.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct RecordedPlane {
  Vec3 point;
  Vec3 normal;
};

/// A shape as it is drawn, in its body's frame, whose origin is the centre of mass.
struct RecordedShape {
  TriangleMesh mesh;  ///< All but the planes.
  std::vector<RecordedPlane> planes;
  double radius = 0;  ///< Above zero if the shape is one sphere about the origin.
  bool solid = true;  ///< No part is an open sheet.

  /// For a body that deforms, `mesh` is its surface at the start. Each vertex of that is a weighted
  /// sum of four of the body's own vertices. A cloth's elements are the mesh's triangles.
  std::vector<IndexTetrahedron> tie_corners;
  std::vector<std::array<double, 4>> tie_weights;
  std::vector<IndexTetrahedron> tetrahedra;

  [[nodiscard]] bool deforms() const { return !tie_corners.empty(); }
  [[nodiscard]] std::size_t element_count() const {
    return tetrahedra.empty() ? mesh.triangles.size() : tetrahedra.size();
  }
  /// Of the body's own vertices. It takes a pass over the elements.
  [[nodiscard]] std::size_t count_vertices() const;
};

/// One entry of the scene's `bodies`: what all its copies share.
struct RecordedKind {
  std::string name;
  BodyType type = BodyType::rigid;
  std::uint32_t shape = 0;
  double mass = 0;  ///< A copy has this times the cube of its scale.
  bool copied = false;
};

/// All that stays the same through a run.
struct RecordingHeader {
  std::string scene;  ///< The scene file's name, without its folder.
  std::string method;
  double time_step = 0;
  std::int64_t planned_steps = 0;  ///< Resuming may change this and `on_gpu`.
  bool on_gpu = false;
  bool has_contacts = false;
  std::vector<RecordedKind> kinds;
  std::vector<RecordedShape> shapes;
  std::vector<std::string> joints;
  std::vector<std::string> sinks;
  std::vector<std::string> warnings;
  std::vector<Aabb> sink_boxes;  ///< Written for scripts, and not read back.
};

/// `killed` is never stored: it is a run marked `running` that no process writes.
enum class RunState { running, finished, stopped, failed, killed };

[[nodiscard]] const char* run_state_name(RunState state);

struct RecordedBody {
  std::uint32_t id = 0;  ///< Never reused. A frame's bodies are in order of id.
  std::uint32_t kind = 0;
  std::uint32_t copy = 0;
};

struct RecordedJoint {
  double position = 0;
  double velocity = 0;
  Vec3 force;
  Vec3 torque;
};

struct RecordedSink {
  double count = 0;
  double mass = 0;
};

struct RecordedContact {
  std::array<float, 3> arm{};     ///< The point, from the first body's centre of mass.
  std::array<float, 3> normal{};  ///< From the second body to the first.
  float normal_force = 0;
  std::array<float, 3> friction_force{};  ///< On the first body.
  float slip_speed = 0;                   ///< Zero where the contact sticks.
};

/// On all the copies of one kind, from all those of another.
struct RecordedPairForce {
  double a = 0;  ///< Into the header's kinds, with a < b.
  double b = 0;
  Vec3 normal;
  Vec3 friction;
};

struct RecordedMeasures {
  float stress = 0;  ///< Pa: von Mises's.
  float strain = 0;  ///< How far from 1 the farthest principal stretch is.
};

/// A soft body or a cloth in one frame.
struct DeformedBody {
  std::uint32_t body = 0;                        ///< Its index in the frame.
  std::vector<Vec3> positions;                   ///< Of its own vertices, in the world.
  std::vector<std::array<float, 3>> velocities;  ///< This and `measures` come with the motion.
  std::vector<RecordedMeasures> measures;        ///< For each element.
};

/// The report of one step. Step 0 is the start, and has only an energy and a count of bodies.
struct RecordedStep {
  double converged = 1;
  double residual = 0;
  double velocity_error = 0;
  double relaxed_residual = 0;
  double iterations = 0;
  double max_penetration = 0;
  double contacts = 0;
  double bodies = 0;
  double energy = 0;
  double collision_seconds = 0;
  double solve_seconds = 0;
};

struct FrameInfo {
  std::int64_t index = 0;
  std::int64_t step = 0;
  double time = 0;
  std::size_t body_count = 0;
  std::int64_t roster = 0;  ///< Frames with the same roster have the same bodies.
};

/// Of the vectors below, a reader fills those that it is asked for.
struct RecordedFrame : FrameInfo {
  std::vector<RecordedBody> bodies;
  std::vector<double> scales;  ///< Empty if all are 1.
  std::vector<Vec3> positions;
  std::vector<Quat> orientations;
  std::vector<Vec3> velocities;
  std::vector<Vec3> angular_velocities;
  std::vector<Vec3> contact_forces;
  std::vector<RecordedJoint> joints;
  std::vector<RecordedSink> sinks;
  std::vector<RecordedPairForce> pair_forces;
  std::vector<Vec3> pin_forces;  ///< For each of `deformed`, or none before the first step.
  std::vector<std::array<std::uint32_t, 2>> contact_pairs;  ///< Indices into `bodies`.
  std::vector<RecordedContact> contacts;
  std::vector<DeformedBody> deformed;  ///< In order of body.

  [[nodiscard]] double scale(std::size_t body) const { return scales.empty() ? 1 : scales[body]; }
  [[nodiscard]] Pose pose(std::size_t body) const { return {positions[body], orientations[body]}; }
  /// Where a point of the body's shape is in the world.
  [[nodiscard]] Vec3 place(std::size_t body, const Vec3& point) const {
    return pose(body) * (point * scale(body));
  }
  [[nodiscard]] Vec3 contact_point(std::size_t contact) const;
  /// Null if the body does not deform.
  [[nodiscard]] const DeformedBody* deformed_body(std::size_t body) const;
  /// Empty if the body is not in this frame.
  [[nodiscard]] std::optional<std::size_t> index_of(std::uint32_t id) const;
};

/// "brick", or "grain[7]" for a copy.
[[nodiscard]] std::string body_name(const RecordingHeader& header, const RecordedBody& body);

[[nodiscard]] inline const RecordedShape& shape_of(const RecordingHeader& header,
                                                   const RecordedBody& body) {
  return header.shapes[header.kinds[body.kind].shape];
}

}  // namespace stiction
