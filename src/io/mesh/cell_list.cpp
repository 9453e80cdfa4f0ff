#include "io/mesh/cell_list.hpp"

namespace stiction {

void CellList::add_node(const Scanner& in, std::int64_t number, const Vec3& point) {
  if (!places_.try_emplace(number, faces_.vertices.size()).second) {
    in.refuse("two nodes have the number {}.", number);
  }
  faces_.vertices.push_back(point);
}

void CellList::add(const Scanner& in, std::int64_t number, const CellForm& form,
                   std::span<const std::int64_t> nodes) {
  if (form.dimension < 2) return;
  if (nodes.size() < std::max<std::size_t>(form.corners, 3)) {
    in.refuse("element {} has {} nodes, too few for its type.", number, nodes.size());
  }
  std::vector<std::uint32_t> corners;
  for (const std::int64_t node : nodes.first(form.corners)) {
    const auto found = places_.find(node);
    if (found == places_.end()) {
      in.refuse("element {} uses node {}, which is not among the file's {} nodes.", number, node,
                places_.size());
    }
    corners.push_back(found->second);
  }
  if (nodes.size() > form.corners) ++reduced_.at(form.dimension);
  if (form.dimension == 2) {
    faces_.corners.insert(faces_.corners.end(), corners.begin(), corners.end());
    faces_.end_face();
    return;
  }
  if (corners.size() > 4) ++split_;
  split_cell(corners, solids_.cells);
  solids_.numbers.resize(solids_.cells.size(), number);
}

void CellList::read(Scanner& in, std::int64_t number, const CellForm& form, NumberForm numbers) {
  nodes_.resize(form.nodes);
  for (std::int64_t& node : nodes_) node = in.whole(numbers);
  add(in, number, form, nodes_);
}

void CellList::finish(shapes::Mesh& mesh) {
  const bool solid = !solids_.cells.empty();
  const std::size_t reduced = reduced_[solid ? 3 : 2];
  if (reduced > 0) {
    mesh.notes.push_back(fmt::format(
        "reduced {} element{} of higher order to their corners, so curved sides are now flat",
        reduced, reduced == 1 ? "" : "s"));
  }
  if (!solid) {
    mesh.triangles = std::make_shared<Triangles>(triangulated(faces_, mesh.file));
    return;
  }
  if (split_ > 0) {
    mesh.notes.push_back(fmt::format(
        "split {} {} into tetrahedra", split_,
        split_ == 1 ? "hexahedron, prism or pyramid" : "hexahedra, prisms or pyramids"));
  }
  if (reduced > 0) keep_used_vertices(faces_.vertices, solids_.cells);
  for (const Vec3& vertex : faces_.vertices) solids_.vertices.push_back(to_array(vertex));
  mesh.tetrahedra = std::make_shared<Tetrahedra>(std::move(solids_));
}

}  // namespace stiction
