// Fills a Problem's contacts from the bodies' poses and predicted travel.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/broad_phase.hpp"
#include "collision/narrow_phase.hpp"
#include "dynamics/problem.hpp"
#include "exec/workspaces.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// m: the length that a body's margins and thresholds scale with.
inline double feature_size(const Model& model, const BodyTag& tag) {
  return model.colliders[model.kinds[tag.kind].shape].feature_size() * tag.scale;
}

inline double pair_size(const Model& model, const StateData& state, const ContactPair& pair) {
  return std::min(feature_size(model, state.tags[pair.a]), feature_size(model, state.tags[pair.b]));
}

/// m: a contact's gap after its bodies' travel.
inline double gap_after(const ContactPoint& point, const Twist& travel_a, const Twist& travel_b) {
  return point.gap + dot(point.normal, travel_a.at(point.arm_a) - travel_b.at(point.arm_b));
}

/// How far bodies would sink into the contacts that a solve did not know of.
enum class Missed : std::uint8_t {
  nothing,  ///< Too little to matter.
  shallow,  ///< In bulk material, where parting them afterwards is cheaper than solving again.
  deep
};

class ContactFinder {
 public:
  explicit ContactFinder(const Model& model);

  /// Replaces the contacts. They have neither bias nor impulse yet.
  void find(const StateData& state, std::span<const Twist> travel, Problem& problem);

  /// A solve can send bodies where the prediction did not. This adds the contacts that the solved
  /// travel needs, flags their bodies in `changed`, and tells what they are worth.
  Missed add_missed(const StateData& state, std::span<const Twist> travel,
                    std::span<const std::uint8_t> bulk, Problem& problem,
                    std::span<std::uint8_t> changed);

 private:
  struct Filled {
    std::size_t pairs = 0;
    std::size_t points = 0;
  };

  struct Found {
    std::vector<ContactPair> pairs;
    std::vector<ContactPoint> points;
    Filled before;
    Missed missed = Missed::nothing;
  };

  [[nodiscard]] std::span<const BodyPair> candidates(const StateData& state,
                                                     std::span<const Twist> travel);
  /// Appends a proxy for each further place where a body lies between the periodic sides.
  void add_images(const StateData& state);
  [[nodiscard]] double margin(const BodyPair& pair) const;
  void collide(const StateData& state, std::span<const Twist> travel, const BodyPair& pair,
               std::vector<ContactPoint>& points);
  /// With the second body moved by `shift`.
  void collide_image(const StateData& state, std::span<const Twist> travel, const BodyPair& pair,
                     const Vec3& shift, std::vector<ContactPoint>& points);
  /// Makes a pair of the points from `first` on, if there are any.
  void close_pair(const StateData& state, const BodyPair& pair, std::size_t first,
                  Found& found) const;
  void append(const StateData& state, std::span<const Twist> travel,
              std::span<const BodyPair> pairs, Filled& filled, Problem& problem);
  void release_if_large();
  bool find_strays(const StateData& state, std::span<const Twist> travel);
  void find_missed(const StateData& state, std::span<const Twist> travel,
                   std::span<const std::uint8_t> bulk, const Problem& problem,
                   std::span<const BodyPair> pairs, Found& found);
  void merge_missed(Problem& problem, std::span<std::uint8_t> changed);

  struct BodySize {
    double margin = 0;
    double braking = 0;  ///< m: how far short of its predicted travel it may well stop.
    double radius = 0;   ///< Zero unless it is a sphere.
  };

  const Model& model_;
  bool has_exceptions_;  ///< Some bodies may not collide.
  bool periodic_;
  BroadPhase broad_phase_;
  Workspaces<NarrowPhase> narrow_phases_;  ///< One for each thread.
  Workspaces<Found> found_;
  std::vector<Proxy> proxies_;
  std::vector<std::uint32_t> originals_;  ///< For each proxy that is an image.
  std::vector<BodySize> sizes_;
  std::vector<Twist> predicted_;
  std::vector<std::uint8_t> strayed_;  ///< The bodies that left their predicted path.
  std::vector<ContactPair> missed_pairs_;
  std::vector<const ContactPoint*> missed_points_;
};

}  // namespace stiction
