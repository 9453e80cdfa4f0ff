// Bulk reads. Each is a copy, which later steps leave as it is.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/types.hpp"

namespace stiction {

/// All but `entry_names` have one item for each body, in the order of Simulation::body.
struct BodyArrays {
  std::vector<std::string> entry_names;  ///< Of the scene's `bodies`.
  std::vector<std::uint32_t> id;         ///< Rising, and never reused.
  std::vector<std::uint32_t> entry;      ///< Into `entry_names`.
  std::vector<std::int64_t> copy;        ///< The n of "name[n]", or -1 for a body without copies.
  std::vector<double> mass;
  std::vector<Vector3> center_of_mass;
  std::vector<Quaternion> orientation;
  std::vector<Vector3> velocity;
  std::vector<Vector3> angular_velocity;
  std::vector<Vector3> contact_force;
};

/// The points that carried force in the last step, to about seven digits.
struct ContactArrays {
  std::vector<std::array<std::uint32_t, 2>> bodies;  ///< Indices, not ids.
  std::vector<Vector3> point;
  std::vector<Vector3> normal;  ///< From the second body to the first.
  std::vector<double> normal_force;
  std::vector<Vector3> friction_force;  ///< On the first body.
  std::vector<double> slip_speed;       ///< m/s; zero where friction is below its limit.
};

/// Of one soft body or cloth.
struct VertexArrays {
  std::vector<Vector3> position;
  std::vector<Vector3> velocity;
  std::vector<std::array<std::uint32_t, 3>> triangles;   ///< A solid's boundary, or the cloth.
  std::vector<std::array<std::uint32_t, 4>> tetrahedra;  ///< None for cloth.
};

class Simulation;

[[nodiscard]] BodyArrays body_arrays(const Simulation& simulation);
[[nodiscard]] ContactArrays contact_arrays(const Simulation& simulation);
[[nodiscard]] VertexArrays vertex_arrays(const Simulation& simulation, std::string_view body);

}  // namespace stiction
