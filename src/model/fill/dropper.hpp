#pragma once

#include <deque>
#include <vector>

#include "model/fill/crowd.hpp"
#include "model/fill/room.hpp"
#include "model/fill/slide.hpp"

namespace stiction::fill {

/// Puts one copy after another into a region, and lets each slide down until it rests on those
/// before it (Visscher and Bolsterli's packing, for any shape).
class Dropper {
 public:
  /// The z of `upright` points against gravity. `spacing` is the diameter of a typical copy.
  Dropper(const Shape& region, const Vec3& position, const Quat& upright, double spacing);

  /// A body that copies keep clear of. Its collider must outlive this.
  void avoid(const MovingShape& body) { crowd_.add(body); }

  /// False if there is no room where the copy is. Otherwise it is moved to rest, and stays there.
  [[nodiscard]] bool drop(MovingShape& copy);

 private:
  /// Appends to `walls_` the points of the other that are within `range`.
  void look_at(const MovingShape& copy, const Neighbour& other, double range);
  [[nodiscard]] bool touches(const MovingShape& copy, const Neighbour& other);
  void settle(MovingShape& copy, const Neighbour& room);

  Vec3 position_;
  Vec3 down_;
  std::deque<Room> rooms_;
  Crowd crowd_;
  NarrowPhase narrow_phase_;
  double clearance_ = 0;  ///< Of the present copy.
  std::vector<Neighbour> near_;
  std::vector<ContactPoint> points_;
  std::vector<Wall> walls_;
};

}  // namespace stiction::fill
