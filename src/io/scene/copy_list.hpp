// Lists of copies as CSV.
#pragma once

#include <string>
#include <string_view>

#include "stiction/scene.hpp"

namespace stiction {

/// With `state`, it also reads the columns of rotations and velocities that the file has.
[[nodiscard]] CopyList read_copy_list(std::string_view bytes, const std::string& name,
                                      bool state = false);

/// `read_copy_list` gives the numbers back exactly.
[[nodiscard]] std::string write_copy_list(const CopyList& list);

}  // namespace stiction
