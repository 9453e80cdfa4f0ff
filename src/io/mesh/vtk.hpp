// What VTK's legacy and XML formats share.
#pragma once

#include <vector>

#include "io/mesh/cell_list.hpp"

namespace stiction {

/// Takes a type's name in either format, such as "unsigned_char" or "UInt8".
[[nodiscard]] NumberForm vtk_number_form(const Scanner& in, std::string_view type);

[[nodiscard]] std::vector<std::int64_t> read_wholes(Scanner& in, std::size_t count,
                                                    NumberForm form);

struct VtkCells {
  std::vector<std::int64_t> nodes;
  std::vector<std::int64_t> ends;  ///< Of each cell, in `nodes`.
  std::vector<std::int64_t> types;

  /// Their nodes count from `first_node`, and they themselves from `first_cell`.
  void add_to(CellList& list, const Scanner& in, std::int64_t first_node = 0,
              std::int64_t first_cell = 0) const;
};

}  // namespace stiction
