// The pairs of features that are kept apart (Zheng, Luo and Li, Algorithm 3).
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "collision/features/feature_collider.hpp"
#include "model/contact_law.hpp"
#include "solvers/augmented_lagrangian/nodes.hpp"
#include "solvers/augmented_lagrangian/study.hpp"
#include "solvers/augmented_lagrangian/term.hpp"

namespace stiction::lagrangian {

struct ActivePair {
  FeaturePair pair;
  double offset = 0;  ///< m: the distance that this step aims to leave.
  double load = 0;    ///< N: the normal force of the last step.
  // The rest is of the last linearisation.
  Vec3 normal;
  Vec3 point;
  Vec3 approach;  ///< The part of the sides' travel that is no slip.

  double held_a = 0;  ///< The share of each side that rests on pinned vertices.
  double held_b = 0;
};

/// What a step's contacts are made with, beside the nodes.
struct ContactRules {
  double uniform_penalty = 0;  ///< N/m: the paper's one penalty, or zero for each pair's own.
  double stall_factor = 1;     ///< Raises the penalties and lowers the offsets.
  double smoothing = 0;        ///< m: of the paper's friction, or zero for the exact law.
  /// Pairs that push keep their `approach`. Where features come from afar, a slight turn of the
  /// normal would otherwise turn much of it into slip, and friction would never settle.
  bool settling = false;
  /// Of a pair's margin: the least that its offset leaves, however near it began the step.
  double least_room = 0;
  double decay = 1;  ///< Of the one penalty, for each update that a pair is idle.
};

/// The deepest of each, in metres.
struct Overlaps {
  double any = 0;    ///< Cloth's thickness counts.
  double solid = 0;  ///< Of spheres and capsules that did not begin the step overlapped.
};

class ActiveSet {
 public:
  ActiveSet(Executor& executor, const Model& model, Terms& terms, const Study& study);

  /// Drops the pairs that are far apart and idle, and sets the others' offsets. Clears the entry in
  /// `loose` of each body that a contact pushed.
  void begin_step(const SurfaceView& surface, const NodeView& nodes, Writes<std::uint32_t> loose);
  /// Adds each hit that is the earliest new one for one of its vertices, and drops pairs that have
  /// long been idle. A pair that only ends short of its offset by less than `slack` is no hit.
  /// Returns the count of new pairs.
  std::size_t admit_earliest(const SurfaceView& surface, const NodeView& nodes,
                             Reads<FeatureHit> hits, double slack);
  /// Writes the pairs' terms: distances linearised at the safe state, and measured at the trial.
  Overlaps linearise(const SurfaceView& surface, const NodeView& nodes, const ContactRules& rules);

  [[nodiscard]] std::size_t count_pushing();
  /// The bodies of the earliest hit, if there is one.
  [[nodiscard]] std::optional<std::array<std::uint32_t, 2>> first_blockers(
      const SurfaceView& surface, Reads<FeatureHit> hits);
  /// One for the contact, and one more if any law resists rolling or spinning.
  [[nodiscard]] std::uint32_t terms_per_pair() const { return terms_per_pair_; }

  Buffer<ActivePair> pairs;  ///< Sorted by key.

 private:
  /// Keeps the pairs, and adds the hits, that `places_` flags.
  void keep_chosen(const SurfaceView& surface, const NodeView& nodes, Reads<FeatureHit> hits,
                   std::size_t added);

  Executor& executor_;
  Terms& terms_;
  const Study& study_;
  std::uint32_t material_count_;
  std::uint32_t terms_per_pair_;
  Buffer<ContactLaw> laws_;
  Buffer<ActivePair> next_pairs_;
  Buffer<Dual> next_duals_;
  Buffer<std::uint64_t> earliest_;  ///< For each vertex.
  Buffer<std::uint64_t> ranks_;     ///< For each hit.
  Buffer<std::uint32_t> places_;    ///< For each pair and then each hit.
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint32_t> order_;
};

}  // namespace stiction::lagrangian
