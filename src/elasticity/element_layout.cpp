#include "elasticity/element_layout.hpp"

namespace stiction {
namespace {

template <class Item>
void extend(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

/// Calls visit(group, batch, a, b) with the nodes of each link, in the order of the slots.
template <class Visit>
void ElementLayout::for_each_link(const Visit& visit) {
  for (GroupLayout& group : groups) {
    for (const BatchPlace& batch : group.batches) {
      const std::uint32_t* nodes = &node_of_copy[batch.first_copy];
      for (std::size_t block = 0; block < batch.blocks; ++block) {
        const std::uint32_t* corners =
            &group.corners[(batch.first_block + block) * group.corner_count * element_lanes];
        for (std::size_t a = 1; a < group.corner_count; ++a) {
          for (std::size_t at = 0; at < a * element_lanes; ++at) {
            visit(group, batch, nodes[corners[a * element_lanes + at % element_lanes]],
                  nodes[corners[at]]);
          }
        }
      }
    }
  }
}

ElementLayout::ElementLayout(std::span<const ElasticPart> parts, std::size_t node_count) {
  for (const ElasticPart& part : parts) add(part);
  std::vector<linalg::Edge> edges;
  for_each_link(
      [&](GroupLayout& /*group*/, const BatchPlace& /*batch*/, std::uint32_t a, std::uint32_t b) {
        if (a != b) edges.push_back({a, b});
      });
  pattern = {static_cast<std::uint32_t>(node_count), edges};
  assign_slots();
}

void ElementLayout::add(const ElasticPart& part) {
  const auto law_index = static_cast<std::uint32_t>(laws.size());
  const ElasticLaw& law = laws.emplace_back(element_law(*part.material));
  std::vector<Coupling> unused;
  for (const ElementList& list : list_elements(part.mesh, law, unused)) {
    add_energy_scale(list, law, energy_scale);
    GroupLayout& group = groups[static_cast<std::size_t>(list.kind)];
    group.kind = list.kind;
    group.corner_count = list.corner_count;
    group.strain_count = list.strain_count;
    const std::vector<ElementBatch> batches = batch_elements(list, part.mesh.rest);
    if (!list.compliance.empty()) hinges.add(list, batches, group.blocks, law.damping);
    const std::size_t first_patched = patched.size();
    if (law.patch_lambda > 0) patches.add(part.mesh, law, part.first_node);
    patched.resize(patches.tetrahedra.size());
    for (const ElementBatch& batch : batches) {
      for (std::size_t slot = 0; law.patch_lambda > 0 && slot < batch.elements.size(); ++slot) {
        patched[first_patched + batch.elements[slot]] =
            static_cast<std::uint32_t>(group.blocks * element_lanes + batch.place_of(slot));
      }
      group.batches.push_back({law_index, static_cast<std::uint32_t>(group.blocks),
                               static_cast<std::uint32_t>(batch.blocks),
                               static_cast<std::uint32_t>(node_of_copy.size())});
      group.blocks += batch.blocks;
      extend(group.corners, batch.corners);
      extend(group.values, batch.values);
      for (const std::uint32_t vertex : batch.vertices) {
        node_of_copy.push_back(part.first_node + vertex);
      }
    }
  }
  if (law.model != MaterialModel::neo_hookean && law.model != MaterialModel::mooney_rivlin) return;
  for (std::array<std::uint32_t, 4> corners : part.mesh.tetrahedra) {
    for (std::uint32_t& corner : corners) corner += part.first_node;
    guarded.push_back(corners);
  }
}

void ElementLayout::assign_slots() {
  struct Use {
    const BatchPlace* batch = nullptr;
    std::uint32_t sum = 0;
  };
  const auto blocks = static_cast<std::uint32_t>(pattern.columns.size());
  // A link whose two corners are one node belongs to the diagonal, which is found otherwise. It
  // goes to a spare that belongs nowhere.
  std::vector<Use> latest(blocks + 1);
  for_each_link([&](GroupLayout& group, const BatchPlace& batch, std::uint32_t a, std::uint32_t b) {
    const auto [block, transposed] =
        a == b ? linalg::BlockPattern::Slot{blocks} : pattern.slot(a, b);
    Use& use = latest[block];
    if (use.batch == nullptr && a != b) {
      use = {&batch, block};
    } else if (use.batch != &batch) {
      use = {&batch, blocks + static_cast<std::uint32_t>(block_of_spare.size())};
      block_of_spare.push_back(a == b ? linalg::GatherPlan::nowhere : block);
    }
    group.slots.push_back(2 * use.sum + (transposed ? 1 : 0));
  });
}

}  // namespace stiction
