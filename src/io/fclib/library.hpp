// The calls into libfclib and HDF5, which may end the process: see child_process.hpp.
#pragma once

#include <filesystem>
#include <string>

#include "io/fclib/problem.hpp"

namespace stiction::fclib {

/// Refuses a file whose arrays are missing or not of the sizes that it states, which libfclib
/// would overrun. Returns whether the problem is global.
bool check_layout(const std::filesystem::path& file);

[[nodiscard]] MatrixProblem read_with_library(const std::filesystem::path& file);

void write_with_library(const MatrixProblem& problem, const std::string& description,
                        const std::filesystem::path& file);

}  // namespace stiction::fclib
