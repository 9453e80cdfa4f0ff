// One linearised step: find velocities v and impulses p with A v = b + J^T p, such that every
// contact obeys Coulomb's law and every row its bounds.
//
// Velocities lie in slots: one for each node of the soft bodies, then a linear and an angular one
// for each body and for the world. What no force moves has a slot too, and keeps its velocity.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "exec/buffer.hpp"
#include "linalg/block_matrix.hpp"
#include "math/aabb.hpp"
#include "math/mat3.hpp"

namespace stiction::conjugate_residual {

/// A part of a row's Jacobian.
struct Entry {
  std::uint32_t slot = 0;
  Vec3 jacobian;
};

/// The velocity of one point relative to another. Each is up to three weighted nodes, or an arm
/// of a rigid body.
class Stencil {
 public:
  void add_node(std::uint32_t slot, double weight) {
    if (weight != 0) nodes_[node_count_++] = {slot, weight};
  }
  /// `slot` is the body's linear one.
  void add_arm(std::uint32_t slot, double sign, const Vec3& arm) {
    arms_[arm_count_++] = {slot, sign, arm};
  }

  [[nodiscard]] Vec3 velocity(Reads<Vec3> slots) const {
    Vec3 sum;
    for (const Node& node : nodes()) sum += slots[node.slot] * node.weight;
    for (const Arm& arm : arms()) {
      sum += (slots[arm.slot] + cross(slots[arm.slot + 1], arm.arm)) * arm.sign;
    }
    return sum;
  }

  /// Calls visit(entry) for the row along `direction`. For an impulse, that gives each slot's
  /// share.
  template <class Visit>
  void for_each_entry(const Vec3& direction, const Visit& visit) const {
    for (const Node& node : nodes()) visit(Entry{node.slot, direction * node.weight});
    for (const Arm& arm : arms()) {
      visit(Entry{arm.slot, direction * arm.sign});
      visit(Entry{arm.slot + 1, cross(arm.arm, direction) * arm.sign});
    }
  }

 private:
  struct Node {
    std::uint32_t slot = 0;
    double weight = 0;
  };
  struct Arm {
    std::uint32_t slot = 0;
    double sign = 0;
    Vec3 arm;
  };

  [[nodiscard]] std::span<const Node> nodes() const { return {nodes_.data(), node_count_}; }
  [[nodiscard]] std::span<const Arm> arms() const { return {arms_.data(), arm_count_}; }

  std::uint32_t node_count_ = 0;
  std::uint32_t arm_count_ = 0;
  std::array<Node, 4> nodes_;
  std::array<Arm, 2> arms_;
};

enum class Mode : std::uint8_t { open, stick, slip };

/// An open contact has no rows, and a sticking one three. A slipping one has a known friction
/// impulse against its slip, the normal row, and a compliant row across the slip.
struct FrictionContact {
  Stencil stencil;
  Vec3 normal;
  Vec3 bias;  ///< m/s: the gap over the step, and the motion of sides that have no slot.
  /// m/s: how far the bias may shift along the normal, since any gap near the aim will do.
  double leeway = 0;
  double shift = 0;  ///< m/s: how far it has.
  double friction = 0;
  Vec3 impulse;  ///< On the first side, friction included.
  Mode mode = Mode::open;

  double mobility = 0;           ///< 1/kg: by the masses alone, averaged over directions.
  double stiff_mobility = 0;     ///< The same by the diagonal of A, along the normal.
  double tangent_mobility = 0;   ///< And summed over the tangents, or the normal's if larger.
  Vec3 across;                   ///< A unit tangent. In slip, at right angles to it.
  double across_compliance = 0;  ///< In slip: the speed over the friction impulse.
  double last_change = 0;        ///< In slip: of the friction impulse's size.
  std::uint32_t first_row = 0;   ///< Among the active rows.
  std::uint32_t row_count = 0;

  [[nodiscard]] Vec3 velocity(Reads<Vec3> slots) const { return stencil.velocity(slots) + bias; }
  [[nodiscard]] Vec3 direction(std::uint32_t row) const {
    return row == 0 ? normal : row == 1 ? across : cross(normal, across);
  }
};

/// A row of a joint or a bond. It means what a Row of dynamics/problem.hpp does.
struct BoundedRow {
  std::uint32_t first_entry = 0;
  std::uint32_t entry_count = 0;
  double bias = 0;
  double compliance = 0;
  double low = -infinity;
  double high = infinity;
  double impulse = 0;

  bool active = false;  ///< The impulse is an unknown, and not held at a bound.
  double mobility = 0;
  double stiff_mobility = 0;
  std::uint32_t row = 0;  ///< Among the active rows.
};

struct System {
  explicit System(Executor& executor) : velocities(executor) {}

  double time_step = 0;
  /// On the nodes, A is their masses plus the step squared times this. Null if there are none.
  const linalg::BlockMatrix* stiffness = nullptr;
  std::vector<double> node_masses;
  std::vector<Sym3> body_masses;  ///< For the slots after the nodes: A's blocks.
  /// For each slot, and zero where it is held: the inverse of A's diagonal block, and of the mass
  /// of its node or body.
  std::vector<Sym3> inverse_diagonal;
  std::vector<double> inverse_masses;
  std::vector<Vec3> momenta;  ///< b
  Buffer<Vec3> velocities;

  std::vector<FrictionContact> contacts;
  std::vector<BoundedRow> rows;
  std::vector<Entry> entries;

  [[nodiscard]] std::size_t node_count() const { return node_masses.size(); }
  [[nodiscard]] std::size_t slot_count() const { return velocities.size(); }
  /// Its linear one. The angular one follows.
  [[nodiscard]] std::uint32_t slot_of_body(std::size_t body) const {
    return static_cast<std::uint32_t>(node_count() + 2 * body);
  }
  [[nodiscard]] std::span<const Entry> entries_of(const BoundedRow& row) const {
    return {entries.data() + row.first_entry, row.entry_count};
  }
  [[nodiscard]] double velocity_of(const BoundedRow& row, double impulse) const {
    double sum = row.bias + row.compliance * impulse;
    for (const Entry& entry : entries_of(row)) {
      sum += dot(entry.jacobian, velocities.view()[entry.slot]);
    }
    return sum;
  }

  /// Adds J^T p to `sums`, which has an entry for each slot.
  void add_impulses(Writes<Vec3> sums) const;
  /// y = A x. Returns x . y.
  double multiply(Reads<Vec3> x, Writes<Vec3> y) const;
  /// Follows any change of the masses or of a Jacobian.
  void measure_mobilities();
};

}  // namespace stiction::conjugate_residual
