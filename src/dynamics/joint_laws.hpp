// What acts along a joint's coordinate: limits, a motor, dry friction, and a spring with its damper
// and armature.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// A Row without its bodies.
struct RowLaw {
  double bias = 0;
  double compliance = 0;
  double low = -infinity;
  double high = infinity;

  /// For the row multiplied by `length`.
  [[nodiscard]] RowLaw scaled(double length) const {
    return {bias * length, compliance * length * length, low / length, high / length};
  }
};

/// A coordinate at the start of a step.
struct CoordinateMotion {
  double position = 0;
  double velocity = 0;
  double mobility = 0;  ///< As if no joint held its bodies.
};

/// The limits come first, and the motor next.
struct CoordinateLaws {
  std::array<RowLaw, 5> rows;
  std::uint32_t count = 0;
};

/// Limits that are equal make one row with no bounds.
inline std::size_t limit_rows(const JointModel& joint) {
  return !joint.limits ? 0 : (*joint.limits)[0] == (*joint.limits)[1] ? 1 : 2;
}

[[nodiscard]] CoordinateLaws coordinate_laws(const Model& model, const StateData& state,
                                             std::size_t index, const CoordinateMotion& motion);

}  // namespace stiction
