// What to simulate, as plain data. Members are named as the keys of a scene file (docs/scenes.md).
// `origin` members say where an item was written, as "file:line:column", for messages.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "stiction/types.hpp"

namespace stiction {

enum class Method { automatic, cone, prox, quasi_newton, conjugate_residual, augmented_lagrangian };
enum class SweepOrder { gauss_seidel, symmetric, jacobi };
enum class FrictionCone { exact, relaxed };
enum class RFactor { local, global, blocked };
enum class Descent { lbfgs, projective, chebyshev, newton };
enum class Integrator { implicit_euler, bdf2 };
enum class Preconditioner { full, diagonal };
enum class StopRule { residual, paper };

struct SolverSettings {
  Method method = Method::automatic;
  std::optional<double> tolerance;    ///< On the residual. By default it follows an island's size.
  std::optional<int> max_iterations;  ///< For one solve of an island. The default follows its size.
  bool warm_start = true;
  std::optional<SweepOrder> sweep;       ///< cone and prox.
  std::optional<double> relaxation;      ///< cone: over-relaxation factor, in (0, 2).
  std::optional<double> blend;           ///< cone: share of each update that is kept, in (0, 1].
  std::optional<FrictionCone> friction;  ///< cone.
  std::optional<RFactor> r_factor;       ///< prox.
  std::optional<int> iterations;         ///< quasi_newton: a fixed count, in place of a tolerance.
  std::optional<Descent> descent;        ///< quasi_newton.
  std::optional<int> history;            ///< quasi_newton: the pairs that L-BFGS keeps.
  std::optional<Integrator> integrator;  ///< quasi_newton.
  std::optional<Preconditioner> preconditioner;  ///< conjugate_residual.
  std::optional<StopRule> stop;                  ///< conjugate_residual and augmented_lagrangian.
  std::optional<double> offset;       ///< The same two, in m: the room left between surfaces.
  std::optional<int> min_iterations;  ///< augmented_lagrangian.
  std::optional<double> penalty;  ///< augmented_lagrangian: over the Hessian's largest diagonal.
  std::optional<double> friction_smoothing;  ///< augmented_lagrangian, in m/s: lets bodies creep.
  std::string origin;
};

/// The last two are for cloth, and the others for solids.
enum class MaterialModel {
  stable_neo_hookean,
  neo_hookean,
  corotated,
  stvk,
  mooney_rivlin,
  polynomial,
  spline,
  shell,
  mass_spring,
};

/// Extra stiffness along one direction of a solid.
struct Fibre {
  Vector3 direction{};  ///< In the shape's frame.
  double young = 0;     ///< Pa.
};

struct Material {
  double density = 1000;
  double friction = 0.5;
  std::optional<double> friction_across;  ///< Across a body's `friction_axis`.
  double restitution = 0;
  double rolling_friction = 0;   ///< m: the largest resisting torque over the normal force.
  double spinning_friction = 0;  ///< m: the same, about the normal.
  std::optional<double> young;   ///< Pa. It and the members below are for soft bodies and cloth.
  std::optional<double> poisson;
  std::optional<MaterialModel> model;
  double damping = 0;                        ///< s: viscosity over stiffness.
  std::optional<double> stiffening;          ///< polynomial: the weight of the quartic term.
  std::optional<double> second_invariant;    ///< mooney_rivlin: C01 / (C10 + C01).
  std::vector<std::array<double, 2>> curve;  ///< spline: pairs of stretch and stress.
  /// spline: pairs of an area or a volume over its value at rest, and the stress that adds, in Pa.
  std::vector<std::array<double, 2>> area_curve;
  std::vector<std::array<double, 2>> volume_curve;
  std::optional<Fibre> fibre;
  std::optional<double> strain_limit;  ///< Cloth: the most that an edge grows, over its length.
  double cohesion = 0;                 ///< J/m^2: the work that parts two surfaces.
  std::string origin;
};

/// Overrides how two materials meet.
struct MaterialPair {
  std::array<std::string, 2> materials;
  std::optional<double> friction;
  std::optional<double> friction_across;
  std::optional<double> restitution;
  std::optional<double> rolling_friction;
  std::optional<double> spinning_friction;
  std::optional<double> cohesion;
  std::string origin;
};

/// What a modelling program keeps beside the triangles. Each part may be empty.
struct MeshLayout {
  std::vector<std::uint32_t> corners;  ///< Of the polygons that were split into triangles.
  std::vector<std::uint32_t> sizes;    ///< How many of those each polygon has.
  std::vector<std::array<double, 2>> uvs;
  std::vector<std::uint32_t> corner_uvs;                     ///< For each corner, into `uvs`.
  std::map<std::string, std::vector<std::uint32_t>> groups;  ///< Of vertices.
};

struct Triangles {
  std::vector<Vector3> vertices;
  std::vector<std::array<std::uint32_t, 3>> faces;
  MeshLayout layout;
};

/// Corners may come in any order.
struct Tetrahedra {
  std::vector<Vector3> vertices;
  std::vector<std::array<std::uint32_t, 4>> cells;
  std::vector<std::int64_t> numbers;  ///< Empty, or each cell's number in its file, for messages.
};

/// Where each vertex of a mesh is, at even intervals.
struct PointCache {
  std::vector<std::vector<std::array<float, 3>>> samples;
  float frames_per_sample = 1;
};

struct Animation {
  std::shared_ptr<const PointCache> cache;
  std::string file;  ///< Where the cache came from, for messages.
  double frame_rate = 0;
};

enum class UpAxis { z, y };

/// Primitives are centred on the origin, with their axis along z.
namespace shapes {

struct Plane {
  Vector3 normal{0, 0, 1};
};
struct Sphere {
  double radius = 0;
};
struct Box {
  Vector3 size{};  ///< Full edge lengths.
};
struct Capsule {
  double radius = 0;
  double length = 0;  ///< Between the centres of the two caps.
};
struct Cylinder {
  double radius = 0;
  double length = 0;
};
struct Hull {
  std::vector<Vector3> points;
};
struct Mesh {
  std::shared_ptr<const Triangles> triangles;
  std::string file;              ///< Where the triangles came from, for messages.
  std::optional<Vector3> scale;  ///< Without it, a size that suggests millimetres is warned of.
  bool convex = false;           ///< Use the convex hull in place of the surface.
  bool hollow = false;  ///< A closed mesh is a thin vessel, not a solid. Not for rigid bodies.
  std::shared_ptr<const Tetrahedra> tetrahedra;  ///< In place of `triangles`.
  std::vector<std::string> notes;      ///< What reading the file changed. They become warnings.
  UpAxis up = UpAxis::z;               ///< Of the file. It is turned upright after `scale`.
  std::optional<Animation> animation;  ///< Kinematic bodies: the surface deforms.
};
/// A sheet in x and y.
struct Grid {
  std::array<double, 2> size{};
  std::array<std::int64_t, 2> cells{1, 1};
};
struct Part;
struct Compound {
  std::vector<Part> parts;
  bool clump = false;  ///< The parts are spheres, and where they overlap the mass counts once.
};

using Any = std::variant<Sphere, Plane, Box, Capsule, Cylinder, Hull, Mesh, Compound, Grid>;

struct Part {
  Any shape;
  Vector3 position{};
  Quaternion rotation{1, 0, 0, 0};
};

}  // namespace shapes

struct Keyframe {
  double time = 0;
  std::optional<Vector3> position;
  std::optional<Quaternion> rotation;
};

/// Adds amplitude * sin(2 pi frequency t + phase) to a pose.
struct Oscillation {
  Vector3 amplitude{};
  Vector3 angular_amplitude{};
  double frequency = 0;
  double phase = 0;
};

struct SeriesKeyframe {
  double time = 0;
  Vector3 value{};
};

/// A vector that changes with time: `scale` times what runs straight between the keyframes.
struct Series {
  std::vector<SeriesKeyframe> keyframes;
  double scale = 1;
};

struct Motion {
  std::vector<Keyframe> keyframes;
  std::optional<Oscillation> oscillation;
  std::optional<Series> displacement;  ///< Added to the position.
  std::optional<Series> acceleration;  ///< Integrated twice from time 0, and added likewise.
};

/// Copies on a lattice that starts at the body's position.
struct Lattice {
  std::array<std::int64_t, 3> counts{1, 1, 1};
  Vector3 pitch{};
  double jitter = 0;
  bool random_rotation = false;
  std::uint64_t seed = 0;
};

/// Copies at listed offsets from the body's position.
struct CopyList {
  std::vector<Vector3> positions;
  std::vector<double> radii;  ///< Empty, or one for each copy of a sphere.
  std::string file;           ///< Where the list came from, for messages.
  /// Each of these is empty, or replaces the body's own value for each copy.
  std::vector<Quaternion> rotations;
  std::vector<Vector3> velocities;
  std::vector<Vector3> angular_velocities;
};

/// Copies that appear over time, at free spots of a box centred on the body's position.
struct Emitter {
  Vector3 size{};
  double rate = 0;  ///< Copies a second.
  std::optional<std::int64_t> count;
  double start = 0;
  bool random_rotation = false;
  std::uint64_t seed = 0;
};

/// Copies that fill a region from the bottom up, overlapping nothing. Without a `count` or a
/// `mass`, they fill all of it.
struct Fill {
  shapes::Any region;  ///< A solid shape, at the body's position and in the world's axes.
  std::optional<std::int64_t> count;
  std::optional<double> mass;
  bool random_rotation = false;
  std::uint64_t seed = 0;
};

enum class ShareBy { mass, number };

/// The diameters of a body's copies. One of the two lists is given.
struct Sizes {
  ShareBy by = ShareBy::mass;
  std::vector<std::array<double, 2>> classes;  ///< Pairs of a diameter and its share.
  std::vector<std::array<double, 2>> passing;  ///< Pairs of a sieve's size and the share under it.
};

/// Holds the vertices that start inside a box of the world, or those that it names.
struct Pin {
  Vector3 min{};
  Vector3 max{};
  Vector3 velocity{};
  Vector3 angular_velocity{};           ///< About the centroid of those vertices.
  std::string body;                     ///< Empty, or a body that they follow.
  std::string group;                    ///< Cloth: one of its mesh's groups, in place of the box.
  std::vector<std::uint32_t> vertices;  ///< Cloth: the same by number, from 0.
  /// m, in place of the box: the vertices that start inside `body`, or this near to it.
  std::optional<double> within;
};

/// The elements whose centres lie in a box of the shape's frame.
struct Region {
  Vector3 min{};
  Vector3 max{};
  double young = 0;  ///< Pa. The material's other stiffnesses change in proportion.
};

enum class BodyType { rigid, fixed, kinematic, soft, cloth };

struct Body {
  std::string name;
  BodyType type = BodyType::rigid;
  shapes::Any shape;
  std::string material;  ///< Empty for the default material.
  Vector3 position{};
  Quaternion rotation{1, 0, 0, 0};
  Vector3 velocity{};
  Vector3 angular_velocity{};
  std::optional<double> mass;
  std::optional<Vector3> center_of_mass;  ///< In the shape's frame.
  /// kg m^2: xx, yy, zz, xy, xz and yz, about the centre of mass and in the shape's axes.
  std::optional<std::array<double, 6>> inertia;
  bool collide = true;  ///< Otherwise it touches nothing.
  Vector3 force{};
  Vector3 torque{};
  Vector3 surface_velocity{};            ///< Fixed bodies: the surface runs like a conveyor belt.
  std::optional<Vector3> friction_axis;  ///< In the shape's frame.
  std::optional<Motion> motion;
  std::optional<std::variant<Lattice, CopyList, Emitter, Fill>> copies;
  std::optional<Sizes> sizes;
  std::optional<double> until;      ///< s: when a fixed or kinematic body is taken away.
  std::optional<double> thickness;  ///< Cloth.
  std::optional<int> resolution;    ///< Soft bodies that are meshed: cells along the longest side.
  std::vector<Pin> pins;
  std::vector<Region> regions;  ///< Where they overlap, the last counts.
  /// Empty, or a body in whose frame at the start `position` and `rotation` are given.
  std::string relative_to;
  std::string origin;
};

/// Bodies of which no two touch.
struct Exclusion {
  std::vector<std::string> bodies;
  std::string origin;
};

enum class JointType { ball, hinge, slider, weld, distance, tendon };

/// Drives a joint at `velocity`, with `force`, or to `position` as a damped spring.
struct Motor {
  double velocity = 0;
  std::optional<double> max_force;
  std::optional<double> position;
  double stiffness = 0;
  double damping = 0;
  std::optional<double> force;      ///< Alone, or added to the spring's and the damper's.
  std::optional<double> min_force;  ///< By default the opposite of `max_force`.
  /// Bounds the target, which is `position` if there is one, a lone `force`, or else `velocity`.
  std::optional<std::array<double, 2>> range;
  std::vector<std::array<double, 2>> keyframes;  ///< Pairs of a time and the target.
};

/// One joint's share in a tendon's coordinate.
struct TendonTerm {
  std::string joint;
  double ratio = 1;
};

/// Given in the world at the start, where its coordinate is `position`.
struct Joint {
  std::string name;
  JointType type = JointType::ball;
  std::array<std::string, 2> bodies;
  std::optional<Vector3> anchor;
  std::optional<Vector3> other_anchor;  ///< Distance joints: the end on the second body.
  std::optional<Vector3> axis;
  std::optional<std::array<double, 2>> limits;
  std::optional<Motor> motor;
  double friction = 0;  ///< N or N m: the dry friction that resists the coordinate.
  double armature = 0;  ///< kg or kg m^2: inertia added to the coordinate.
  bool collide = false;
  double position = 0;   ///< Hinges and sliders.
  double stiffness = 0;  ///< Of a spring that pulls the coordinate to `rest`.
  double rest = 0;
  double damping = 0;
  std::vector<TendonTerm> terms;  ///< A tendon has these in place of `bodies`.
  std::string origin;
};

struct Sink {
  std::string name;
  Vector3 min{};
  Vector3 max{};
  std::string origin;
};

/// For each axis: empty, or the low and the high side. What leaves by one enters by the other.
struct Periodic {
  std::array<std::optional<std::array<double, 2>>, 3> sides;
  std::string origin;
};

struct Scene {
  Vector3 gravity{0, 0, -9.81};
  std::optional<Series> extra_gravity;  ///< Added to `gravity`.
  double time_step = 0.01;
  double duration = 0;
  double frame_rate = 50;
  bool record_contacts = false;
  std::optional<Vector3> wind;  ///< The velocity of the air round cloth. By default there is none.
  double pre_roll = 0;          ///< s: the part of `duration` before animations and caches begin.
  Periodic periodic;
  SolverSettings solver;
  std::map<std::string, Material> materials;
  std::vector<MaterialPair> pairs;
  std::vector<Body> bodies;
  std::vector<Joint> joints;
  std::vector<Sink> sinks;
  std::vector<Exclusion> exclusions;
  std::vector<std::string> notes;  ///< What reading robot files left out. They become warnings.
  std::string origin;
};

/// Reads a YAML or JSON scene and the files that it names. An override is "key.path=value".
[[nodiscard]] Scene load_scene(const std::filesystem::path& file,
                               const std::vector<std::string>& overrides = {});

}  // namespace stiction
