// libfclib exits on any error, and HDF5 can crash or loop on a damaged file. So both run apart.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace stiction::fclib {

/// Returns what `work` returns, or nothing if it dies or uses more than `cpu_seconds`. An Error
/// that it throws is thrown here. Whatever it prints is dropped.
[[nodiscard]] std::optional<std::string> run_in_child(const std::function<std::string()>& work,
                                                      unsigned cpu_seconds);

}  // namespace stiction::fclib
