// The surfaces of all of a scene's bodies, as one FeatureSurface.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "collision/features/surface.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

class SceneSurface {
 public:
  /// Finds what starts crossed, or pinned against something, and exempts it for good. The model
  /// must outlive this.
  SceneSurface(const Model& model, const StateData& initial);
  ~SceneSurface();

  /// Rebuilds on the first call, and whenever the state has other bodies. Tells whether it did.
  bool follow(const StateData& state);

  [[nodiscard]] const FeatureSurface& features() const;
  /// For each vertex after the soft ones, its place in its body's frame, at the body's scale.
  [[nodiscard]] std::span<const Vec3> local_points() const;
  /// All vertices, in the world.
  void place(const StateData& state, std::vector<Vec3>& positions) const;
  /// The initial positions, moved by a small share of the offset so that what starts exactly
  /// touching has a gap on the right side. The first step's path starts here.
  [[nodiscard]] std::span<const Vec3> parted_start() const;
  /// Names the bodies that start crossed, with the faces.
  void warn(std::vector<std::string>& warnings) const;

  /// A pair by its bodies' ids and their own numbering of features, which outlast `follow`.
  [[nodiscard]] FeatureContact lasting(FeaturePair pair) const;
  /// Empty if one of its bodies has gone.
  [[nodiscard]] std::optional<FeaturePair> pair_of(const FeatureContact& contact) const;

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace stiction
