#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "stiction/types.hpp"

namespace stiction {

struct Ray {
  Vector3 origin{};
  Vector3 direction{};  ///< Of any length but zero.
};

struct RayHit {
  std::int64_t body = -1;  ///< An index, or -1 if nothing was hit.
  double distance = std::numeric_limits<double>::infinity();
  Vector3 point{};
  Vector3 normal{};  ///< Unit, and facing the ray's origin.
};

struct RayOptions {
  double max_distance = std::numeric_limits<double>::infinity();
  std::vector<std::string> ignore;  ///< Names. That of a body with copies stands for all of them.
};

class Simulation;

/// Where each ray first enters a solid or meets a sheet. A ray passes out of a solid that it starts
/// in. A call sorts the bodies into a tree, so cast many rays at once.
[[nodiscard]] std::vector<RayHit> cast_rays(const Simulation& simulation, std::span<const Ray> rays,
                                            const RayOptions& options = {});

}  // namespace stiction
