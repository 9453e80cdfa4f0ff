// The readers of finite-element meshes, and what they fill.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "geometry/tet_mesh.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/scanner.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Every format lists an element's corners first, and then any nodes of higher order.
struct CellForm {
  int dimension = 0;
  std::size_t corners = 0;
  std::size_t nodes = 0;
};

/// Nodes and elements under their numbers in the file. A `Scanner` gives the place of a fault.
class CellList {
 public:
  void add_node(const Scanner& in, std::int64_t number, const Vec3& point);
  /// Points and lines are left out, and solids are split into tetrahedra.
  void add(const Scanner& in, std::int64_t number, const CellForm& form,
           std::span<const std::int64_t> nodes);
  /// The same, with the nodes next in the file.
  void read(Scanner& in, std::int64_t number, const CellForm& form, NumberForm numbers = {});

  /// Sets the mesh's `tetrahedra`, or its `triangles` if there is no solid element, and its
  /// `notes`.
  void finish(shapes::Mesh& mesh);

 private:
  std::unordered_map<std::int64_t, std::uint32_t> places_;
  Polygons faces_;  ///< With all the nodes.
  Tetrahedra solids_;
  std::array<std::size_t, 4> reduced_{};  ///< Elements of higher order, for each dimension.
  std::size_t split_ = 0;
  std::vector<std::int64_t> nodes_;
};

[[nodiscard]] CellList read_gmsh(std::string_view bytes, const std::string& name);
[[nodiscard]] CellList read_medit(std::string_view bytes, const std::string& name);
[[nodiscard]] CellList read_tetgen(Scanner nodes, Scanner elements);
[[nodiscard]] CellList read_legacy_vtk(std::string_view bytes, const std::string& name);
[[nodiscard]] CellList read_xml_vtk(std::string_view bytes, const std::string& name);

}  // namespace stiction
