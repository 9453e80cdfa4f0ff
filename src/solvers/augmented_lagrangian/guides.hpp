// The vertices that an animation moves: those of animated bodies, and of the pins tied to them.
//
// Among cloth alone, an animated body is not held. A drive of bounded force keeps each vertex on
// its path, so it is exact until it pinches cloth, and then gives way just there.
#pragma once

#include <cstdint>
#include <vector>

#include "solvers/augmented_lagrangian/nodes.hpp"

namespace stiction::lagrangian {

struct Guide {
  std::uint32_t vertex = 0;
  Vec3 target;        ///< At the end of the step.
  Vec3 travel;        ///< Of the target, over the step.
  bool tied = false;  ///< It is of a pin.
};

struct Lag {
  double distance = 0;  ///< m: from a target.
  std::uint32_t vertex = 0;
};

/// N/m: what holds an animated vertex to its path, beside its drive. Zero where they are held.
[[nodiscard]] double guide_stiffness(const Model& model);

class Guides {
 public:
  explicit Guides(Executor& executor) : executor_(executor), guides_(executor) {}

  /// Follows Nodes::begin_step. With `wait`, the vertices stay where they are.
  void aim(const Model& model, std::int64_t steps, bool wait, Nodes& nodes);
  /// Of an animated body, in the safe state.
  [[nodiscard]] Lag largest_lag(const Nodes& nodes);

 private:
  Executor& executor_;
  Buffer<Guide> guides_;
  std::vector<Guide> host_guides_;
  std::vector<Vec3> before_;
  std::vector<Vec3> after_;
};

}  // namespace stiction::lagrangian
