// Keeps a System's contacts true to the geometry: new collisions, and re-linearisation (sections
// 3.3 and 5.2).
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "dynamics/deformable/scene_surface.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "solvers/conjugate_residual/admission.hpp"
#include "solvers/conjugate_residual/safe_path.hpp"
#include "solvers/conjugate_residual/system.hpp"
#include "solvers/conjugate_residual/touch.hpp"

namespace stiction::conjugate_residual {

/// Each `trial` is the state that the system's velocities lead to, and the path has its vertices.
class ContactSet {
 public:
  ContactSet(const Model& model, const SceneSurface& surface, const SafePath& path, System& system)
      : model_(model), surface_(surface), path_(path), system_(system) {}

  /// Takes over the last step's contacts. Each that carried force may open its gap by `push` m.
  void recall(const StateData& now, const StateData& trial, double push);

  struct Findings {
    bool too_near = false;  ///< A pair blocks the path, or ends too far below its aim.
    bool too_far = false;   ///< A contact pushes across a gap too far above its aim.
  };
  /// Looks at each contact and each new pair of the sweep. If it finds any too near, or too far
  /// while `strict`, it makes the rows anew.
  Findings review(const FeatureSweep& sweep, const StateData& trial, bool strict);

  /// m: the least of the contacts' tolerances.
  [[nodiscard]] double least_tolerance() const;
  /// m/s: the fastest that a contact closes, at the system's velocities.
  [[nodiscard]] double fastest_approach() const;

  /// Writes the contacts and their forces. Unless `trusted`, they start no later solve. Returns how
  /// many carry force.
  std::size_t remember(bool trusted, StateData& next) const;

 private:
  void linearise(std::size_t index, const StateData& trial);
  /// Gives each touch its time, and lists the other hits that matter as candidates.
  void match_hits(Reads<FeatureHit> hits);
  [[nodiscard]] bool is_too_far(std::size_t index) const;
  void refresh(std::size_t index, bool path_is_free, const StateData& trial);

  const Model& model_;
  const SceneSurface& surface_;
  const SafePath& path_;
  System& system_;
  std::vector<Touch> touches_;  ///< One for each of the system's contacts.
  std::vector<Touch> candidates_;
  std::vector<FeatureHit> fresh_hits_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_key_;
  Admission admission_;
};

}  // namespace stiction::conjugate_residual
