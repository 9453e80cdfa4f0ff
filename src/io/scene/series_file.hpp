// A series from a CSV file, such as an earthquake's record.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/scene.hpp"

namespace stiction {

enum class SeriesOf { lengths, accelerations };

/// `columns` name those that give x, y and z. If all are empty, the file's own x, y and z do. The
/// result is in SI units.
[[nodiscard]] std::vector<SeriesKeyframe> read_series_file(std::string_view bytes,
                                                           const std::string& name,
                                                           std::array<std::string, 3> columns,
                                                           SeriesOf quantity);

}  // namespace stiction
