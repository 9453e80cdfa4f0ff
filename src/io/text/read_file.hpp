#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace stiction {

/// In order. Empty if the folder cannot be read.
[[nodiscard]] std::vector<std::string> names_in(const std::filesystem::path& folder);

/// The bytes of a file or a pipe. If there is no such file, the refusal suggests a nearby name.
[[nodiscard]] std::string read_file(const std::filesystem::path& file, std::uint64_t most_bytes);

/// The path itself if it exists. Otherwise the one that Windows or macOS would open, which differs
/// only in case or in how accents are stored. Refuses if there are two of those.
[[nodiscard]] std::filesystem::path as_spelt_on_disk(const std::filesystem::path& file);

/// Reads a file that another file names.
[[nodiscard]] std::string read_named_file(const std::filesystem::path& file);

}  // namespace stiction
