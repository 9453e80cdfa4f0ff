// Questions about where the bodies on a device are, whose answers are short enough to download.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dynamics/grains/state.hpp"
#include "math/aabb.hpp"

namespace stiction::grains {

struct Sighting {
  std::uint32_t box = 0;   ///< The first that it is in.
  std::uint32_t body = 0;  ///< An index.
  Pose pose;
};

class Census {
 public:
  explicit Census(Executor& executor)
      : executor_(executor),
        boxes_(executor),
        counter_(executor),
        found_(executor),
        spare_(executor) {}

  /// The first body whose state is no longer finite.
  [[nodiscard]] std::optional<std::size_t> blown_up(const GrainState& state);

  /// The grains whose centres lie in a box, in order. Valid until the next call.
  std::span<const Sighting> inside(const GrainState& state, std::span<const Aabb> boxes) {
    return look(state, boxes, false);
  }
  /// The same for the grains that reach into a box, and every obstacle.
  std::span<const Sighting> near(const GrainState& state, std::span<const Aabb> boxes) {
    return look(state, boxes, true);
  }
  /// Removes the bodies that the last call found. The others keep their order.
  void remove_found(GrainState& state);

 private:
  std::span<const Sighting> look(const GrainState& state, std::span<const Aabb> boxes, bool near);

  Executor& executor_;
  Buffer<Aabb> boxes_;
  Buffer<std::uint32_t> counter_;
  Buffer<Sighting> found_;
  std::vector<Sighting> sightings_;
  GrainState spare_;
};

}  // namespace stiction::grains
