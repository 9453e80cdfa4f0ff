// The fixed and kinematic bodies that grains meet. The host follows their paths.
#pragma once

#include <cstdint>
#include <vector>

#include "collision/grains/shape_set.hpp"
#include "dynamics/grains/state.hpp"

namespace stiction {
struct Model;
}

namespace stiction::grains {

struct Obstacle {
  NodeRange tree;
  double scale = 1;
};

/// Where a kinematic body is, and its velocity over the coming step.
struct Placement {
  Pose pose;
  Twist velocity;
};

struct ObstacleView {
  ShapeView shapes;
  Reads<Obstacle> obstacles;
  /// Two trees, one after the other, over the space that obstacles sweep in the coming step.
  Reads<BoxNode> nodes;
};

class Obstacles {
 public:
  Obstacles(Executor& executor, const Model& model);

  void adopt(const StateData& state);
  /// Moves the kinematic ones to the time of `state`, of which it reads the steps and controls.
  void advance(const StateData& state);

  /// What the device needs to know of a body, which may be a grain.
  [[nodiscard]] GrainBody describe(const BodyTag& tag) const;
  /// Sums the forces on obstacles from the state's contacts.
  void sum_forces(StateData& state) const;

  [[nodiscard]] std::size_t count() const { return own_.body_count(); }
  [[nodiscard]] ObstacleView view() const { return {shapes_.view(), obstacles_, nodes_}; }
  /// Of the kinematic obstacles, which are numbered first.
  [[nodiscard]] Reads<Placement> placements() const { return placements_; }

 private:
  /// Of the obstacles from `first` to `last`.
  void build_tree(std::size_t first, std::size_t last);

  const Model& model_;
  ShapeSet shapes_;
  StateData own_;  ///< Of the obstacles alone: the kinematic and then the fixed, each by id.
  std::size_t kinematic_count_ = 0;
  Buffer<Obstacle> obstacles_;
  Buffer<BoxNode> nodes_;
  Buffer<Placement> placements_;
  std::vector<BoxNode> leaves_;
  std::vector<BoxNode> tree_;
  std::vector<Placement> placed_;
};

}  // namespace stiction::grains
