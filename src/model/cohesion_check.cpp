#include "model/cohesion_check.hpp"

#include <vector>

#include "collision/round_pieces.hpp"
#include "model/item.hpp"
#include "model/method_choice.hpp"
#include "model/spelling.hpp"

namespace stiction {

void check_cohesion(const Scene& scene, const Model& model) {
  // For each material, up to two kinds that are not made of spheres, with any rigid one first.
  std::vector<std::vector<std::size_t>> angular(model.material_count);
  const auto moves = [&](std::size_t kind) { return model.kinds[kind].type == BodyType::rigid; };
  const bool sweeps = is_rigid_method(model.solver.method);
  for (std::size_t index = 0; index < model.kinds.size(); ++index) {
    const BodyKind& kind = model.kinds[index];
    if (!kind.collide || (sweeps && is_made_of_spheres(model.colliders[kind.shape]))) continue;
    std::vector<std::size_t>& kinds = angular[kind.material];
    kinds.insert(moves(index) ? kinds.begin() : kinds.end(), index);
    if (kinds.size() > 2) kinds.pop_back();
  }
  for (std::size_t law = 0; law < model.laws.size(); ++law) {
    if (model.laws[law].cohesion == 0) continue;
    for (const std::size_t a : angular[law / model.material_count]) {
      if (!sweeps) {
        body_item(scene, a).refuse(
            "`cohesion` is for scenes of rigid bodies alone, under `method: auto`, `cone` or "
            "`prox`. Remove it.");
      }
      for (const std::size_t b : angular[law % model.material_count]) {
        if (!moves(a) || (a == b && !model.kinds[a].copied)) continue;
        body_item(scene, a).refuse(
            "`cohesion` needs a sphere or a clump on one side of a contact, and neither this body "
            "nor {} is one. Set `cohesion: 0` for their materials under `pairs`.",
            a == b ? "its copy" : quoted_text(model.kinds[b].name));
      }
    }
  }
}

}  // namespace stiction
