// FCLIB files. Errors do not name the file: the caller adds that.
#pragma once

#include <filesystem>

#include "io/fclib/problem.hpp"

namespace stiction::fclib {

/// Every size in the result agrees, every index is in range and every number is finite.
[[nodiscard]] MatrixProblem read_problem(const std::filesystem::path& file);

/// The problem must be global. The file appears whole or not at all.
void write_problem(const MatrixProblem& problem, const std::string& description,
                   const std::filesystem::path& file);

}  // namespace stiction::fclib
