#pragma once

#include <filesystem>
#include <string>

namespace stiction {

/// The bytes of a file or a pipe. If there is no such file, the refusal suggests a nearby name.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);

}  // namespace stiction
