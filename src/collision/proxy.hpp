#pragma once

#include <cstdint>

#include "math/aabb.hpp"
#include "math/vec3.hpp"

namespace stiction {

/// What the broad phase knows of a body over one step.
struct Proxy {
  Aabb box;            ///< Holds all its travel, and its margin. May be infinite.
  Vec3 travel;         ///< Spheres only.
  double radius = 0;   ///< Spheres only, with half the margin; zero for other shapes.
  bool moves = false;  ///< Two bodies that contact cannot move are never a pair.
};

/// Indices of two bodies, with a < b.
struct BodyPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  static constexpr BodyPair ordered(std::uint32_t i, std::uint32_t j) {
    return i < j ? BodyPair{i, j} : BodyPair{j, i};
  }
  [[nodiscard]] constexpr std::uint64_t key() const { return std::uint64_t{a} << 32U | b; }
  constexpr bool operator==(const BodyPair&) const = default;
  constexpr bool operator<(const BodyPair& other) const { return key() < other.key(); }
};

}  // namespace stiction
